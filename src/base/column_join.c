/* The first pass makes the joined column, and each later one fills in the items that its stretch of values holds.
 * Meshes mostly use nearby vertices, so later passes skip the blocks whose indices all lie elsewhere. */
#include "base/column.h"

#include "base/error.h"
#include "base/maths.h"
#include "base/memory.h"

enum { LEAST_BLOCK = 1 << 10, MOST_BLOCK = 1 << 16 };

typedef struct index_range {
    uint32_t low, high;
} index_range;

typedef struct join {
    const column *indices;
    column *out;
    size_t block_items;
    index_range *ranges; /* One for each block. */
    uint32_t *index_room;
    char *joined;

    const void *stretch;
    uint32_t first_value, value_count;
} join;

__attribute__((always_inline)) static inline void gather_sized(const join *work, const uint32_t *indices, size_t count,
                                                               size_t size)
{
    const char *stretch = work->stretch;
    char *joined = work->joined;
    uint32_t first = work->first_value, held = work->value_count;
    for (size_t i = 0; i < count; i++)
        if (indices[i] - first < held) memcpy(joined + i * size, stretch + (indices[i] - first) * size, size);
}

static void gather(const join *work, const uint32_t *indices, size_t count)
{
    switch (work->out->item_bytes) {
    case 4: gather_sized(work, indices, count, 4); break;
    case 8: gather_sized(work, indices, count, 8); break;
    case 12: gather_sized(work, indices, count, 12); break;
    case 24: gather_sized(work, indices, count, 24); break;
    default: gather_sized(work, indices, count, work->out->item_bytes);
    }
}

static index_range range_of(const uint32_t *indices, size_t count)
{
    index_range range = {UINT32_MAX, 0};
    for (size_t i = 0; i < count; i++)
        range = (index_range){MIN(range.low, indices[i]), MAX(range.high, indices[i])};
    return range;
}

static scree_status join_block(const join *work, uint64_t first, scree_error *error)
{
    index_range *range = &work->ranges[first / work->block_items];
    bool is_new = work->first_value == 0;
    if (!is_new && (range->high < work->first_value || range->low >= work->first_value + work->value_count))
        return SCREE_OK;

    size_t count = MIN(work->block_items, work->indices->count - first);
    const void *indices;
    TRY(column_view(work->indices, first, count, work->index_room, &indices, error));
    if (!is_new) TRY(column_read(work->out, first, count, work->joined, error));
    gather(work, indices, count);
    if (!is_new) return column_overwrite(work->out, first, work->joined, count, error);
    *range = range_of(indices, count);
    return column_append(work->out, work->joined, count, error);
}

static scree_status join_stretches(join *work, const column *values, size_t stretch_items, void *room,
                                   scree_error *error)
{
    for (uint64_t value = 0; value < values->count; value += stretch_items) {
        work->first_value = (uint32_t)value;
        work->value_count = (uint32_t)MIN(stretch_items, values->count - value);
        TRY(column_view(values, value, work->value_count, room, &work->stretch, error));
        for (uint64_t first = 0; first < work->indices->count; first += work->block_items)
            TRY(join_block(work, first, error));
    }
    return SCREE_OK;
}

scree_status column_join(const column *values, const column *indices, size_t memory_bytes, column *out,
                         scree_error *error)
{
    const scree_context *context = values->context;
    size_t size = values->item_bytes, fitting = memory_bytes / size;
    size_t block_items = CLAMP(fitting / 16, LEAST_BLOCK, MOST_BLOCK);
    size_t stretch_items = values->memory ? values->count : MIN(values->count, MAX(fitting - fitting / 8, LEAST_BLOCK));

    column joined = column_make(context, size);
    join work = {
        .indices = indices,
        .out = &joined,
        .block_items = block_items,
        .ranges = memory_take_zeroed(context, DIVIDE_UP(indices->count, block_items), sizeof(index_range)),
        .index_room = memory_take(context, block_items, sizeof(uint32_t)),
        .joined = memory_take_zeroed(context, block_items, size),
    };
    void *room = memory_take(context, values->memory ? 0 : stretch_items, size);
    scree_status status = work.ranges && work.index_room && work.joined && room
                              ? join_stretches(&work, values, stretch_items, room, error)
                              : fail_memory(error);
    memory_release(context, work.ranges);
    memory_release(context, work.index_room);
    memory_release(context, work.joined);
    memory_release(context, room);
    if (status != SCREE_OK) column_release(&joined);
    *out = joined;
    return status;
}
