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

/* The workgroups that read this many items. */
int groups_for(frame_buffer frame, int queue, int length)
{
    if (queue < QUEUE_PLACEMENTS) return (length + GROUP_ITEMS - 1) / GROUP_ITEMS;
    return queue == QUEUE_VISIBLE ? length - FRAME.counters.at[COUNTER_RASTERIZED] : length;
}

int rows_for(int groups) { return (groups + GROUPS_PER_ROW - 1) / GROUPS_PER_ROW; }

/* Only the append that needs a new workgroup or row writes, so long queues cost few atomics. */
void lengthen_launch(frame_buffer frame, int queue, int old_length, int length)
{
    int at = queue * LAUNCH_WORDS;
    if (queue == QUEUE_HARDWARE) {
        atomicMax(FRAME.cursors.at[at], 3 * length);
    } else if (queue != QUEUE_PLACEMENTS) {
        int old_groups = groups_for(frame, queue, old_length), groups = groups_for(frame, queue, length);
        if (old_groups < min(groups, GROUPS_PER_ROW)) atomicMax(FRAME.cursors.at[at], min(groups, GROUPS_PER_ROW));
        if (rows_for(old_groups) < rows_for(groups)) atomicMax(FRAME.cursors.at[at + 1], rows_for(groups));
    }
}

int take_places(frame_buffer frame, int queue, int count)
{
    return atomicAdd(FRAME.counters.at[COUNTER_LENGTHS + queue], count);
}

void note_places(frame_buffer frame, int queue, int first, int count)
{
    if (first + count > FRAME.capacities[queue]) {
        atomicMax(FRAME.counters.at[COUNTER_NEEDED + queue], first + count);
        raise_flag(FRAME.counters, COUNTER_INCOMPLETE);
        /* Keeps the length from wrapping around. */
        if (first > 2 * MAX_VISIBLE) take_places(frame, queue, -count);
    }
    lengthen_launch(frame, queue, first, min(first + count, FRAME.capacities[queue]));
}

void store_record(words items, int place, record item, int word_count)
{
    if (word_count % 4 == 0)
        for (int i = 0; i < word_count; i += 4)
            quad_buffer(items).at[(place * word_count + i) >> 2] =
                ivec4(item.word[i], item.word[i + 1], item.word[i + 2], item.word[i + 3]);
    else
        for (int i = 0; i < word_count; i++)
            items.at[place * word_count + i] = item.word[i];
}

int append(frame_buffer frame, int queue, bool mask, record item, int word_count)
{
    if (!mask) return -1;
    int place = 0, count = 1, rank = 0;
    if (subgroupAllEqual(queue)) {
        uvec4 appending = subgroupBallot(true);
        count = int(subgroupBallotBitCount(appending));
        rank = int(subgroupBallotExclusiveBitCount(appending));
        /* The subgroup must be together again after this branch, so it holds one instruction and no more. */
        if (rank == 0) place = take_places(frame, queue, count);
        place = subgroupBroadcastFirst(place) + rank;
    } else {
        place = take_places(frame, queue, 1);
    }
    if (rank == 0) note_places(frame, queue, place, count);
    if (place >= FRAME.capacities[queue]) return -1;
    store_record(FRAME.queues[queue], place, item, word_count);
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
