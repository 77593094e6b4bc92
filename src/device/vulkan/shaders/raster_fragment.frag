#version 460
#include "launch.glsl"
#include "pieces.glsl"

layout(location = 0) flat in depth_plane plane;
layout(location = 7) flat in ivec4 bounds;
layout(location = 8) flat in int hit;

void main()
{
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    if (!gl_HelperInvocation && all(greaterThanEqual(pixel, bounds.xy)) && all(lessThanEqual(pixel, bounds.zw)))
        write_fragment(args.frame, pixel, large_depth(plane, float(pixel.x), float(pixel.y)), hit);
}
