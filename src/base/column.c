#include "base/column.h"

#include "base/context.h"
#include "base/error.h"
#include "base/maths.h"
#include "base/spill.h"

column column_make(const scree_context *context, size_t item_bytes)
{
    return (column){.context = context, .item_bytes = item_bytes};
}

column column_borrow(const scree_context *context, const void *items, uint64_t count, size_t item_bytes)
{
    if (!items) return (column){0};
    return (column){.context = context, .item_bytes = item_bytes, .count = count, .memory = (void *)items};
}

static void release_memory(column *items)
{
    if (items->owned_bytes) memory_release(items->context, items->memory);
    if (items->claimed_bytes) spill_return(items->context, items->claimed_bytes);
    items->memory = NULL;
    items->owned_bytes = items->claimed_bytes = 0;
}

void column_release(column *items)
{
    release_memory(items);
    scratch_close(&items->file);
    *items = (column){0};
}

static scree_status move_to_file(column *items, scree_error *error)
{
    TRY(scratch_open(&items->file, items->context->scratch_folder, error));
    scree_status status = scratch_write(&items->file, 0, items->memory, items->count * items->item_bytes, error);
    if (status == SCREE_OK)
        release_memory(items);
    else
        scratch_close(&items->file);
    return status;
}

static scree_status make_room(column *items, size_t bytes, scree_error *error)
{
    if (items->file.is_open || bytes <= items->owned_bytes) return SCREE_OK;
    bytes = MAX(bytes, 2 * items->owned_bytes);
    if (!spill_claim(items->context, bytes)) return move_to_file(items, error);
    void *grown = memory_take(items->context, bytes, 1);
    if (!grown) {
        spill_return(items->context, bytes);
        return fail_memory(error);
    }
    if (items->count) memcpy(grown, items->memory, items->count * items->item_bytes);
    release_memory(items);
    items->memory = grown;
    items->owned_bytes = items->claimed_bytes = bytes;
    return SCREE_OK;
}

scree_status column_append(column *items, const void *added, size_t count, scree_error *error)
{
    TRY(make_room(items, (items->count + count) * items->item_bytes, error));
    TRY(column_overwrite(items, items->count, added, count, error));
    items->count += count;
    return SCREE_OK;
}

scree_status column_overwrite(column *items, uint64_t first, const void *with, size_t count, scree_error *error)
{
    uint64_t offset = first * items->item_bytes;
    if (items->file.is_open) return scratch_write(&items->file, offset, with, count * items->item_bytes, error);
    if (items->memory && count) memmove((char *)items->memory + offset, with, count * items->item_bytes);
    return SCREE_OK;
}

scree_status column_read(const column *items, uint64_t first, size_t count, void *into, scree_error *error)
{
    uint64_t offset = first * items->item_bytes;
    if (items->file.is_open) return scratch_read(&items->file, offset, into, count * items->item_bytes, error);
    if (items->memory && count) memcpy(into, (const char *)items->memory + offset, count * items->item_bytes);
    return SCREE_OK;
}

scree_status column_view(const column *items, uint64_t first, size_t count, void *room, const void **out,
                         scree_error *error)
{
    *out = items->memory ? (const char *)items->memory + first * items->item_bytes : room;
    return items->memory ? SCREE_OK : column_read(items, first, count, room, error);
}

scree_status column_load(column *items, scree_error *error)
{
    if (!items->file.is_open) return SCREE_OK;
    void *all = memory_take(items->context, items->count, items->item_bytes);
    if (!all) return fail_memory(error);
    scree_status status = column_read(items, 0, items->count, all, error);
    if (status != SCREE_OK) {
        memory_release(items->context, all);
        return status;
    }
    scratch_close(&items->file);
    items->memory = all;
    items->owned_bytes = MAX(items->count * items->item_bytes, 1);
    return SCREE_OK;
}
