/* Rasterizes one tile's clusters, nearest first, skipping those that what is already drawn hides. */
#ifndef SCREE_DEVICE_CPU_RASTER_TILE_H
#define SCREE_DEVICE_CPU_RASTER_TILE_H

#include "device/cpu/queues.h"
#include "device/cpu/raster_large.h"
#include "device/cpu/raster_small.h"

enum { ENTRIES_PREFETCHED = 32 };

typedef struct vertex_tables {
    _Alignas(64) word_type x[CLUSTER_MAX_VERTICES], y[CLUSTER_MAX_VERTICES], depth[CLUSTER_MAX_VERTICES];
} vertex_tables;

KERNEL snapped look_up_corner(const vertex_tables *tables, int vertex_count, i32x triangles, int corner)
{
    i32x vertex = bit_field(triangles, 8 * corner, 7);
    return (snapped){look_up(tables->x, vertex_count, vertex), look_up(tables->y, vertex_count, vertex),
                     as_f32(look_up(tables->depth, vertex_count, vertex))};
}

KERNEL void batch_put_corner(small_batch *batch, int corner, int at, int lanes, snapped vertex, i32x left, i32x top)
{
    batch_put(batch, BATCH_CORNERS + corner, at, lanes,
              pack_pair(vertex.x - left * SUBPIXELS, vertex.y - top * SUBPIXELS));
    batch_put(batch, BATCH_DEPTHS + corner, at, lanes, as_i32(vertex.depth));
}

KERNEL snapped pick_snapped(maskx mask, snapped a, snapped b)
{
    return (snapped){pick_i(mask, a.x, b.x), pick_i(mask, a.y, b.y), pick(mask, a.depth, b.depth)};
}

/* Out of line, so that the loop over small triangles keeps its registers. */
static __attribute__((noinline)) void draw_large(const raster_target *target, pixel_rect scissor,
                                                 const vertex_tables *tables, int hidden_sign, int first_hit, int lanes)
{
    frame_buffer frame = target->frame;
    int cluster = visible_word(frame, first_hit >> HIT_TRIANGLE_BITS, VISIBLE_CLUSTER);
    for (; lanes; lanes &= lanes - 1) {
        int hit = first_hit + __builtin_ctz((unsigned)lanes);
        int vertices = FRAME.pool.at[cluster + CLUSTER_HEADER_WORDS + bit_field(hit, 0, HIT_TRIANGLE_BITS)];
        screen_corner corners[3];
        for (int k = 0; k < 3; k++) {
            int vertex = bit_field(vertices, 8 * k, 8);
            corners[k] = (screen_corner){tables->x[vertex], tables->y[vertex], float_of_bits(tables->depth[vertex])};
        }
        if (any_lane(needs_clipping(splat(corners[0].depth), splat(corners[1].depth), splat(corners[2].depth))))
            walk_clipped(target, scissor, hidden_sign, hit);
        else
            walk_large(target, scissor, corners[0], corners[1], corners[2], hidden_sign, hit);
    }
}

KERNEL void draw_cluster(const raster_target *target, pixel_rect scissor, int visible, vertex_tables *tables,
                         small_batch *batch)
{
    frame_buffer frame = target->frame;
    words pool = FRAME.pool;
    int cluster = visible_word(frame, visible, VISIBLE_CLUSTER),
        placement = visible_word(frame, visible, VISIBLE_PLACEMENT);
    int counts = pool.at[cluster + CLUSTER_COUNTS];
    int vertex_count = cluster_vertex_count(counts), triangle_count = cluster_triangle_count(counts);
    int hidden_sign = visible_hidden_sign(frame, visible);
    view_entry view = placement_view(frame, placement);
    affinex matrix = placement_matrix(frame, placement);
    for (int first = 0; first < vertex_count; first += LANES) {
        snapped vertex = snap_vertex(view, transform_point(matrix, load_positions(pool, cluster, first)));
        store_i32((words){tables->x}, first, vertex.x);
        store_i32((words){tables->y}, first, vertex.y);
        store_f32((words){tables->depth}, first, vertex.depth);
    }

    int waiting = batch->count, large_count = 0;
    for (int first = 0; first < triangle_count; first += LANES) {
        i32x triangles = load_i32(pool, cluster + CLUSTER_HEADER_WORDS + first);
        snapped a = look_up_corner(tables, vertex_count, triangles, 0),
                b = look_up_corner(tables, vertex_count, triangles, 1);
        snapped c = look_up_corner(tables, vertex_count, triangles, 2);
        i32x least_x = min_i(a.x, min_i(b.x, c.x)), most_x = max_i(a.x, max_i(b.x, c.x));
        i32x least_y = min_i(a.y, min_i(b.y, c.y)), most_y = max_i(a.y, max_i(b.y, c.y));
        i32x left = max_i((least_x + (SUBPIXELS - 1)) >> SUBPIXEL_BITS, scissor.left),
             top = max_i((least_y + (SUBPIXELS - 1)) >> SUBPIXEL_BITS, scissor.top);
        i32x across = min_i(most_x >> SUBPIXEL_BITS, scissor.right) - left,
             down = min_i(most_y >> SUBPIXEL_BITS, scissor.bottom) - top;
        maskx live = lane_index() < triangle_count - first, touches = both(live, (across | down) >= 0);
        maskx large = either(both(live, needs_clipping(a.depth, b.depth, c.depth)),
                             both(touches, max_i(most_x - least_x, most_y - least_y) > SMALL_TRIANGLE_SIZE));
        i32x area = snapped_area(a, b, c);
        int lanes =
            lane_bits(both(except(touches, large),
                           either(area<(hidden_sign < 0 ? INT32_MIN : 0), area>(hidden_sign > 0 ? INT32_MAX : 0))));
        int hit = (visible << HIT_TRIANGLE_BITS) + first;
        batch_put(batch, BATCH_ORIGIN, waiting, lanes, left | top << 16);
        batch_put(batch, BATCH_EXTENT, waiting, lanes, across | down << 16);
        batch_put_corner(batch, 0, waiting, lanes, a, left, top);
        batch_put_corner(batch, 1, waiting, lanes, pick_snapped(area > 0, b, c), left, top);
        batch_put_corner(batch, 2, waiting, lanes, pick_snapped(area > 0, c, b), left, top);
        batch_put(batch, BATCH_HIT, waiting, lanes, lane_index() + hit);
        waiting += __builtin_popcount((unsigned)lanes);
        if (__builtin_expect(any_lane(large), 0)) {
            draw_large(target, scissor, tables, hidden_sign, hit, lane_bits(large));
            large_count += __builtin_popcount((unsigned)lane_bits(large));
        }
    }
    FRAME.cursors.at[CURSOR_WORK + WORK_TRIANGLES_SET_UP] += triangle_count;
    FRAME.cursors.at[CURSOR_WORK + WORK_TRIANGLES_DRAWN] += waiting - batch->count + large_count;
    FRAME.cursors.at[CURSOR_WORK + WORK_TRIANGLES_LARGE] += large_count;
    batch->count = waiting;
}

/* The least depth of each of the LANES blocks from `pixel` down. */
KERNEL f32x block_minima(words depths, int pixel)
{
    f32x values[PACKET];
#pragma GCC unroll 16
    for (int i = 0; i < PACKET; i++)
        values[i] = load_f32(depths, pixel + i * LANES);
#pragma GCC unroll 4
    for (int count = PACKET / 2; count > 0; count /= 2)
#pragma GCC unroll 8
        for (size_t i = 0; i < (size_t)count; i++)
            values[i] = pair_min(values[2 * i], values[2 * i + 1]);
    return values[0];
}

static void reduce_blocks(const raster_target *target, pixel_rect area)
{
    frame_buffer frame = target->frame;
    for (int column = area.left >> 2; column <= area.right >> 2; column++)
        for (int row = area.top >> 2 & -LANES; row <= area.bottom >> 2; row += LANES) {
            f32x least = block_minima(target->depths, pixel_index(4 * column, 4 * row, target->strip_pixels));
            store_f32(FRAME.pyramid, column * FRAME.pyramid_pitch + row,
                      pick(lane_index() < (FRAME.target_height >> 2) - row, least, HUGE_FLOAT));
        }
}

static void rasterize_tile(frame_args *args, const tile_job *tile)
{
    frame_buffer frame = {args};
    raster_target target = {frame,
                            FRAME.visibility,
                            {FRAME.visibility.at + FRAME.plane_pixels},
                            {FRAME.show == SHOW_OVERDRAW ? FRAME.overdraw.at : NULL},
                            FRAME.strip_pixels};
    pixel_rect bounds = tile->bounds, changed = tile->clear ? bounds : (pixel_rect){INT32_MAX, INT32_MAX, 0, 0};
    for (int x = bounds.left; x <= bounds.right && tile->clear; x += 4)
        for (int y = bounds.top; y <= bounds.bottom; y += STEP_ROWS)
            store_i32(target.depths, pixel_index(x, y, target.strip_pixels), splat_i(0));

    /* What is skipped here depends on the order, which the count of layers must not. */
    bool skip_hidden = FRAME.occlusion_culling && !target.overdraw.at;
    vertex_tables tables = {{0}, {0}, {0}};
    small_batch batch;
    memset(&batch, 0, sizeof batch);
    for (size_t i = 0; i < tile->entry_count; i++) {
        tile_entry entry = tile->entries[i];
        const word_type *visible = FRAME.queues[QUEUE_VISIBLE].at;
        const word_type *soon =
            visible +
            (size_t)tile->entries[MIN(i + ENTRIES_PREFETCHED / 2, tile->entry_count - 1)].visible * VISIBLE_WORDS;
        __builtin_prefetch(visible + (size_t)tile->entries[MIN(i + ENTRIES_PREFETCHED, tile->entry_count - 1)].visible *
                                         VISIBLE_WORDS);
        __builtin_prefetch(FRAME.queues[QUEUE_PLACEMENTS].at + (size_t)soon[VISIBLE_PLACEMENT] * PLACEMENT_WORDS);
        __builtin_prefetch(FRAME.pool.at + soon[VISIBLE_CLUSTER]);
        pixel_rect area = {MAX(entry.left, bounds.left), MAX(entry.top, bounds.top), MIN(entry.right, bounds.right),
                           MIN(entry.bottom, bounds.bottom)};
        if (skip_hidden && !shows_through(target, area, entry.nearest)) continue;
        draw_cluster(&target, area, entry.visible, &tables, &batch);
        if (batch.count >= BATCH_DRAWN_AT) draw_batch(&target, &batch, false);
        changed = (pixel_rect){MIN(changed.left, area.left), MIN(changed.top, area.top), MAX(changed.right, area.right),
                               MAX(changed.bottom, area.bottom)};
    }
    draw_batch(&target, &batch, true);
    if (FRAME.occlusion_culling) reduce_blocks(&target, changed);
}

#endif
