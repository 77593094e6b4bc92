/* The vacant stretches of a pool, in order, with neighbours joined. */
#ifndef SCREE_STREAM_EXTENTS_H
#define SCREE_STREAM_EXTENTS_H

#include "base/memory.h"

typedef struct extent {
    uint32_t first, count;
} extent;

typedef LIST(extent) extent_list;

/* The start of the first stretch that is long enough, or 0 for none. */
uint32_t extents_take(extent_list *vacant, uint32_t count);
/* The list must have room for one more. */
void extents_give(extent_list *vacant, extent given);

#endif
