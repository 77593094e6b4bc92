/* Finds what a pixel shows from its hit: the triangle, the place on it, and the attributes there. */
#ifndef SCREE_KERNELS_SURFACE_H
#define SCREE_KERNELS_SURFACE_H

#include "kernels/cluster.h"
#include "kernels/pixels.h"

STRUCT(hit_cluster)
{
    i32x at, counts, offsets, sizes; /* Its word in the pool, and words of its header. */
    i32x base_x, base_y, base_z;
    i32x instance, flags, first_material;
    affinex matrix;
};

STRUCT(surface)
{
    hit_cluster cluster;
    i32x triangle, corners; /* Its number, and its word. */
    i32x material;          /* Within the asset. */
};

KERNEL hit_cluster read_hit_cluster(frame_buffer frame, int visible)
{
    words pool = FRAME.pool;
    int at = visible_word(frame, visible, VISIBLE_CLUSTER);
    int placement = visible_word(frame, visible, VISIBLE_PLACEMENT);
    hit_cluster read = {splat_i(at),
                        splat_i(pool.at[at + CLUSTER_COUNTS]),
                        splat_i(pool.at[at + CLUSTER_OFFSETS]),
                        splat_i(pool.at[at + CLUSTER_SIZES]),
                        splat_i(pool.at[at + CLUSTER_BASE]),
                        splat_i(pool.at[at + CLUSTER_BASE + 1]),
                        splat_i(pool.at[at + CLUSTER_BASE + 2]),
                        splat_i(placement_word(frame, placement, PLACEMENT_ID)),
                        splat_i(placement_word(frame, placement, PLACEMENT_VIEW)),
                        splat_i(FRAME.meshes.at[placement_word(frame, placement, PLACEMENT_MESH)].first_material),
                        placement_matrix(frame, placement)};
    return read;
}

KERNEL hit_cluster pick_cluster(maskx m, hit_cluster a, hit_cluster b)
{
    affinex matrix = {pick3(m, a.matrix.x, b.matrix.x), pick3(m, a.matrix.y, b.matrix.y),
                      pick3(m, a.matrix.z, b.matrix.z), pick3(m, a.matrix.shift, b.matrix.shift)};
    hit_cluster picked = {pick_i(m, a.at, b.at),
                          pick_i(m, a.counts, b.counts),
                          pick_i(m, a.offsets, b.offsets),
                          pick_i(m, a.sizes, b.sizes),
                          pick_i(m, a.base_x, b.base_x),
                          pick_i(m, a.base_y, b.base_y),
                          pick_i(m, a.base_z, b.base_z),
                          pick_i(m, a.instance, b.instance),
                          pick_i(m, a.flags, b.flags),
                          pick_i(m, a.first_material, b.first_material),
                          matrix};
    return picked;
}

/* Some lane must have a hit. The background lanes borrow it, so that their reads are safe. */
KERNEL surface find_surface(frame_buffer frame, pixels block)
{
    maskx covered = block.depth > 0.0f;
    i32x hit = pick_i(covered, block.hit, first_lane(covered, block.hit)), visible = hit >> HIT_TRIANGLE_BITS;

    /* A block shows few clusters, so reading each is quicker than gathering. */
    int current = first_lane(covered, visible);
    surface found;
    found.cluster = read_hit_cluster(frame, current);
    for (maskx waiting = visible != current; any_lane(waiting); waiting = both(waiting, visible != current)) {
        current = first_lane(waiting, visible);
        found.cluster = pick_cluster(visible == current, read_hit_cluster(frame, current), found.cluster);
    }
    found.triangle = bit_field(hit, 0, HIT_TRIANGLE_BITS);
    found.corners = gather_i32(FRAME.pool, found.cluster.at + CLUSTER_HEADER_WORDS + found.triangle);
    found.material = gather_i32(FRAME.pool, found.cluster.at + (found.cluster.offsets >> 16) + (found.corners >> 24));
    return found;
}

KERNEL v3x surface_corner(frame_buffer frame, surface found, int corner)
{
    i32x vertex = bit_field(found.corners, 8 * corner, 8), at = found.cluster.at, counts = found.cluster.counts;
    return v3(gather_coordinate(FRAME.pool, at, counts, found.cluster.base_x, vertex, 0),
              gather_coordinate(FRAME.pool, at, counts, found.cluster.base_y, vertex, 1),
              gather_coordinate(FRAME.pool, at, counts, found.cluster.base_z, vertex, 2));
}

/* The corners' weights where the pixel's ray meets the triangle. Snapping can leave that just outside. */
KERNEL v3x corner_weights(view_entry view, pixels block, v3x a, v3x b, v3x c)
{
    v3x w = v3(view_w(view, a.z), view_w(view, b.z), view_w(view, c.z));
    f32x per_w = 1.0f / largest3(abs3(w));
    v3x x = scale3(mad3(w, -pixel_x(view, block), v3(a.x, b.x, c.x)), per_w);
    v3x y = scale3(mad3(w, -pixel_y(view, block), v3(a.y, b.y, c.y)), per_w);
    v3x areas = cross3(x, y);
    areas = scale3(areas, pick(areas.x + areas.y + areas.z < 0.0f, -1.0f, 1.0f));
    areas = v3(maxx(areas.x, TINY_FLOAT), maxx(areas.y, TINY_FLOAT), maxx(areas.z, TINY_FLOAT));
    return scale3(areas, 1.0f / (areas.x + areas.y + areas.z));
}

/* The matrix that takes normals to the right, down and ahead, up to a positive scale. */
KERNEL affinex normal_matrix(view_entry view, hit_cluster cluster)
{
    v3x x = scale3(cluster.matrix.x, splat(1.0f / view.focal_px)),
        y = scale3(cluster.matrix.y, splat(1.0f / view.focal_px));
    f32x scale = 1.0f / maxx(largest3(abs3(cluster.matrix.z)), maxx(largest3(abs3(x)), largest3(abs3(y))));
    v3x z = scale3(cluster.matrix.z, scale);
    x = scale3(x, scale);
    y = scale3(y, scale);
    f32x sign = pick((cluster.flags & INSTANCE_MIRRORED) != 0, -1.0f, 1.0f);
    affinex cofactors = {scale3(cross3(y, z), sign), scale3(cross3(z, x), sign), scale3(cross3(x, y), sign),
                         splat3(0.0f, 0.0f, 0.0f)};
    return cofactors;
}

STRUCT(attributes)
{
    v3x normal; /* Unit, in the world. */
    v3x color;  /* Linear. */
};

KERNEL v3x linear_color(i32x word)
{
    v3x encoded = unpack_color(word);
    return v3(linear_from_srgb(encoded.x), linear_from_srgb(encoded.y), linear_from_srgb(encoded.z));
}

KERNEL attributes surface_attributes(frame_buffer frame, view_entry view, pixels block, surface found)
{
    words pool = FRAME.pool;
    v3x a = surface_corner(frame, found, 0), b = surface_corner(frame, found, 1), c = surface_corner(frame, found, 2);
    affinex m = found.cluster.matrix;
    v3x weights = corner_weights(view, block, transform_point(m, a), transform_point(m, b), transform_point(m, c));

    i32x plane = found.cluster.at + (found.cluster.offsets & 0xffff);
    i32x wedges = (found.corners & 0xff) | (found.corners & 0xff00) << 2 | (found.corners & 0xff0000) << 4;
    maskx seams = (found.cluster.counts & CLUSTER_SEAMS) != 0;
    if (any_lane(seams))
        wedges = pick_i(
            seams,
            gather_i32(pool, plane - cluster_triangle_count(found.cluster.counts) + pick_i(seams, found.triangle, 0)),
            wedges);
    i32x first = plane + bit_field(wedges, 0, 10), second = plane + bit_field(wedges, 10, 10),
         third = plane + bit_field(wedges, 20, 10);

    affinex turn = normal_matrix(view, found.cluster);
    v3x ray = pixel_ray(view, block);
    v3x face = transform_direction(turn, cross3(sub3(b, a), sub3(c, a)));
    v3x normal = transform_direction(turn, weigh3(unpack_normal(gather_i32(pool, first)),
                                                  unpack_normal(gather_i32(pool, second)),
                                                  unpack_normal(gather_i32(pool, third)), weights));
    normal = pick3(dot3(normal, normal) > TINY_FLOAT, normal, scale3(ray, splat(-1.0f)));
    /* Near an outline a normal may lean away from the eye and still be on the side that is seen. */
    maskx behind = both(dot3(normal, ray) > 0.0f, differ(dot3(normal, face) < 0.0f, dot3(face, ray) > 0.0f));

    attributes values;
    values.normal = view_to_world(view, scale3(unit3(normal), pick(behind, -1.0f, 1.0f)));
    values.color = splat3(1.0f, 1.0f, 1.0f);
    maskx colored = (found.cluster.counts & CLUSTER_COLORS) != 0;
    if (any_lane(colored)) {
        i32x next = pick_i(colored, found.cluster.sizes & 0xffff, 0);
        v3x color = weigh3(linear_color(gather_i32(pool, first + next)), linear_color(gather_i32(pool, second + next)),
                           linear_color(gather_i32(pool, third + next)), weights);
        values.color = pick3(colored, color, values.color);
    }
    return values;
}

#endif
