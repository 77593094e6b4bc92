/* Rasterizes triangles that are large or need clipping, one at a time, down each strip of pixels that they cross. */
#ifndef SCREE_DEVICE_CPU_RASTER_LARGE_H
#define SCREE_DEVICE_CPU_RASTER_LARGE_H

#include "base/maths.h"
#include "device/cpu/raster_target.h"
#include "kernels/clip.h"
#include "kernels/cluster.h"

/* Over this many rows an edge function changes by less than 2^30, so one that is clamped there keeps its sign. */
enum { RUN_ROWS = 64, EDGE_LIMIT = 1 << 30 };

KERNEL int64_t large_edge_at(large_edge e, int x, int y) { return e.start + widen(e.per_x) * x + widen(e.per_y) * y; }

static void walk_large(const raster_target *target, pixel_rect scissor, corner a, corner b, corner c, int hidden_sign,
                       int hit)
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
            for (int k = 0; k < 3; k++) {
                int64_t start = large_edge_at(t.edges[k], x, y);
                edges[k] = lane_offsets[k] + (int)CLAMP(start, -EDGE_LIMIT, EDGE_LIMIT);
            }
            for (int run_last = MIN(last, y + RUN_ROWS - 1); y <= run_last; y += STEP_ROWS) {
                write_block(target, out, pixel_index(x, y, out.strip_pixels), (edges[0] | edges[1] | edges[2]) >= 0,
                            large_depth(t, to_f32(lane_columns() + x), to_f32(lane_rows() + y)), hit);
                for (int k = 0; k < 3; k++)
                    edges[k] += t.edges[k].per_y * STEP_ROWS;
            }
        }
    }
}

KERNEL corner lane_corner(snapped vertex, int lane)
{
    return (corner){vertex.x[lane], vertex.y[lane], vertex.depth[lane]};
}

static __attribute__((noinline)) void walk_clipped(const raster_target *target, pixel_rect scissor, int cluster,
                                                   int placement, int hidden_sign, int hit)
{
    frame_buffer frame = target->frame;
    view_entry view = placement_view(frame, placement);
    int vertices = FRAME.pool.at[cluster + CLUSTER_HEADER_WORDS + bit_field(hit, 0, HIT_TRIANGLE_BITS)];
    v3x points[3];
    for (int k = 0; k < 3; k++) {
        v3x from_here = load_positions(FRAME.pool, cluster, bit_field(vertices, 8 * k, 8));
        points[k] =
            transform_point(placement_matrix(frame, placement), splat3(from_here.x[0], from_here.y[0], from_here.z[0]));
    }
    polygon shape = clip_triangle(view, points[0], points[1], points[2]);
    corner corners[MAX_POLYGON];
    for (int i = 0; i < shape.count; i++) {
        corners[i] = lane_corner(snap_inside(view, shape.corners[i]), 0);
        if (i >= 2) walk_large(target, scissor, corners[0], corners[i - 1], corners[i], hidden_sign, hit);
    }
}

#endif
