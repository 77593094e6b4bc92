/* Clips a triangle to the near plane and the guard band (Sutherland and Hodgman, CACM 1974).
 *
 * Two triangles cut a shared edge at the same points, since each cut depends only on the edge's ends and not on their
 * order. Every lane holds the same triangle. */
#ifndef SCREE_KERNELS_CLIP_H
#define SCREE_KERNELS_CLIP_H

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
    return view_w(view, point.z) * GUARD_BAND_PX + ((plane & 1) != 0 ? across : -across);
}

KERNEL v3x cut_edge(view_entry view, v3x inside, v3x outside, int plane)
{
    f32x in_by = clip_distance(view, inside, plane), out_by = -clip_distance(view, outside, plane);
    EXACT v3x cut = add3(scale3(inside, out_by / (in_by + out_by)), scale3(outside, in_by / (in_by + out_by)));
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

#endif
