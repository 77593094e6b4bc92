#include "base/spill.h"

#include "base/context.h"
#include "base/error.h"
#include "base/jobs.h"
#include "base/maths.h"

enum { LEAST_ROOM = 512 };

bool spill_claim(const scree_context *context, size_t bytes) { return atomic_spend(context->spill_allowance, bytes); }

void spill_return(const scree_context *context, size_t bytes) { *context->spill_allowance += bytes; }

void blob_store_open(blob_store *store, const scree_context *context)
{
    *store = (blob_store){.context = context, .lock = PTHREAD_MUTEX_INITIALIZER};
}

void blob_store_close(blob_store *store)
{
    scratch_close(&store->file);
    for (int size = 0; size < BLOB_SIZE_CLASSES; size++)
        list_release(store->context, &store->vacant[size]);
    store->end = 0;
}

/* Four classes to each doubling, so that released room is soon used again. */
static int size_class(size_t bytes, uint64_t *room)
{
    size_t last = MAX(bytes, LEAST_ROOM) - 1;
    int shift = 61 - __builtin_clzll(last);
    *room = ((last >> shift) + 1) << shift;
    return 4 * (shift - 6) + (int)(last >> shift) - 7;
}

scree_status blob_put(blob_store *store, const void *data, size_t bytes, blob *out, scree_error *error)
{
    *out = (blob){0};
    if (bytes == 0) return SCREE_OK;
    if (bytes > INT32_MAX) return fail(error, SCREE_ERROR_LIMIT, "too many triangles meet in one place");
    if (spill_claim(store->context, bytes)) {
        void *copy = memory_take(store->context, bytes, 1);
        if (copy) *out = (blob){.memory = memcpy(copy, data, bytes), .bytes = (uint32_t)bytes};
        if (!copy) spill_return(store->context, bytes);
        return copy ? SCREE_OK : fail_memory(error);
    }
    uint64_t room, offset = 0;
    int size = size_class(bytes, &room);
    pthread_mutex_lock(&store->lock);
    scree_status status =
        store->file.is_open ? SCREE_OK : scratch_open(&store->file, store->context->scratch_folder, error);
    if (store->vacant[size].count)
        offset = store->vacant[size].at[--store->vacant[size].count];
    else
        offset = store->end, store->end += room;
    pthread_mutex_unlock(&store->lock);
    TRY(status);
    TRY(scratch_write(&store->file, offset, data, bytes, error));
    *out = (blob){.offset = offset, .bytes = (uint32_t)bytes, .on_disk = true};
    return SCREE_OK;
}

scree_status blob_read(const blob_store *store, blob from, size_t offset, size_t bytes, void *into, scree_error *error)
{
    if (from.on_disk) return scratch_read(&store->file, from.offset + offset, into, bytes, error);
    if (bytes) memcpy(into, (const char *)from.memory + offset, bytes);
    return SCREE_OK;
}

scree_status blob_view(const blob_store *store, blob from, void *room, const void **out, scree_error *error)
{
    *out = from.on_disk ? room : from.memory;
    return from.on_disk ? blob_read(store, from, 0, from.bytes, room, error) : SCREE_OK;
}

void blob_release(blob_store *store, blob *released)
{
    if (released->on_disk) {
        uint64_t room;
        int size = size_class(released->bytes, &room);
        pthread_mutex_lock(&store->lock);
        /* Room that cannot be listed is only left unused. */
        (void)list_push(store->context, &store->vacant[size], released->offset);
        pthread_mutex_unlock(&store->lock);
    } else if (released->memory) {
        memory_release(store->context, released->memory);
        spill_return(store->context, released->bytes);
    }
    *released = (blob){0};
}
