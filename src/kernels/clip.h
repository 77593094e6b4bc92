/* Clips a triangle to the near plane and the guard band (Sutherland and Hodgman, CACM 1974).
 *
 * Two triangles cut a shared edge at the same points, since each cut depends only on the edge's ends and not on their
 * order. Every lane holds the same triangle. */
#ifndef SCREE_KERNELS_CLIP_H
#define SCREE_KERNELS_CLIP_H

#include "kernels/cluster.h"
#include "kernels/triangle.h"

#define CLIP_PLANES 5
/* Each plane adds one corner to a convex polygon. Rounding can make it slightly concave, and add more. */
#define MAX_POLYGON 12

STRUCT(polygon)
{
    v3x corners[MAX_POLYGON]; /* In view space. */
    int count;
};

/* Negative outside. */
KERNEL f32x clip_distance(view_entry view, v3x point, int plane)
{
    if (plane == 0) return point.z - view.near;
    f32x across = plane < 3 ? point.x : point.y;
    return mad(view_w(view, point.z), GUARD_BAND_PX, (plane & 1) != 0 ? across : -across);
}

KERNEL v3x cut_edge(view_entry view, v3x inside, v3x outside, int plane)
{
    f32x in_by = clip_distance(view, inside, plane), out_by = -clip_distance(view, outside, plane);
    v3x cut = add3(scale3(inside, out_by / (in_by + out_by)), scale3(outside, in_by / (in_by + out_by)));
    cut.z = plane == 0 ? splat(view.near) : maxx(cut.z, view.near);
    return cut;
}

KERNEL polygon clip_triangle(view_entry view, v3x a, v3x b, v3x c)
{
    polygon shape;
    shape.corners[0] = a;
    shape.corners[1] = b;
    shape.corners[2] = c;
    shape.count = 3;
    for (int plane = 0; plane < CLIP_PLANES && shape.count > 0; plane++) {
        v3x before[MAX_POLYGON];
        int count = shape.count;
        for (int i = 0; i < count; i++)
            before[i] = shape.corners[i];
        shape.count = 0;
        for (int i = 0; i < count && shape.count + 2 <= MAX_POLYGON; i++) {
            v3x from = before[i], to = before[i + 1 < count ? i + 1 : 0];
            bool from_inside = any_lane(clip_distance(view, from, plane) >= 0.0f);
            if (from_inside) shape.corners[shape.count++] = from;
            if (from_inside != any_lane(clip_distance(view, to, plane) >= 0.0f))
                shape.corners[shape.count++] =
                    from_inside ? cut_edge(view, from, to, plane) : cut_edge(view, to, from, plane);
        }
    }
    return shape;
}

STRUCT(snapped_polygon)
{
    screen_corner corners[MAX_POLYGON];
    int count;
};

#define lane_zero(value) first_lane(splat_mask(true), value)
#define spread_lane_zero(value) splat(float_of_bits(lane_zero(as_i32(value))))

KERNEL v3x hit_corner(frame_buffer frame, int hit, int number)
{
    int visible = hit >> HIT_TRIANGLE_BITS, cluster = visible_word(frame, visible, VISIBLE_CLUSTER);
    int vertices = FRAME.pool.at[cluster + CLUSTER_HEADER_WORDS + bit_field(hit, 0, HIT_TRIANGLE_BITS)];
    v3x onward = load_positions(FRAME.pool, cluster, bit_field(vertices, 8 * number, 8));
    return transform_point(placement_matrix(frame, visible_word(frame, visible, VISIBLE_PLACEMENT)),
                           v3(spread_lane_zero(onward.x), spread_lane_zero(onward.y), spread_lane_zero(onward.z)));
}

/* What is left of a visible cluster's triangle, as a fan around the first corner. */
KERNEL snapped_polygon clip_hit(frame_buffer frame, int hit)
{
    view_entry view = placement_view(frame, visible_word(frame, hit >> HIT_TRIANGLE_BITS, VISIBLE_PLACEMENT));
    polygon shape =
        clip_triangle(view, hit_corner(frame, hit, 0), hit_corner(frame, hit, 1), hit_corner(frame, hit, 2));
    snapped_polygon fan;
    fan.count = shape.count;
    for (int i = 0; i < shape.count; i++) {
        snapped vertex = snap_inside(view, shape.corners[i]);
        screen_corner own = {lane_zero(vertex.x), lane_zero(vertex.y), float_of_bits(lane_zero(as_i32(vertex.depth)))};
        fan.corners[i] = own;
    }
    return fan;
}

#endif
