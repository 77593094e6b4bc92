/* Allocation through the context's hooks. Every block is aligned to 64 bytes. */
#ifndef SCREE_BASE_MEMORY_H
#define SCREE_BASE_MEMORY_H

#include "scree/context.h"

/* NULL on failure or overflow; never NULL merely because `count` is 0. */
void *memory_take(const scree_context *context, size_t count, size_t size);
void *memory_take_zeroed(const scree_context *context, size_t count, size_t size);
char *memory_copy_text(const scree_context *context, const char *text);
void memory_release(const scree_context *context, const void *block);

/* A growing array, empty when zeroed: `LIST(uint32_t) numbers = {0};` */
#define LIST(type)                                                                                                     \
    struct {                                                                                                           \
        type *at;                                                                                                      \
        size_t count, capacity;                                                                                        \
    }

/* `items` points to the array's pointer. Keeps the first `count` items; on failure nothing changes. */
bool memory_grow(const scree_context *context, void *items, size_t *capacity, size_t count, size_t wanted, size_t size);

/* Each yields false when memory runs out. Arguments may be evaluated twice. */
#define list_reserve(context, list, wanted)                                                                            \
    ((size_t)(wanted) <= (list)->capacity ||                                                                           \
     memory_grow(context, &(list)->at, &(list)->capacity, (list)->count, wanted, sizeof *(list)->at))
#define list_push(context, list, ...)                                                                                  \
    (list_reserve(context, list, (list)->count + 1) && ((list)->at[(list)->count++] = __VA_ARGS__, true))
#define list_release(context, list)                                                                                    \
    (memory_release(context, (list)->at), (list)->at = NULL, (list)->count = (list)->capacity = 0)

/* Many blocks that are released together. A failure sticks, so a run of takes needs one check of `failed`. */
typedef struct arena {
    _Alignas(64) const scree_context *context; /* Neighbours in an array belong to different threads. */
    struct arena_chunk *newest;
    size_t used;       /* Bytes of the newest chunk. */
    size_t next_bytes; /* The least size of the next chunk. */
    bool failed;
} arena;

static inline arena arena_make(const scree_context *context) { return (arena){.context = context}; }
void *arena_take(arena *memory, size_t count, size_t size);
void *arena_take_zeroed(arena *memory, size_t count, size_t size);
/* Forgets every block but keeps room for as many again. */
void arena_reset(arena *memory);
void arena_release(arena *memory);

/* `count` of them, as for each thread. NULL when memory runs out. */
arena *arenas_create(const scree_context *context, size_t count);
void arenas_destroy(arena *arenas, size_t count);

#define arena_array(memory, type, count) ((type *)arena_take(memory, count, sizeof(type)))
#define arena_zeroed(memory, type, count) ((type *)arena_take_zeroed(memory, count, sizeof(type)))

#endif
