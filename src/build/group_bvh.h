/* The BVH over an asset's groups. */
#ifndef SCREE_BUILD_GROUP_BVH_H
#define SCREE_BUILD_GROUP_BVH_H

#include "base/memory.h"
#include "format/records.h"

/* Gives `tables` its nodes, which lie in `memory`, and `header` their count. False when memory runs out. */
bool build_group_bvh(file_header *header, file_tables *tables, arena *memory);

#endif
