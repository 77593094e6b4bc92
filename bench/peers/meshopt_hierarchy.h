/* A cluster hierarchy made with meshoptimizer: cluster, group, halve each group with its border locked, repeat. */
#ifndef SCREE_BENCH_MESHOPT_HIERARCHY_H
#define SCREE_BENCH_MESHOPT_HIERARCHY_H

#include "support.h"

/* The three arguments by which meshoptimizer takes positions. */
#define POSITIONS_OF(mesh) (mesh)->positions[0], (mesh)->vertex_count, sizeof *(mesh)->positions

/* In the cut for a threshold t when error <= t < parent_error. */
typedef struct cluster {
    uint32_t *indices; /* Into the source's vertices. */
    uint32_t index_count, group;
    float error, parent_error;
    float sphere[4];
} cluster;

typedef struct hierarchy {
    mesh source;
    float (*normals)[3];
    uint32_t *position_of; /* For each vertex, the first one at the same position. */
    cluster *clusters;     /* In order of group. */
    size_t cluster_count, cluster_capacity;
    uint32_t group_count;
} hierarchy;

hierarchy hierarchy_build(mesh source);

/* Where the group that starts at cluster `first` ends. */
size_t hierarchy_group_end(const hierarchy *lod, size_t first);

/* The indices of clusters `first` up to `end`, to be freed. */
uint32_t *hierarchy_indices(const hierarchy *lod, size_t first, size_t end, size_t *count);

#endif
