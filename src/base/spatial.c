#include "base/spatial.h"

#include "base/jobs.h"
#include "base/maths.h"

enum { SERIAL_RUN = 4096 };

typedef struct split_round {
    spatial_item *items;
    size_t run, leaf;
} split_round;

static int longest_axis(const spatial_item *items, size_t count)
{
    box bounds = box_empty();
    for (size_t i = 0; i < count; i++)
        bounds = box_with(bounds, vec_load3_of4(&items[i]));
    vec4 size = bounds.high - bounds.low;
    return size[0] >= size[1] && size[0] >= size[2] ? 0 : size[1] >= size[2] ? 1 : 2;
}

/* Swaps on every step, so that there is no branch to mispredict. Returns how many lie below `pivot`. */
static size_t partition(spatial_item *items, size_t count, int axis, float pivot)
{
    size_t below = 0;
    for (size_t i = 0; i < count; i++) {
        spatial_item item = items[i];
        bool less = items[i].at[axis] < pivot;
        items[i] = items[below];
        items[below] = item;
        below += less;
    }
    return below;
}

/* The median of three, at places that no regular input keeps hitting badly. */
static float choose_pivot(const spatial_item *items, size_t count, int axis)
{
    uint64_t random = hash_u64(count);
    float a = items[(random & 0xfffff) * count >> 20].at[axis];
    float b = items[(random >> 20 & 0xfffff) * count >> 20].at[axis];
    float c = items[(random >> 44) * count >> 20].at[axis];
    return MAX(MIN(a, b), MIN(MAX(a, b), c));
}

int spatial_split(spatial_item *items, size_t count, size_t left)
{
    int axis = longest_axis(items, count);
    while (count > 1) {
        float pivot = choose_pivot(items, count, axis);
        size_t below = partition(items, count, axis, pivot);
        if (below == 0) {
            below = partition(items, count, axis, nextafterf(pivot, INFINITY));
            if (left < below) break;
        }
        if (left < below) {
            count = below;
        } else {
            items += below;
            count -= below;
            left -= below;
        }
    }
    return axis;
}

static size_t whole_run(size_t count, size_t leaf) { return leaf * power_of_two_at_least(DIVIDE_UP(count, leaf)); }

void spatial_order(spatial_item *items, size_t count, size_t leaf)
{
    while (count > leaf) {
        size_t left = whole_run(count, leaf) / 2;
        spatial_split(items, count, left);
        spatial_order(items + left, count - left, leaf);
        count = left;
    }
}

static void split_run(void *argument, size_t begin, size_t end, uint32_t worker)
{
    (void)worker;
    const split_round *round = argument;
    if (round->run <= SERIAL_RUN)
        spatial_order(round->items + begin, end - begin, round->leaf);
    else if (end - begin > round->run / 2)
        spatial_split(round->items + begin, end - begin, round->run / 2);
}

void spatial_order_threaded(const scree_context *context, spatial_item *items, size_t count, size_t leaf)
{
    for (split_round round = {items, whole_run(count, leaf), leaf}; round.run > leaf; round.run /= 2) {
        jobs_for(context, count, round.run, split_run, &round);
        if (round.run <= SERIAL_RUN) break;
    }
}
