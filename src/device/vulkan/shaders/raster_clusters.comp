/* A workgroup for each visible cluster, which shares out the vertices and then the triangles. Draws the small triangles
 * and queues the rest. Distant instances are a few triangles each, so the workgroup is as narrow as the device allows.
 */
#version 460
#include "launch.glsl"

layout(local_size_x_id = 0) in;

#include "kernels/clip.h"
#include "piece_queues.glsl"

shared snapped vertices[CLUSTER_MAX_VERTICES];
shared int outside[CLUSTER_MAX_VERTICES]; /* A bit for each clipping plane that the vertex is beyond. */

void place_vertex(view_entry view, v3x point, int number)
{
    snapped vertex = snap_vertex(view, point);
    int planes = 0;
    if (vertex.depth == 0.0f)
        for (int plane = 0; plane < CLIP_PLANES; plane++)
            planes |= int(clip_distance(view, point, plane) < 0.0f) << plane;
    vertices[number] = vertex;
    outside[number] = planes;
}

snapped from_pixel(snapped vertex, ivec2 pixel)
{
    return snapped(vertex.x - pixel.x * SUBPIXELS, vertex.y - pixel.y * SUBPIXELS, vertex.depth);
}

void draw_small(small_triangle t, ivec2 first, ivec2 last, int hit)
{
    ivec3 row = ivec3(t.bc.start, t.ca.start, t.ab.start);
    for (int y = first.y; y <= last.y; y++, row += ivec3(t.bc.per_y, t.ca.per_y, t.ab.per_y)) {
        ivec3 edges = row;
        for (int x = first.x; x <= last.x; x++, edges += ivec3(t.bc.per_x, t.ca.per_x, t.ab.per_x))
            if ((edges.x | edges.y | edges.z) >= 0)
                write_fragment(ivec2(x, y),
                               small_depth(t.depth_base, t.depth_per_ca, t.depth_per_ab, t.inversion, float(edges.y),
                                           float(edges.z)),
                               hit);
    }
}

/* Returns whether it counts as drawn, as large, and as the hardware's. */
ivec3 draw_triangle(frame_buffer frame, snapped a, snapped b, snapped c, piece part, int hidden_sign)
{
    ivec2 least = min(ivec2(a.x, a.y), min(ivec2(b.x, b.y), ivec2(c.x, c.y))),
          most = max(ivec2(a.x, a.y), max(ivec2(b.x, b.y), ivec2(c.x, c.y)));
    bool clipped = needs_clipping(a.depth, b.depth, c.depth);
    if (!clipped) {
        part.first_pixel = max((least + (SUBPIXELS - 1)) >> SUBPIXEL_BITS, part.first_pixel);
        part.last_pixel = min(most >> SUBPIXEL_BITS, part.last_pixel);
    }
    int size = max(most.x - least.x, most.y - least.y);
    int area = size <= SMALL_TRIANGLE_SIZE ? sign(snapped_area(a, b, c))
                                           : int(sign(large_area(part.corners[0], part.corners[1], part.corners[2])));
    bool drawn = clipped || (all(lessThanEqual(part.first_pixel, part.last_pixel)) && area != 0 && area != hidden_sign);
    bool large = drawn && (clipped || size > LOOP_PIXELS * SUBPIXELS);

    ivec2 viewport = ivec2(args.viewport_left, args.viewport_top) * SUBPIXELS;
    bool hardware = large && !clipped && all(greaterThan(least, viewport)) &&
                    all(lessThan(most, viewport + (args.viewport_size - 1) * SUBPIXELS));
    bool one_tile = !clipped && all(lessThan(part.last_pixel - part.first_pixel, ivec2(TILE_PIXELS)));
    append_piece(frame, hardware ? QUEUE_HARDWARE : one_tile ? QUEUE_TILES : QUEUE_OVERSIZE, large, part);
    if (drawn && !large) {
        ivec2 first = part.first_pixel;
        draw_small(set_up_small(from_pixel(a, first), from_pixel(area > 0 ? b : c, first),
                                from_pixel(area > 0 ? c : b, first)),
                   first, part.last_pixel, part.hit);
    }
    return ivec3(drawn, large, hardware);
}

void add_to_tally(frame_buffer frame, ivec4 own)
{
    ivec4 sums = subgroupAdd(own);
    if (!subgroupElect()) return;
    int at = TALLY_START + group_number() % TALLY_COPIES * TALLY_WORDS;
    for (int kind = 0; kind < TALLY_KINDS; kind++)
        if (sums[kind] > 0) atomicAdd(FRAME.cursors.at[at + kind], sums[kind]);
}

void main()
{
    frame_buffer frame = args.frame;
    int visible = FRAME.counters.at[COUNTER_RASTERIZED] + group_number();
    if (visible >= queue_length(frame, QUEUE_VISIBLE)) return;
    int first = int(gl_LocalInvocationIndex), stride = int(gl_WorkGroupSize.x);
    int cluster = visible_word(frame, visible, VISIBLE_CLUSTER),
        placement = visible_word(frame, visible, VISIBLE_PLACEMENT);
    int counts = FRAME.pool.at[cluster + CLUSTER_COUNTS], hidden_sign = visible_hidden_sign(frame, visible);
    view_entry view = placement_view(frame, placement);
    affinex matrix = placement_matrix(frame, placement);
    piece part;
    part.first_pixel = unpack_pixel(visible_word(frame, visible, VISIBLE_FIRST_PIXEL));
    part.last_pixel = unpack_pixel(visible_word(frame, visible, VISIBLE_LAST_PIXEL));
    for (int own = first; own < cluster_vertex_count(counts); own += stride)
        place_vertex(view, transform_point(matrix, load_positions(FRAME.pool, cluster, own)), own);
    barrier();

    ivec4 tally = ivec4(0);
    for (int own = first; own < cluster_triangle_count(counts); own += stride) {
        int triangle = FRAME.pool.at[cluster + CLUSTER_HEADER_WORDS + own];
        ivec3 numbers = bit_field(ivec3(triangle), ivec3(0, 8, 16), 8);
        tally.x++;
        /* Clipping would take a workgroup to find that nothing is left. */
        if ((outside[numbers.x] & outside[numbers.y] & outside[numbers.z]) != 0) continue;
        snapped a = vertices[numbers.x], b = vertices[numbers.y], c = vertices[numbers.z];
        part.corners[0] = screen_corner(a.x, a.y, a.depth);
        part.corners[1] = screen_corner(b.x, b.y, b.depth);
        part.corners[2] = screen_corner(c.x, c.y, c.depth);
        part.hit = (visible << HIT_TRIANGLE_BITS) + own;
        tally.yzw += draw_triangle(frame, a, b, c, part, hidden_sign);
    }
    add_to_tally(frame, tally);
}
