/* The BVH over an asset's groups, made from its tables when it is first drawn. */
#ifndef SCREE_STREAM_GROUP_BVH_H
#define SCREE_STREAM_GROUP_BVH_H

#include "format/asset.h"

typedef struct group_bvh {
    const int32_t *nodes; /* The root first. */
    uint32_t node_count, depth;
} group_bvh;

/* Over the groups after the tail. The nodes lie in `memory`; false when that runs out. */
bool group_bvh_build(const scree_asset *asset, uint32_t tail_count, arena *memory, group_bvh *out);

#endif
