/* Appending to queues, and counting work.
 *
 * Order within a queue is unspecified, and it may hold items of all zeros, which readers skip. An append to a full
 * queue gives a negative place and records the need, so that the frame can be run again with more room. */
#ifndef SCREE_KERNELS_QUEUES_H
#define SCREE_KERNELS_QUEUES_H

#include "kernels/frame_layout.h"
#include "kernels/lanes.h"

STRUCT(record) { i32x word[PLACEMENT_WORDS]; };

/* Each device defines these three. `append` adds the first `word_count` words of each lane's record, and gives their
 * places. */
KERNEL i32x append(frame_buffer frame, int queue, maskx mask, record item, int word_count);
KERNEL void count_work(frame_buffer frame, int work, maskx mask);
/* Gives the packet's bits for the lanes of `mask` in one of those lanes, or shares them among a few; 0 elsewhere. */
KERNEL i32x merge_lanes(maskx mask, int item, int first);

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
