/* Gathers clusters into groups that share few vertices with one another. */
#ifndef SCREE_BUILD_GROUPING_H
#define SCREE_BUILD_GROUPING_H

#include "build/hierarchy.h"

/* A vertex on a cluster's border. Two with one hash are only locked more often than they need be. */
typedef struct border_slot {
    atomic_uint_least64_t hash; /* 0 when empty. */
    atomic_uint last_user;      /* The greatest of the pending clusters to have it, and then whether groups share it. */
} border_slot;

typedef struct grouping {
    uint32_t group_count;
    uint32_t *starts;  /* Group g is members[starts[g]] up to members[starts[g + 1]]. */
    uint32_t *members; /* Cluster numbers. */
    border_slot *slots;
    size_t slot_count;
} grouping;

/* Groups the pending clusters, to about `triangles` each. The result lies in `memory`. False when that runs out. */
bool group_clusters(const hierarchy *tree, uint32_t triangles, arena *memory, grouping *out);

/* Whether several groups have the vertex with this position_hash. */
bool groups_share(const grouping *groups, uint64_t hash);

#endif
