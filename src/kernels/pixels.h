/* The pixels of one item in a dispatch over a view: a 4x4 block. */
#ifndef SCREE_KERNELS_PIXELS_H
#define SCREE_KERNELS_PIXELS_H

#include "kernels/view.h"

STRUCT(pixels)
{
    int index; /* Of the first lane, in the target's images. */
    i32x x, y; /* In the target. */
    maskx in_view;
    f32x depth;
    i32x hit;
};

KERNEL pixels load_pixels(frame_buffer frame, view_entry view, int number, int first)
{
    int block_rows = ((view.last_row - view.top) >> 2) + 1;
    int left = view.left + number / block_rows * 4, top = view.top + number % block_rows * 4;
    pixels block;
    block.index = pixel_index(left, top, FRAME.strip_pixels) + first;
    block.x = ((lane_index() + first) & 3) + left;
    block.y = ((lane_index() + first) >> 2) + top;
    block.in_view = both(block.x <= view.last_column, block.y <= view.last_row);
    block.depth = pick(block.in_view, load_f32(FRAME.visibility, depth_word(block.index)), 0.0f);
    block.hit = load_i32(FRAME.visibility, hit_word(block.index, FRAME.plane_pixels));
    return block;
}

/* Pixels from the view's centre. */
KERNEL f32x pixel_x(view_entry view, pixels block)
{
    return to_f32(block.x * SUBPIXELS - view.centre_x) * (1.0f / SUBPIXELS);
}
KERNEL f32x pixel_y(view_entry view, pixels block)
{
    return to_f32(block.y * SUBPIXELS - view.centre_y) * (1.0f / SUBPIXELS);
}

/* The distance along the view axis, or 0 for background. */
KERNEL f32x pixel_distance(view_entry view, pixels block)
{
    f32x z = view.w_slope > 0.0f ? 1.0f / block.depth : -invert_depth(block.depth, -1);
    return pick(block.depth > 0.0f, maxx(z, view.near), 0.0f);
}

/* To the right, down and ahead, with a length of 1 along the view axis. */
KERNEL v3x pixel_ray(view_entry view, pixels block)
{
    float spread = view.w_slope / view.focal_px;
    return v3(pixel_x(view, block) * spread, pixel_y(view, block) * spread, splat(1.0f));
}

#endif
