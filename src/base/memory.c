#include "base/memory.h"

#include "base/atomics.h"
#include "base/context.h"

#include <string.h>

enum {
    ALIGNMENT = 64,
    OVERHEAD = 3 * ALIGNMENT,
    SMALLEST_CHUNK_BYTES = 64 << 10,
    LARGEST_SHARED_CHUNK_BYTES = 1 << 20
};

typedef struct arena_chunk {
    struct arena_chunk *older;
    size_t bytes;
    _Alignas(ALIGNMENT) char data[];
} arena_chunk;

static void *zeroed(void *block, size_t bytes) { return block ? memset(block, 0, bytes) : NULL; }

void *memory_take(const scree_context *context, size_t count, size_t size)
{
    size_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes)) return NULL;
    if (!context->unspent_bytes) return context->hooks.allocate(context->hooks.user, bytes ? bytes : 1);

    /* Under a cap, each block is preceded by its size. */
    if (bytes > SIZE_MAX / 2 || !atomic_spend(context->unspent_bytes, bytes + OVERHEAD)) return NULL;
    char *block = context->hooks.allocate(context->hooks.user, bytes + ALIGNMENT);
    if (block) return (char *)memcpy(block, &bytes, sizeof bytes) + ALIGNMENT;
    *context->unspent_bytes += bytes + OVERHEAD;
    return NULL;
}

void *memory_take_zeroed(const scree_context *context, size_t count, size_t size)
{
    return zeroed(memory_take(context, count, size), count * size);
}

char *memory_copy_text(const scree_context *context, const char *text)
{
    size_t bytes = strlen(text) + 1;
    char *copy = memory_take(context, bytes, 1);
    return copy ? memcpy(copy, text, bytes) : NULL;
}

void memory_release(const scree_context *context, const void *block)
{
    if (!block) return;
    if (context->unspent_bytes) {
        block = (const char *)block - ALIGNMENT;
        *context->unspent_bytes += *(const size_t *)block + OVERHEAD;
    }
    context->hooks.release(context->hooks.user, (void *)block);
}

bool memory_grow(const scree_context *context, void *items, size_t *capacity, size_t count, size_t wanted, size_t size)
{
    size_t grown = wanted > 2 * *capacity ? wanted : 2 * *capacity;
    void *block = memory_take(context, grown, size), *old;
    if (!block) return false;
    memcpy(&old, items, sizeof old);
    if (count) memcpy(block, old, count * size);
    memory_release(context, old);
    memcpy(items, &block, sizeof block);
    *capacity = grown;
    return true;
}

static bool add_chunk(arena *memory, size_t bytes)
{
    /* Sanitized builds give each block its own chunk, so that overruns are caught. */
    size_t least = memory->next_bytes > SMALLEST_CHUNK_BYTES ? memory->next_bytes : SMALLEST_CHUNK_BYTES;
    if (bytes < least && !SCREE_SANITIZED) bytes = least;
    arena_chunk *chunk = memory_take(memory->context, sizeof *chunk + bytes, 1);
    if (!chunk) return false;
    chunk->older = memory->newest;
    chunk->bytes = bytes;
    memory->newest = chunk;
    memory->used = 0;
    memory->next_bytes = 2 * least < LARGEST_SHARED_CHUNK_BYTES ? 2 * least : LARGEST_SHARED_CHUNK_BYTES;
    return true;
}

void *arena_take(arena *memory, size_t count, size_t size)
{
    size_t bytes, start = (memory->used + ALIGNMENT - 1) & ~(size_t)(ALIGNMENT - 1);
    memory->failed |= __builtin_mul_overflow(count, size, &bytes) || bytes > SIZE_MAX / 4;
    if (memory->failed) return NULL;
    if (!memory->newest || start + bytes > memory->newest->bytes) {
        memory->failed = !add_chunk(memory, bytes);
        if (memory->failed) return NULL;
        start = 0;
    }
    memory->used = start + bytes;
    return memory->newest->data + start;
}

void *arena_take_zeroed(arena *memory, size_t count, size_t size)
{
    return zeroed(arena_take(memory, count, size), count * size);
}

void arena_reset(arena *memory)
{
    if (memory->newest && (memory->newest->older || SCREE_SANITIZED)) {
        size_t total = 0;
        for (const arena_chunk *chunk = memory->newest; chunk; chunk = chunk->older)
            total += chunk->bytes;
        arena_release(memory);
        memory->next_bytes = total;
    }
    memory->used = 0;
    memory->failed = false;
}

void arena_release(arena *memory)
{
    for (arena_chunk *chunk = memory->newest, *older; chunk; chunk = older) {
        older = chunk->older;
        memory_release(memory->context, chunk);
    }
    *memory = arena_make(memory->context);
}

arena *arenas_create(const scree_context *context, size_t count)
{
    arena *arenas = memory_take(context, count, sizeof *arenas);
    for (size_t i = 0; arenas && i < count; i++)
        arenas[i] = arena_make(context);
    return arenas;
}

void arenas_destroy(arena *arenas, size_t count)
{
    for (size_t i = 0; arenas && i < count; i++)
        arena_release(&arenas[i]);
    if (arenas) memory_release(arenas->context, arenas);
}
