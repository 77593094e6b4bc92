/* Rasterizes triangles that are large or need clipping, one at a time, down each strip of pixels that they cross. */
#ifndef SCREE_DEVICE_CPU_RASTER_LARGE_H
#define SCREE_DEVICE_CPU_RASTER_LARGE_H

#include "base/maths.h"
#include "device/cpu/raster_target.h"
#include "kernels/clip.h"

static void walk_large(const raster_target *target, pixel_rect scissor, screen_corner a, screen_corner b,
                       screen_corner c, int hidden_sign, int hit)
{
    large_triangle t = set_up_large(a, b, c, hidden_sign);
    pixel_rect area = {MAX(t.left, scissor.left), MAX(t.top, scissor.top), MIN(t.right, scissor.right),
                       MIN(t.bottom, scissor.bottom)};
    if (area.left > area.right || area.top > area.bottom) return;
    raster_target out = *target;
    i32x lane_offsets[3];
    double rows_per_unit[3];
    for (int k = 0; k < 3; k++) {
        lane_offsets[k] = lane_columns() * t.edges[k].per_x + lane_rows() * t.edges[k].per_y;
        rows_per_unit[k] = t.edges[k].per_y ? -1.0 / t.edges[k].per_y : 0;
    }
    for (int x = area.left & ~3; x <= area.right; x += 4) {
        double top = area.top, bottom = area.bottom;
        for (int k = 0; k < 3; k++) {
            double crossing = (double)large_edge_at(t.edges[k], t.edges[k].per_x > 0 ? x + 3 : x, 0) * rows_per_unit[k];
            top = t.edges[k].per_y > 0 ? MAX(top, crossing) : top;
            bottom = t.edges[k].per_y < 0 ? MIN(bottom, crossing + 0.5) : bottom;
        }
        if (top > bottom) continue;
        for (int y = (int)top & -STEP_ROWS, last = (int)bottom; y <= last;) {
            i32x edges[3];
            for (int k = 0; k < 3; k++)
                edges[k] = lane_offsets[k] + large_edge_near(t.edges[k], x, y);
            for (int run_last = MIN(last, y + EDGE_RUN_PIXELS - 1); y <= run_last; y += STEP_ROWS) {
                write_block(target, out, pixel_index(x, y, out.strip_pixels), (edges[0] | edges[1] | edges[2]) >= 0,
                            large_depth(t.plane, to_f32(lane_columns() + x), to_f32(lane_rows() + y)), hit);
                for (int k = 0; k < 3; k++)
                    edges[k] += t.edges[k].per_y * STEP_ROWS;
            }
        }
    }
}

static __attribute__((noinline)) void walk_clipped(const raster_target *target, pixel_rect scissor, int hidden_sign,
                                                   int hit)
{
    snapped_polygon fan = clip_hit(target->frame, hit);
    for (int i = 2; i < fan.count; i++)
        walk_large(target, scissor, fan.corners[0], fan.corners[i - 1], fan.corners[i], hidden_sign, hit);
}

#endif
