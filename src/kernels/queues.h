/* Appending to queues, and counting work.
 *
 * Order within a queue is unspecified, and it may hold items of all zeros, which readers skip. An append to a full
 * queue gives a negative place and records the need, so that the frame can be run again with more room. */
#ifndef SCREE_KERNELS_QUEUES_H
#define SCREE_KERNELS_QUEUES_H

#include "kernels/frame_layout.h"
#include "kernels/lanes.h"

STRUCT(record) { i32x word[PLACEMENT_WORDS]; };

#ifdef VULKAN

int append(frame_buffer frame, int queue, bool mask, record item, int word_count)
{
    if (!mask) return -1;
    int place = atomicAdd(FRAME.counters.at[COUNTER_LENGTHS + queue], 1);
    if (place >= FRAME.capacities[queue]) {
        atomicMax(FRAME.counters.at[COUNTER_NEEDED + queue], place + 1);
        return -1;
    }
    for (int i = 0; i < word_count; i++)
        FRAME.queues[queue].at[place * word_count + i] = item.word[i];
    return place;
}

void count_work(frame_buffer frame, int work, bool mask)
{
    if (mask) atomicAdd(FRAME.counters.at[COUNTER_WORK + work], 1);
}

#else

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

#endif

KERNEL void append_item(frame_buffer frame, int queue, maskx mask, i32x lanes, i32x owner, i32x place, i32x page)
{
    record item;
    item.word[ITEM_LANES] = lanes;
    item.word[ITEM_OWNER] = owner;
    item.word[ITEM_PLACE] = place;
    item.word[ITEM_PAGE] = page;
    append(frame, queue, mask, item, ITEM_WORDS);
}

#endif
