/* Shades each pixel once, lit or as a debug view, and averages it into the frame's radiance. */
#ifndef SCREE_KERNELS_SHADE_H
#define SCREE_KERNELS_SHADE_H

#include "kernels/lighting.h"
#include "kernels/surface.h"

KERNEL material surface_material(frame_buffer frame, surface found, v3x vertex_color)
{
    words materials = FRAME.materials;
    i32x at = (found.cluster.first_material + found.material) * MATERIAL_WORDS;
    material read = {vertex_color, splat(0.0f), splat(0.0f)};
    for (maskx waiting = splat_mask(true); any_lane(waiting);) {
        int current = first_lane(waiting, at);
        read.albedo =
            pick3(at == current, mul3(vertex_color, uniform3(materials, current + MATERIAL_COLOR)), read.albedo);
        read.roughness = pick(at == current, uniform_f32(materials, current + MATERIAL_ROUGHNESS), read.roughness);
        read.metallic = pick(at == current, uniform_f32(materials, current + MATERIAL_METALLIC), read.metallic);
        waiting = both(waiting, at != current);
    }
    return read;
}

/* Red at 0, through green and blue, to red at 1. */
KERNEL v3x hue_color(f32x hue)
{
    f32x sixths = 6.0f * (hue - floorx(hue));
    return v3(saturate(absx(sixths - 3.0f) - 1.0f), saturate(2.0f - absx(sixths - 2.0f)),
              saturate(2.0f - absx(sixths - 4.0f)));
}

KERNEL v3x label_color(frame_buffer frame, surface found)
{
    if (FRAME.show == SHOW_LEVEL)
        return mad3(hue_color(to_f32(cluster_level(found.cluster.counts)) / 7.0f), splat(0.8f),
                    splat3(0.08f, 0.08f, 0.08f));
    i32x key = hash_i32(found.cluster.instance + 1);
    if (FRAME.show == SHOW_GROUPS) key ^= gather_i32(FRAME.pool, found.cluster.at + CLUSTER_GROUP);
    if (FRAME.show == SHOW_CLUSTERS || FRAME.show == SHOW_TRIANGLES)
        key ^= gather_i32(FRAME.pool, found.cluster.at + CLUSTER_NUMBER);
    if (FRAME.show == SHOW_TRIANGLES) key = hash_i32(key) ^ found.triangle;
    v3x random = unpack_color(hash_i32(key));
    return mad3(mul3(random, random), splat(0.85f), splat3(0.05f, 0.05f, 0.05f));
}

/* Black for none, blue for one layer, then green and yellow to red at eight or more. */
KERNEL v3x overdraw_color(i32x layers)
{
    return scale3(hue_color(maxx(8.0f - to_f32(layers), 0.0f) * (2.0f / 21.0f)), pick(layers > 0, 0.8f, 0.0f));
}

KERNEL v3x pixel_radiance(frame_buffer frame, view_entry view, pixels block)
{
    if (FRAME.show == SHOW_OVERDRAW) return overdraw_color(load_i32(FRAME.overdraw, block.index));
    v3x ray = pixel_ray(view, block), sight = view_to_world(view, unit3(ray));
    f32x height = dot3(sight, splat3_of(FRAME.up));
    v3x background = scale3(sky_radiance(height), splat(FRAME.show == SHOW_LIT ? FRAME.sky_strength : 0.0f));
    maskx covered = block.depth > 0.0f;
    if (!any_lane(covered)) return background;

    surface found = find_surface(frame, block);
    attributes values = surface_attributes(frame, view, block, found);
    if (FRAME.show != SHOW_LIT)
        return pick3(covered, scale3(label_color(frame, found), mad(absx(dot3(values.normal, sight)), 0.6f, 0.4f)),
                     background);

    v3x lit =
        lit_radiance(frame, surface_material(frame, found, values.color), values.normal, scale3(sight, splat(-1.0f)));
    if (FRAME.haze_per_length > 0.0f) {
        f32x clear = exp2x(pixel_distance(view, block) * sqrtx(dot3(ray, ray)) * (-1.442695f * FRAME.haze_per_length));
        lit = blend3(scale3(sky_radiance(maxx(height, 0.0f)), splat(FRAME.sky_strength)), lit, clear);
    }
    return pick3(covered, lit, background);
}

KERNEL v3x load_radiance(frame_buffer frame, pixels block)
{
    int plane = FRAME.plane_pixels;
    return v3(load_f32(FRAME.radiance, block.index), load_f32(FRAME.radiance, plane + block.index),
              load_f32(FRAME.radiance, 2 * plane + block.index));
}

KERNEL void shade_pixels(frame_buffer frame, pass_args pass, int number, int first)
{
    if (FRAME.counters.at[COUNTER_INCOMPLETE] != 0) return;
    view_entry view = FRAME.views.at[pass.view];
    pixels block = load_pixels(frame, view, number, first);
    v3x radiance = pixel_radiance(frame, view, block);
    if (pass.samples_before > 0)
        radiance = blend3(load_radiance(frame, block), radiance, splat(1.0f / float_of_int(pass.samples_before + 1)));
    store_f32(FRAME.radiance, block.index, radiance.x);
    store_f32(FRAME.radiance, FRAME.plane_pixels + block.index, radiance.y);
    store_f32(FRAME.radiance, 2 * FRAME.plane_pixels + block.index, radiance.z);
}

#endif
