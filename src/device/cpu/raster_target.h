/* Depth tests against the part of the visibility buffer that one thread owns. */
#ifndef SCREE_DEVICE_CPU_RASTER_TARGET_H
#define SCREE_DEVICE_CPU_RASTER_TARGET_H

#include "device/cpu/cpu_kernels.h"
#include "kernels/view.h"

/* A vector covers this many rows of a strip. */
enum { STEP_ROWS = LANES / 4 };

typedef struct raster_target {
    frame_buffer frame;
    words depths, hits;
    words overdraw; /* NULL unless layers are being counted. */
    int strip_pixels;
} raster_target;

KERNEL i32x lane_columns(void) { return lane_index() & 3; }
KERNEL i32x lane_rows(void) { return lane_index() >> 2; }

/* Unlike a hit, this does not depend on the order in which clusters were found visible. */
static uint64_t stable_cluster_key(frame_buffer frame, int hit)
{
    int visible = hit >> HIT_TRIANGLE_BITS;
    return (uint64_t)placement_word(frame, visible_word(frame, visible, VISIBLE_PLACEMENT), PLACEMENT_ID) << 32 |
           (uint32_t)FRAME.pool.at[visible_word(frame, visible, VISIBLE_CLUSTER) + CLUSTER_NUMBER];
}

/* Of two triangles at one depth, the one with the lesser instance, cluster and number shows. */
static __attribute__((noinline, cold)) void settle_ties(const raster_target *target, int pixel, int lanes, int hit)
{
    for (; lanes; lanes &= lanes - 1) {
        int at = pixel + __builtin_ctz((unsigned)lanes);
        if (target->depths.at[at] == 0) continue;
        uint64_t own = stable_cluster_key(target->frame, hit),
                 held = stable_cluster_key(target->frame, target->hits.at[at]);
        if (own < held || (own == held && hit < target->hits.at[at])) target->hits.at[at] = hit;
    }
}

/* `out` is a copy of `*target` that the compiler can keep in registers. */
KERNEL void write_block(const raster_target *target, raster_target out, int pixel, maskx covered, f32x depth, int hit)
{
    f32x held = load_f32(out.depths, pixel);
    int ties = lane_bits(both(covered, depth == held));
    if (__builtin_expect(ties, 0)) settle_ties(target, pixel, ties, hit);
    maskx nearer = both(covered, depth > held);
    store_f32(out.depths, pixel, pick(nearer, depth, held));
    store_i32(out.hits, pixel, pick_i(nearer, hit, load_i32(out.hits, pixel)));
    if (__builtin_expect(out.overdraw.at != NULL, 0))
        store_i32(out.overdraw, pixel, load_i32(out.overdraw, pixel) - covered);
}

/* Depths are not negative, so their bits compare as they do. */
KERNEL void write_fragment(const raster_target *target, raster_target out, int pixel, int depth_bits, int hit)
{
    int held = out.depths.at[pixel];
    if (__builtin_expect(depth_bits == held, 0)) settle_ties(target, pixel, 1, hit);
    int held_hit = out.hits.at[pixel], nearer = -(depth_bits > held);
    out.depths.at[pixel] = depth_bits > held ? depth_bits : held;
    out.hits.at[pixel] = held_hit ^ ((held_hit ^ hit) & nearer);
    if (__builtin_expect(out.overdraw.at != NULL, 0)) out.overdraw.at[pixel]++;
}

/* Whether something at depth `nearest` could show anywhere in `area`. */
KERNEL bool shows_through(raster_target out, pixel_rect area, float nearest)
{
    for (int x = area.left & ~3; x <= area.right; x += 4) {
        maskx columns = both(lane_columns() >= area.left - x, lane_columns() <= area.right - x);
        for (int y = area.top & -STEP_ROWS; y <= area.bottom; y += STEP_ROWS) {
            maskx inside = both(columns, both(lane_rows() >= area.top - y, lane_rows() <= area.bottom - y));
            if (any_lane(both(inside, load_f32(out.depths, pixel_index(x, y, out.strip_pixels)) <= nearest)))
                return true;
        }
    }
    return false;
}

#endif
