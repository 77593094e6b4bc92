#include "device/cpu/tiles.h"

#include "base/context.h"
#include "base/jobs.h"
#include "base/maths.h"

#include <stdlib.h>

enum {
    /* 256 KiB of depths and hits. A cluster is set up again in each tile that it touches, so tiles shrink only to
     * keep many threads busy. */
    LARGEST_X_SHIFT = 7,
    LARGEST_Y_SHIFT = 8,
    SMALLEST_SHIFT = 6,
    TILES_PER_THREAD = 8,
    LEAST_CHUNK = 2048, /* Visible clusters that one job bins. */
    MOST_DEPTH_BUCKETS = 2048,
};

typedef struct tile_list {
    size_t first, count;
    uint32_t tile;
} tile_list;

typedef struct binning {
    tile_grid *grid;
    const word_type *visible; /* The first to draw. */
    int first_visible;
    size_t chunk_size, row_length;
    size_t *places; /* By chunk and tile: first a count, then where the next entry goes. */
    tile_entry *entries, *sorted;
    tile_list *lists;
    bool clear;
} binning;

bool tiles_reset(tile_grid *grid, int width, int height)
{
    grid->x_shift = LARGEST_X_SHIFT, grid->y_shift = LARGEST_Y_SHIFT;
    for (;;) {
        grid->columns = ((width - 1) >> grid->x_shift) + 1;
        grid->rows = ((height - 1) >> grid->y_shift) + 1;
        if (grid->columns * grid->rows >= TILES_PER_THREAD * (int)grid->context->threads ||
            grid->y_shift == SMALLEST_SHIFT)
            break;
        *(grid->y_shift > grid->x_shift || grid->x_shift == SMALLEST_SHIFT ? &grid->y_shift : &grid->x_shift) -= 1;
    }
    size_t count = (size_t)grid->columns * (size_t)grid->rows;
    if (!list_reserve(grid->context, &grid->is_empty, count)) return false;
    memset(grid->is_empty.at, 0, count * sizeof(bool));
    return true;
}

void tiles_release(tile_grid *grid)
{
    list_release(grid->context, &grid->is_empty);
    arena_release(&grid->memory);
}

/* Counts entries until there is somewhere to put them. */
static void bin_chunk(void *argument, size_t begin, size_t end, uint32_t worker)
{
    (void)worker;
    const binning *job = argument;
    const tile_grid grid = *job->grid;
    size_t *places = job->places + begin / job->chunk_size * job->row_length;
    tile_entry *entries = job->entries;
    for (size_t i = begin; i < end; i++) {
        const word_type *visible = job->visible + i * VISIBLE_WORDS;
        if (visible[VISIBLE_CLUSTER] == 0) continue;
        uint32_t first = (uint32_t)visible[VISIBLE_FIRST_PIXEL], last = (uint32_t)visible[VISIBLE_LAST_PIXEL];
        tile_entry entry = {job->first_visible + (int)i,
                            float_of_bits(visible[VISIBLE_NEAREST]),
                            (uint16_t)first,
                            (uint16_t)(first >> 16),
                            (uint16_t)last,
                            (uint16_t)(last >> 16)};
        for (int row = entry.top >> grid.y_shift; row <= entry.bottom >> grid.y_shift; row++)
            for (int column = entry.left >> grid.x_shift; column <= entry.right >> grid.x_shift; column++) {
                size_t place = places[row * grid.columns + column]++;
                if (entries) entries[place] = entry;
            }
    }
}

/* Roughly is enough: the order changes the work, never the image. */
static void sort_nearest_first(const tile_entry *entries, size_t count, tile_entry *sorted)
{
    int32_t least = INT32_MAX, most = 0, unbounded = bits_of_float(1e29f);
    for (size_t i = 0; i < count; i++) {
        int32_t key = bits_of_float(entries[i].nearest) & INT32_MAX;
        least = MIN(least, key);
        most = MAX(most, key < unbounded ? key : 0);
    }
    most = MAX(most, least);
    int shift = 0;
    while ((size_t)(most - least) >> shift >= MIN(2 * count, MOST_DEPTH_BUCKETS))
        shift++;
    uint32_t starts[MOST_DEPTH_BUCKETS + 1];
    size_t buckets = ((size_t)(most - least) >> shift) + 1;
    memset(starts, 0, (buckets + 1) * sizeof *starts);
#define BUCKET(entry) (MAX(most - (bits_of_float((entry).nearest) & INT32_MAX), 0) >> shift)
    for (size_t i = 0; i < count; i++)
        starts[BUCKET(entries[i]) + 1]++;
    for (size_t bucket = 1; bucket < buckets; bucket++)
        starts[bucket] += starts[bucket - 1];
    for (size_t i = 0; i < count; i++)
        sorted[starts[BUCKET(entries[i])]++] = entries[i];
#undef BUCKET
}

static void draw_tile(void *argument, size_t index, size_t end, uint32_t worker)
{
    (void)end;
    const binning *job = argument;
    tile_grid *grid = job->grid;
    tile_list list = job->lists[index];
    frame_args *frame = &grid->workers[worker].frame;
    int left = (int)list.tile % grid->columns << grid->x_shift, top = (int)list.tile / grid->columns << grid->y_shift;
    tile_job tile = {
        .bounds = {left, top, MIN(left + (1 << grid->x_shift), frame->target_width) - 1,
                   MIN(top + (1 << grid->y_shift), frame->target_height) - 1},
        .entries = job->sorted + worker * job->lists[0].count,
        .entry_count = list.count,
        .clear = job->clear,
    };
    if (list.count) sort_nearest_first(job->entries + list.first, list.count, (tile_entry *)tile.entries);
    grid->kernels->rasterize_tile(frame, &tile);
    grid->is_empty.at[list.tile] = list.count == 0;
}

static int longest_first(const void *a, const void *b)
{
    size_t left = ((const tile_list *)a)->count, right = ((const tile_list *)b)->count;
    return (left < right) - (left > right);
}

bool tiles_draw(tile_grid *grid, int first_visible, int end_visible, bool clear)
{
    const scree_context *context = grid->context;
    size_t count = (size_t)(end_visible - first_visible), tile_count = (size_t)grid->columns * (size_t)grid->rows;
    binning job = {
        .grid = grid,
        .visible = grid->workers->frame.queues[QUEUE_VISIBLE].at + (size_t)first_visible * VISIBLE_WORDS,
        .first_visible = first_visible,
        .chunk_size = MAX(LEAST_CHUNK, DIVIDE_UP(count, 2 * (size_t)context->threads)),
        .row_length = ROUND_UP(tile_count, 8),
        .clear = clear,
    };
    size_t chunk_count = DIVIDE_UP(count, job.chunk_size), total = 0, list_count = 0;
    arena_reset(&grid->memory);
    job.places = arena_zeroed(&grid->memory, size_t, chunk_count * job.row_length);
    job.lists = arena_array(&grid->memory, tile_list, tile_count);
    if (grid->memory.failed) return false;
    jobs_for(context, count, job.chunk_size, bin_chunk, &job);
    for (uint32_t tile = 0; tile < tile_count; tile++) {
        size_t first = total;
        for (size_t chunk = 0; chunk < chunk_count; chunk++) {
            size_t *place = &job.places[chunk * job.row_length + tile], entries = *place;
            *place = total;
            total += entries;
        }
        if (total > first || (clear && !grid->is_empty.at[tile]))
            job.lists[list_count++] = (tile_list){first, total - first, tile};
    }
    if (list_count == 0) return true;

    qsort(job.lists, list_count, sizeof *job.lists, longest_first);
    job.entries = arena_array(&grid->memory, tile_entry, total);
    job.sorted = arena_array(&grid->memory, tile_entry, context->threads * job.lists[0].count);
    if (grid->memory.failed) return false;
    jobs_for(context, count, job.chunk_size, bin_chunk, &job);
    jobs_for(context, list_count, 1, draw_tile, &job);
    return true;
}
