/* Snaps vertices and sets up triangles for rasterizing.
 *
 * Coverage is decided by exact integer edge functions of snapped vertices, and a pixel centre on an edge belongs to
 * the triangle whose top or left edge that is. So each pixel along a shared edge is covered once, whatever the sizes of
 * the two triangles. */
#ifndef SCREE_KERNELS_TRIANGLE_H
#define SCREE_KERNELS_TRIANGLE_H

#include "kernels/view.h"

/* Up to this many 256ths of a pixel across, a triangle's edge functions fit 32 bits, and a float once the fractions of
 * a pixel are shifted out. */
#define SMALL_TRIANGLE_SIZE (64 * SUBPIXELS)

/* The depth is 0 for a vertex that needs clipping. */
STRUCT(snapped)
{
    i32x x, y;
    f32x depth;
};

KERNEL snapped snap_inside(view_entry view, v3x point)
{
    f32x per_w = 1.0f / view_w(view, point.z);
    f32x x = point.x * per_w * 256.0f, y = point.y * per_w * 256.0f;
    snapped vertex = {round_i32(clampx(x, -GUARD_BAND_PX * SUBPIXELS, GUARD_BAND_PX * SUBPIXELS)) + view.centre_x,
                      round_i32(clampx(y, -GUARD_BAND_PX * SUBPIXELS, GUARD_BAND_PX * SUBPIXELS)) + view.centre_y,
                      view_depth(view, point.z, per_w)};
    return vertex;
}

KERNEL snapped snap_vertex(view_entry view, v3x point)
{
    snapped vertex = snap_inside(view, point);
    maskx inside =
        both(point.z >= view.near, maxx(absx(point.x), absx(point.y)) <= view_w(view, point.z) * GUARD_BAND_PX);
    vertex.depth = pick(inside, vertex.depth, 0.0f);
    return vertex;
}

KERNEL maskx needs_clipping(f32x a, f32x b, f32x c) { return either(a == 0.0f, either(b == 0.0f, c == 0.0f)); }

/* The sign of the area of the triangles that cannot be seen, or 0 when both sides can. */
KERNEL int visible_hidden_sign(frame_buffer frame, int visible)
{
    int cluster_counts = FRAME.pool.at[visible_word(frame, visible, VISIBLE_CLUSTER) + CLUSTER_COUNTS];
    int placement_flags = placement_word(frame, visible_word(frame, visible, VISIBLE_PLACEMENT), PLACEMENT_VIEW);
    if ((cluster_counts & CLUSTER_ONE_SIDED) == 0 || (placement_flags & INSTANCE_SOLID) == 0) return 0;
    return (placement_flags & INSTANCE_MIRRORED) != 0 ? -1 : 1;
}

/* Twice the area, positive when the corners run clockwise on screen. For small triangles. */
KERNEL i32x snapped_area(snapped a, snapped b, snapped c)
{
    return to_signed(to_unsigned(b.x - a.x) * to_unsigned(c.y - a.y) - to_unsigned(b.y - a.y) * to_unsigned(c.x - a.x));
}

/* At `x` and `y` whole pixels from the origin, the edge function is start + per_x * x + per_y * y. It is negative
 * outside. */
STRUCT(edge_function)
{
    i32x start, per_x, per_y;
    i32x fraction; /* In 256ths: what `start` lacks of the true value. */
};

/* 1 for an edge that does not own the pixel centres on it. */
#define edge_bias(per_x, per_y) (((2 * (per_x) + (((-(per_y)) >> 31) & 1) - 1) >> 31) & 1)

KERNEL edge_function small_edge(snapped from, snapped to)
{
    edge_function made;
    i32x exact = from.x * to.y - from.y * to.x;
    made.per_x = from.y - to.y;
    made.per_y = to.x - from.x;
    made.start = (exact - edge_bias(made.per_x, made.per_y)) >> SUBPIXEL_BITS;
    made.fraction = exact - made.start * SUBPIXELS;
    return made;
}

STRUCT(small_triangle)
{
    edge_function bc, ca, ab;
    f32x depth_base, depth_per_ca, depth_per_ab;
    i32x inversion;
};

/* The corners run clockwise and are relative to the centre of a pixel inside their bounding box. */
KERNEL small_triangle set_up_small(snapped a, snapped b, snapped c)
{
    small_triangle made;
    made.bc = small_edge(b, c);
    made.ca = small_edge(c, a);
    made.ab = small_edge(a, b);
    f32x per_area = 256.0f / to_f32(snapped_area(a, b, c));
    made.depth_per_ca = (b.depth - a.depth) * per_area;
    made.depth_per_ab = (c.depth - a.depth) * per_area;
    f32x fractions = mad(to_f32(made.ca.fraction), made.depth_per_ca, to_f32(made.ab.fraction) * made.depth_per_ab);
    made.inversion = depth_inversion(a.depth);
    made.depth_base = mad(fractions, 1.0f / SUBPIXELS, a.depth);
    return made;
}

/* As stored. From the edge functions, so it is the same from any origin and stays between the corners' depths. */
#define small_depth(base, per_ca, per_ab, inversion, ca, ab)                                                           \
    invert_depth(mad(ab, per_ab, mad(ca, per_ca, base)), inversion)

/* Large triangles are set up one at a time. */
STRUCT(screen_corner)
{
    int x, y;
    float depth;
};

STRUCT(large_edge)
{
    int64_t start; /* At the target's first pixel. */
    int per_x, per_y;
};

STRUCT(depth_plane)
{
    float x, y, depth; /* A corner, in pixels. */
    float per_x, per_y, farthest, nearest;
};

STRUCT(large_triangle)
{
    large_edge edges[3];
    int left, top, right, bottom; /* Pixels; empty when the triangle cannot be seen. */
    depth_plane plane;
};

KERNEL int64_t large_edge_at(large_edge e, int x, int y) { return e.start + widen(e.per_x) * x + widen(e.per_y) * y; }

KERNEL large_edge set_up_large_edge(screen_corner from, screen_corner to)
{
    large_edge made;
    made.per_x = from.y - to.y;
    made.per_y = to.x - from.x;
    made.start = (widen(from.x) * to.y - widen(from.y) * to.x - edge_bias(made.per_x, made.per_y)) >> SUBPIXEL_BITS;
    return made;
}

/* An edge function changes by less than 2^30 within 64 pixels each way, so clamped to that it keeps its sign there. */
#define EDGE_RUN_PIXELS 64
KERNEL int large_edge_near(large_edge e, int x, int y)
{
    int64_t value = large_edge_at(e, x, y);
    return narrow(lesser(greater(value, widen(-(1 << 30))), widen(1 << 30)));
}

KERNEL int64_t large_area(screen_corner a, screen_corner b, screen_corner c)
{
    return widen(b.x - a.x) * (c.y - a.y) - widen(b.y - a.y) * (c.x - a.x);
}

/* Depths can differ by many orders of magnitude, and starting from the smallest loses the fewest bits. */
KERNEL depth_plane plane_through(screen_corner a, screen_corner b, screen_corner c, int64_t area)
{
    float sign = a.depth < 0.0f ? -1.0f : 1.0f;
    screen_corner base = a.depth * sign <= lesser(b.depth * sign, c.depth * sign) ? a
                         : b.depth * sign <= c.depth * sign                       ? b
                                                                                  : c;
    float per_area = SUBPIXELS / float_of_wide(area);
    float rise_a = (a.depth - base.depth) * per_area, rise_b = (b.depth - base.depth) * per_area,
          rise_c = (c.depth - base.depth) * per_area;
    float per_x =
        rise_a * float_of_int(b.y - c.y) + rise_b * float_of_int(c.y - a.y) + rise_c * float_of_int(a.y - b.y);
    float per_y =
        rise_a * float_of_int(c.x - b.x) + rise_b * float_of_int(a.x - c.x) + rise_c * float_of_int(b.x - a.x);
    depth_plane plane = {
        float_of_int(base.x) / SUBPIXELS,          float_of_int(base.y) / SUBPIXELS,           base.depth, per_x, per_y,
        lesser(a.depth, lesser(b.depth, c.depth)), greater(a.depth, greater(b.depth, c.depth))};
    return plane;
}

KERNEL large_triangle set_up_large(screen_corner a, screen_corner b, screen_corner c, int hidden_sign)
{
    large_triangle made;
    int64_t area = large_area(a, b, c);
    bool shows = area != 0 && area * hidden_sign <= 0;
    made.edges[0] = area > 0 ? set_up_large_edge(b, c) : set_up_large_edge(c, b);
    made.edges[1] = area > 0 ? set_up_large_edge(c, a) : set_up_large_edge(a, c);
    made.edges[2] = area > 0 ? set_up_large_edge(a, b) : set_up_large_edge(b, a);
    made.left = (lesser(a.x, lesser(b.x, c.x)) + SUBPIXELS - 1) >> SUBPIXEL_BITS;
    made.top = (lesser(a.y, lesser(b.y, c.y)) + SUBPIXELS - 1) >> SUBPIXEL_BITS;
    made.right = shows ? greater(a.x, greater(b.x, c.x)) >> SUBPIXEL_BITS : made.left - 1;
    made.bottom = greater(a.y, greater(b.y, c.y)) >> SUBPIXEL_BITS;
    made.plane = plane_through(a, b, c, area);
    return made;
}

/* As stored. */
KERNEL f32x large_depth(depth_plane plane, f32x x, f32x y)
{
    f32x depth = mad(y - plane.y, plane.per_y, mad(x - plane.x, plane.per_x, plane.depth));
    return invert_depth(clampx(depth, plane.farthest, plane.nearest), depth_inversion(splat(plane.depth)));
}

#endif
