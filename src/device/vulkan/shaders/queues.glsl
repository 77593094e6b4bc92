/* The GPU's side of kernels/queues.h, with one atomic for each subgroup. It assumes nothing of a subgroup's width or of
 * which invocations are in it. */
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_vote : require

#include "kernels/queues.h"

int group_number() { return int(gl_WorkGroupID.y * GROUPS_PER_ROW + gl_WorkGroupID.x); }

int queue_length(frame_buffer frame, int queue)
{
    return min(FRAME.counters.at[COUNTER_LENGTHS + queue], FRAME.capacities[queue]);
}

void lengthen_launch(frame_buffer frame, int queue, int length)
{
    int at = queue * LAUNCH_WORDS;
    if (queue == QUEUE_HARDWARE) {
        atomicMax(FRAME.cursors.at[at], 3 * length);
    } else if (queue != QUEUE_PLACEMENTS) {
        int groups = queue < QUEUE_PLACEMENTS ? (length + GROUP_ITEMS - 1) / GROUP_ITEMS : length;
        if (queue == QUEUE_VISIBLE) groups -= FRAME.counters.at[COUNTER_RASTERIZED];
        if (FRAME.cursors.at[at] < GROUPS_PER_ROW) atomicMax(FRAME.cursors.at[at], min(groups, GROUPS_PER_ROW));
        if (groups > GROUPS_PER_ROW)
            atomicMax(FRAME.cursors.at[at + 1], (groups + GROUPS_PER_ROW - 1) / GROUPS_PER_ROW);
    }
}

int take_places(frame_buffer frame, int queue, int count)
{
    int first = atomicAdd(FRAME.counters.at[COUNTER_LENGTHS + queue], count);
    if (first + count > FRAME.capacities[queue]) {
        atomicMax(FRAME.counters.at[COUNTER_NEEDED + queue], first + count);
        raise_flag(FRAME.counters, COUNTER_INCOMPLETE);
        /* Keeps the length from wrapping around. */
        if (first > 2 * MAX_VISIBLE) atomicAdd(FRAME.counters.at[COUNTER_LENGTHS + queue], -count);
    }
    lengthen_launch(frame, queue, min(first + count, FRAME.capacities[queue]));
    return first;
}

int append(frame_buffer frame, int queue, bool mask, record item, int word_count)
{
    int place = -1;
    if (mask) {
        if (subgroupAllEqual(queue)) {
            uvec4 appending = subgroupBallot(true);
            int count = int(subgroupBallotBitCount(appending)), rank = int(subgroupBallotExclusiveBitCount(appending));
            place = subgroupBroadcastFirst(rank == 0 ? take_places(frame, queue, count) : 0) + rank;
        } else {
            place = take_places(frame, queue, 1);
        }
        if (place >= FRAME.capacities[queue]) place = -1;
    }
    if (place >= 0)
        for (int i = 0; i < word_count; i++)
            FRAME.queues[queue].at[place * word_count + i] = item.word[i];
    return place;
}

void count_work(frame_buffer frame, int work, bool mask)
{
    int count = int(subgroupBallotBitCount(subgroupBallot(mask)));
    if (count > 0 && subgroupElect()) atomicAdd(FRAME.counters.at[COUNTER_WORK + work], count);
}

int merge_lanes(bool mask, int item, int first)
{
    int merged = 0;
    for (bool waiting = mask; subgroupAny(waiting);) {
        int least = subgroupMin(waiting ? item : 0x7fffffff);
        bool own = waiting && item == least;
        int bits = subgroupOr(own ? 1 << first : 0);
        if (own && findLSB(bits) == first) merged = bits;
        waiting = waiting && !own;
    }
    return merged;
}
