/* A workgroup for each part of a triangle that lies within one tile, stepping 8x8 pixels at a time. */
#version 460
#include "launch.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

#include "piece_queues.glsl"

void main()
{
    frame_buffer frame = args.frame;
    if (group_number() >= queue_length(frame, QUEUE_TILES)) return;
    piece part = read_piece(frame, QUEUE_TILES, group_number());
    large_triangle t = set_up_piece(part, 0);
    ivec3 start, per_x, per_y;
    for (int k = 0; k < 3; k++) {
        start[k] = large_edge_near(t.edges[k], part.first_pixel.x, part.first_pixel.y);
        per_x[k] = t.edges[k].per_x;
        per_y[k] = t.edges[k].per_y;
    }
    ivec2 size = part.last_pixel - part.first_pixel;
    for (int y = int(gl_LocalInvocationID.y); y <= size.y; y += 8)
        for (int x = int(gl_LocalInvocationID.x); x <= size.x; x += 8) {
            ivec3 edges = start + per_x * x + per_y * y;
            ivec2 pixel = part.first_pixel + ivec2(x, y);
            if ((edges.x | edges.y | edges.z) >= 0)
                write_fragment(pixel, large_depth(t.plane, float(pixel.x), float(pixel.y)), part.hit);
        }
}
