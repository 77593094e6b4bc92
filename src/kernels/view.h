/* From the world to a view, and from there to pixels. */
#ifndef SCREE_KERNELS_VIEW_H
#define SCREE_KERNELS_VIEW_H

#include "kernels/frame_layout.h"
#include "kernels/maths.h"

#define view_w(view, z) mad(z, (view).w_slope, (view).w_base)

/* `like` is any depth of the same view. Inverting is its own inverse. */
#define depth_inversion(like) (as_i32(like) >> 31)
#define invert_depth(depth, inversion) as_f32(as_i32(depth) ^ (inversion))

KERNEL f32x view_depth(view_entry view, f32x z, f32x per_w)
{
    return mad(z, view.depth_slope, view.depth_base) * per_w;
}

/* From directions in the world to view space. */
KERNEL affinex view_turn(view_entry view)
{
    affinex turn = {scale3(splat3_of(view.right), splat(view.focal_px)),
                    scale3(splat3_of(view.down), splat(view.focal_px)), splat3_of(view.ahead),
                    splat3(0.0f, 0.0f, 0.0f)};
    return turn;
}

/* From directions to the right, down and ahead, to the world. */
KERNEL v3x view_to_world(view_entry view, v3x direction)
{
    return weigh3(splat3_of(view.right), splat3_of(view.down), splat3_of(view.ahead), direction);
}

KERNEL v3x world_to_view(view_entry view, v3x cell, v3x offset)
{
    v3x from_eye = add3(sub3(cell, splat3_of(view.eye_cell)), sub3(offset, splat3_of(view.eye_offset)));
    return transform_direction(view_turn(view), from_eye);
}

KERNEL affinex placement_matrix(frame_buffer frame, int placement)
{
    words placements = FRAME.queues[QUEUE_PLACEMENTS];
    int at = placement * PLACEMENT_WORDS + PLACEMENT_MATRIX;
    affinex matrix = {uniform3(placements, at), uniform3(placements, at + 3), uniform3(placements, at + 6),
                      uniform3(placements, at + 9)};
    return matrix;
}

KERNEL int placement_word(frame_buffer frame, int placement, int word)
{
    return FRAME.queues[QUEUE_PLACEMENTS].at[placement * PLACEMENT_WORDS + word];
}

KERNEL int visible_word(frame_buffer frame, int visible, int word)
{
    return FRAME.queues[QUEUE_VISIBLE].at[visible * VISIBLE_WORDS + word];
}

KERNEL view_entry placement_view(frame_buffer frame, int placement)
{
    return FRAME.views.at[placement_word(frame, placement, PLACEMENT_VIEW) >> INSTANCE_FLAG_BITS];
}

#endif
