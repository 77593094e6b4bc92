/* Ends a pass's rasterizing: empties its queues, sums the tallies, and fills level 0 of the depth pyramid, an
 * invocation for each block. */
#version 460
#include "launch.glsl"

layout(local_size_x = GROUP_SIZE) in;

#include "queues.glsl"

void main()
{
    frame_buffer frame = args.frame;
    int block = group_number() * GROUP_SIZE + int(gl_LocalInvocationIndex), rows = FRAME.target_height / 4;
    if (block == 0) {
        FRAME.counters.at[COUNTER_RASTERIZED] = queue_length(frame, QUEUE_VISIBLE);
        for (int queue = QUEUE_VISIBLE; queue < QUEUE_COUNT; queue++) {
            if (queue != QUEUE_VISIBLE) FRAME.counters.at[COUNTER_LENGTHS + queue] = 0;
            FRAME.cursors.at[queue * LAUNCH_WORDS] = 0;
            FRAME.cursors.at[queue * LAUNCH_WORDS + 1] = 1;
        }
    }
    if (block < TALLY_KINDS) {
        int sum = 0;
        for (int copy = 0; copy < TALLY_COPIES; copy++)
            sum += FRAME.cursors.at[TALLY_START + copy * TALLY_WORDS + block];
        FRAME.counters.at[COUNTER_WORK + WORK_TRIANGLES_SET_UP + block] = sum;
    }
    if (block >= args.items) return;
    int first = pixel_index(block / rows * 4, block % rows * 4, FRAME.strip_pixels), least = 0x7fffffff;
    for (int i = 0; i < PACKET; i++)
        least = min(least, FRAME.visibility.at[depth_word(first + i)]);
    FRAME.pyramid.at[block / rows * FRAME.pyramid_pitch + block % rows] = least;
}
