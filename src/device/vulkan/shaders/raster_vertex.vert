/* Hands the raster hardware the very positions that the compute rasterizer would use. */
#version 460
#include "launch.glsl"
#include "pieces.glsl"

/* Packed, since each output costs the hardware a whole vector. */
layout(location = 0) flat out vec4 origin_and_slope;
layout(location = 1) flat out vec3 slope_and_range;
layout(location = 2) flat out ivec3 bounds_and_hit;

void main()
{
    piece part = read_piece(args.frame, QUEUE_HARDWARE, gl_VertexIndex / 3);
    int place = gl_VertexIndex % 3, half_size = args.viewport_size / 2;
    screen_corner own = place == 0 ? part.corners[0] : place == 1 ? part.corners[1] : part.corners[2];
    ivec2 from_centre =
        ivec2(own.x, own.y) + SUBPIXELS / 2 - (ivec2(args.viewport_left, args.viewport_top) + half_size) * SUBPIXELS;
    gl_Position = vec4(ldexp(vec2(from_centre), ivec2(-SUBPIXEL_BITS - findMSB(half_size))), 0.5f, 1.0f);

    depth_plane plane = set_up_piece(part, 0).plane;
    origin_and_slope = vec4(plane.x, plane.y, plane.depth, plane.per_x);
    slope_and_range = vec3(plane.per_y, plane.farthest, plane.nearest);
    bounds_and_hit = ivec3(pack_pixel(part.first_pixel), pack_pixel(part.last_pixel), part.hit);
}
