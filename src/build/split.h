/* Turns a patch into clusters, and a group of clusters back into a patch. Each fails only when memory runs out. */
#ifndef SCREE_BUILD_SPLIT_H
#define SCREE_BUILD_SPLIT_H

#include "build/hierarchy.h"
#include "build/patch.h"

/* Within a cluster, each run of PACKET triangles is compact too. */
bool patch_split(const patch *piece, cluster_list *clusters);

bool patch_from_clusters(patch *piece, arena *memory, const hierarchy *tree, const uint32_t *members, uint32_t count);

#endif
