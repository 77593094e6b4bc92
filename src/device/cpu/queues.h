/* The CPU's side of kernels/queues.h. */
#ifndef SCREE_DEVICE_CPU_QUEUES_H
#define SCREE_DEVICE_CPU_QUEUES_H

#include "kernels/queues.h"

/* A thread takes places a block at a time, so that appending is not atomic. Its cursors hold the next place and the
 * block's end for each queue, then its own work counts. */
#define CURSOR_NEXT 0
#define CURSOR_END QUEUE_COUNT
#define CURSOR_WORK (2 * QUEUE_COUNT)
#define CURSOR_WORDS (CURSOR_WORK + WORK_COUNT)

/* False when the queue is full. */
bool take_queue_block(const frame_args *frame, int queue);

KERNEL i32x append(frame_buffer frame, int queue, maskx mask, record item, int word_count)
{
    word_type *cursors = FRAME.cursors.at, *items = FRAME.queues[queue].at;
    i32x places = splat_i(-1);
    for (int bits = lane_bits(mask); bits; bits &= bits - 1) {
        if (cursors[CURSOR_NEXT + queue] == cursors[CURSOR_END + queue] && !take_queue_block(frame.at, queue)) break;
        int lane = __builtin_ctz((unsigned)bits), place = cursors[CURSOR_NEXT + queue]++;
        places = pick_i(lane_index() == lane, place, places);
        for (int i = 0; i < word_count; i++)
            items[(size_t)place * (size_t)word_count + (size_t)i] = ((const word_type *)&item.word[i])[lane];
    }
    return places;
}

KERNEL void count_work(frame_buffer frame, int work, maskx mask)
{
    FRAME.cursors.at[CURSOR_WORK + work] += __builtin_popcount((unsigned)lane_bits(mask));
}

KERNEL i32x merge_lanes(maskx mask, int item, int first)
{
    (void)item;
    return pick_i(lane_index() == 0, lane_bits(mask) << first, 0);
}

#endif
