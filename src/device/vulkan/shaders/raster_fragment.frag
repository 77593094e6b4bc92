#version 460
#include "launch.glsl"
#include "pieces.glsl"

layout(location = 0) flat in vec4 origin_and_slope;
layout(location = 1) flat in vec3 slope_and_range;
layout(location = 2) flat in ivec3 bounds_and_hit;

void main()
{
    depth_plane plane = {origin_and_slope.x, origin_and_slope.y, origin_and_slope.z, origin_and_slope.w,
                         slope_and_range.x,  slope_and_range.y,  slope_and_range.z};
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    if (!gl_HelperInvocation && pixel == clamp(pixel, unpack_pixel(bounds_and_hit.x), unpack_pixel(bounds_and_hit.y)))
        write_fragment(pixel, large_depth(plane, float(pixel.x), float(pixel.y)), bounds_and_hit.z);
}
