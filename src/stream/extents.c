#include "stream/extents.h"

#include <string.h>

static void remove_at(extent_list *vacant, size_t at)
{
    memmove(vacant->at + at, vacant->at + at + 1, (--vacant->count - at) * sizeof(extent));
}

uint32_t extents_take(extent_list *vacant, uint32_t count)
{
    for (size_t at = 0; at < vacant->count; at++) {
        extent found = vacant->at[at];
        if (found.count < count) continue;
        vacant->at[at] = (extent){found.first + count, found.count - count};
        if (found.count == count) remove_at(vacant, at);
        return found.first;
    }
    return 0;
}

void extents_give(extent_list *vacant, extent given)
{
    size_t at = 0;
    while (at < vacant->count && vacant->at[at].first + vacant->at[at].count < given.first)
        at++;
    while (at < vacant->count && vacant->at[at].first <= given.first + given.count) {
        given = (extent){vacant->at[at].first < given.first ? vacant->at[at].first : given.first,
                         given.count + vacant->at[at].count};
        remove_at(vacant, at);
    }
    memmove(vacant->at + at + 1, vacant->at + at, (vacant->count++ - at) * sizeof(extent));
    vacant->at[at] = given;
}
