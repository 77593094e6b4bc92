/* A workgroup for each triangle that needs clipping or is larger than a tile. Queues the tiles that it touches. */
#version 460
#include "launch.glsl"

layout(local_size_x = TILE_PIXELS) in;

#include "kernels/clip.h"
#include "piece_queues.glsl"

void queue_tiles(frame_buffer frame, piece part, int hidden_sign)
{
    large_triangle t = set_up_piece(part, hidden_sign);
    ivec2 first = max(part.first_pixel, ivec2(t.left, t.top)), last = min(part.last_pixel, ivec2(t.right, t.bottom));
    ivec2 tiles = any(greaterThan(first, last)) ? ivec2(0) : (last - first) / TILE_PIXELS + 1;
    for (int tile = int(gl_LocalInvocationIndex); tile < tiles.x * tiles.y; tile += TILE_PIXELS) {
        part.first_pixel = first + ivec2(tile % tiles.x, tile / tiles.x) * TILE_PIXELS;
        part.last_pixel = min(part.first_pixel + (TILE_PIXELS - 1), last);
        bool touched = true;
        for (int k = 0; k < 3; k++) {
            ivec2 innermost = mix(part.first_pixel, part.last_pixel, bvec2(t.edges[k].per_x > 0, t.edges[k].per_y > 0));
            touched = touched && large_edge_at(t.edges[k], innermost.x, innermost.y) >= 0;
        }
        append_piece(frame, QUEUE_TILES, touched, part);
    }
}

void main()
{
    frame_buffer frame = args.frame;
    if (group_number() >= queue_length(frame, QUEUE_OVERSIZE)) return;
    piece part = read_piece(frame, QUEUE_OVERSIZE, group_number());
    snapped_polygon shape;
    shape.count = 3;
    for (int k = 0; k < 3; k++)
        shape.corners[k] = part.corners[k];
    int hidden_sign = 0;
    if (needs_clipping(part.corners[0].depth, part.corners[1].depth, part.corners[2].depth)) {
        shape = clip_hit(frame, part.hit);
        hidden_sign = visible_hidden_sign(frame, part.hit >> HIT_TRIANGLE_BITS);
    }
    for (int i = 2; i < shape.count; i++) {
        part.corners = screen_corner[](shape.corners[0], shape.corners[i - 1], shape.corners[i]);
        queue_tiles(frame, part, hidden_sign);
    }
}
