/* Unpacks a cluster's vertices. */
#ifndef SCREE_KERNELS_CLUSTER_H
#define SCREE_KERNELS_CLUSTER_H

#include "kernels/geometry_layout.h"
#include "kernels/maths.h"

/* One coordinate of the vertices from `first` on. Lanes past the last vertex hold junk. */
KERNEL f32x load_coordinate(words pool, int cluster, int first, int axis)
{
    int counts = pool.at[cluster + CLUSTER_COUNTS];
    int plane = cluster + cluster_positions_start(counts) + axis * cluster_plane_words(counts);
    i32x offset = load_u16(pool, plane, first);
    if ((counts & CLUSTER_WIDE) != 0) offset |= load_u16(pool, plane + 3 * cluster_plane_words(counts), first) << 16;
    return to_f32(offset + pool.at[cluster + CLUSTER_BASE + axis]);
}

KERNEL v3x load_positions(words pool, int cluster, int first)
{
    return v3(load_coordinate(pool, cluster, first, 0), load_coordinate(pool, cluster, first, 1),
              load_coordinate(pool, cluster, first, 2));
}

/* The same for any vertex of any cluster in each lane. */
KERNEL f32x gather_coordinate(words pool, i32x cluster, i32x counts, i32x base, i32x vertex, int axis)
{
    i32x plane = cluster + cluster_positions_start(counts) + axis * cluster_plane_words(counts);
    i32x offset = gather_u16(pool, plane, vertex);
    maskx wide = (counts & CLUSTER_WIDE) != 0;
    if (any_lane(wide)) {
        i32x upper = gather_u16(pool, pick_i(wide, plane + 3 * cluster_plane_words(counts), plane), vertex);
        offset |= pick_i(wide, upper << 16, 0);
    }
    return to_f32(offset + base);
}

/* Two signed 16-bit halves on the unfolded octahedron (Cigolle et al., JCGT 2014). */
KERNEL v3x unpack_normal(i32x word)
{
    f32x x = to_f32((word << 16) >> 16), y = to_f32(word >> 16);
    f32x z = NORMAL_SCALE - absx(x) - absx(y);
    f32x fold = maxx(-z, 0.0f);
    return unit3(v3(x + pick(x < 0.0f, fold, -fold), y + pick(y < 0.0f, fold, -fold), z));
}

/* From 0 to 1, still sRGB-encoded. */
KERNEL v3x unpack_color(i32x word)
{
    v3x bytes = v3(to_f32(word & 255), to_f32(bit_field(word, 8, 8)), to_f32(bit_field(word, 16, 8)));
    return scale3(bytes, splat(1.0f / 255.0f));
}

#endif
