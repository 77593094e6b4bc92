/* Hands the raster hardware the very positions that the compute rasterizer would use. */
#version 460
#include "launch.glsl"
#include "pieces.glsl"

layout(location = 0) flat out depth_plane plane;
layout(location = 7) flat out ivec4 bounds;
layout(location = 8) flat out int hit;

void main()
{
    piece part = read_piece(args.frame, QUEUE_HARDWARE, gl_VertexIndex / 3);
    int place = gl_VertexIndex % 3, half_size = args.viewport_size / 2;
    corner own = place == 0 ? part.corners[0] : place == 1 ? part.corners[1] : part.corners[2];
    ivec2 from_centre =
        ivec2(own.x, own.y) + SUBPIXELS / 2 - (ivec2(args.viewport_left, args.viewport_top) + half_size) * SUBPIXELS;
    gl_Position = vec4(ldexp(vec2(from_centre), ivec2(-SUBPIXEL_BITS - findMSB(half_size))), 0.5f, 1.0f);
    plane = set_up_piece(part, 0).plane;
    bounds = ivec4(part.first_pixel, part.last_pixel);
    hit = part.hit;
}
