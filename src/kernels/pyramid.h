/* Builds a level of the depth pyramid from the one below. Texels past the target's edge hold HUGE_FLOAT. */
#ifndef SCREE_KERNELS_PYRAMID_H
#define SCREE_KERNELS_PYRAMID_H

#include "kernels/frame_layout.h"
#include "kernels/lanes.h"

KERNEL void reduce_pyramid(frame_buffer frame, pass_args pass, int number, int first)
{
    int pitch = FRAME.pyramid_pitch, packets = pyramid_size(FRAME.target_height, pass.level + 4);
    int column = number / packets, row = number % packets * PACKET + first;
    int below = (pyramid_first_column(FRAME.pyramid_columns, pass.level - 1) + 2 * column) * pitch + 2 * row;
    store_f32(FRAME.pyramid, (pyramid_first_column(FRAME.pyramid_columns, pass.level) + column) * pitch + row,
              minx(load_pair_min(FRAME.pyramid, below), load_pair_min(FRAME.pyramid, below + pitch)));
}

#endif
