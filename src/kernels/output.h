/* Writes one view of a finished frame as packed rows of the kind that the caller asked for. */
#ifndef SCREE_KERNELS_OUTPUT_H
#define SCREE_KERNELS_OUTPUT_H

#include "kernels/shade.h"

/* Khronos PBR Neutral: colours stay as they are up to the shoulder, and roll off toward white above it. */
KERNEL v3x tone_map(v3x radiance)
{
    f32x least = minx(radiance.x, minx(radiance.y, radiance.z));
    f32x toe = pick(least < 2.0f * DIELECTRIC_REFLECTANCE, least - least * least / (4.0f * DIELECTRIC_REFLECTANCE),
                    DIELECTRIC_REFLECTANCE);
    v3x color = sub3(radiance, v3(toe, toe, toe));
    float shoulder = 0.76f, headroom = 1.0f - shoulder;
    f32x peak = maxx(largest3(color), shoulder);
    f32x rolled = 1.0f - headroom * headroom / (peak + (headroom - shoulder));
    return blend3(v3(rolled, rolled, rolled), scale3(color, rolled / peak), 1.0f / mad(peak - rolled, 0.15f, 1.0f));
}

KERNEL i32x srgb_byte(f32x linear) { return round_i32(srgb_from_linear(saturate(linear)) * 255.0f); }

KERNEL void scatter3(words target, i32x at, v3x value, maskx mask)
{
    scatter_i32(target, 3 * at, as_i32(value.x), mask);
    scatter_i32(target, 3 * at + 1, as_i32(value.y), mask);
    scatter_i32(target, 3 * at + 2, as_i32(value.z), mask);
}

KERNEL void write_output(frame_buffer frame, pass_args pass, int number, int first)
{
    view_entry view = FRAME.views.at[pass.view];
    pixels block = load_pixels(frame, view, number, first);
    words target = FRAME.output_pixels;
    i32x at = (block.y - view.top) * (view.last_column - view.left + 1) + (block.x - view.left);
    maskx covered = block.depth > 0.0f;
    if (pass.output_kind == OUTPUT_COLOR) {
        scatter3(target, at, load_radiance(frame, block), block.in_view);
    } else if (pass.output_kind == OUTPUT_DISPLAY) {
        v3x color = tone_map(load_radiance(frame, block));
        scatter_i32(target, at, srgb_byte(color.x) | srgb_byte(color.y) << 8 | srgb_byte(color.z) << 16, block.in_view);
    } else if (pass.output_kind == OUTPUT_DEPTH) {
        scatter_i32(target, at, as_i32(pixel_distance(view, block)), block.in_view);
    } else if (pass.output_kind == OUTPUT_NORMALS) {
        v3x normal = splat3(0.0f, 0.0f, 0.0f);
        if (any_lane(covered))
            normal = pick3(covered, surface_attributes(frame, view, block, find_surface(frame, block)).normal, normal);
        scatter3(target, at, normal, block.in_view);
    } else {
        i32x instance = splat_i(-1), material_number = splat_i(-1);
        if (any_lane(covered)) {
            surface found = find_surface(frame, block);
            instance = pick_i(covered, found.cluster.instance, instance);
            material_number = pick_i(covered, found.material, material_number);
        }
        scatter_i32(target, 2 * at, instance, block.in_view);
        scatter_i32(target, 2 * at + 1, material_number, block.in_view);
    }
}

#endif
