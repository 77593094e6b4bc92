/* The clusters and groups of a build, finest first. Lengths are in grid steps. */
#ifndef SCREE_BUILD_HIERARCHY_H
#define SCREE_BUILD_HIERARCHY_H

#include "base/memory.h"
#include "format/records.h"

#define NO_GROUP UINT32_MAX

typedef struct point3 {
    float at[3];
} point3;

typedef struct build_cluster {
    box bounds;
    int32_t *packed;
    uint32_t word_count;
    uint32_t triangle_count, vertex_count, wedge_count;
    int32_t cone;
    uint32_t source; /* The group that it was made from. */
    uint32_t group;  /* The group that it is in. */

    /* One block, released when the cluster's group has been simplified. */
    uint32_t *ids;
    point3 *samples; /* Triangle after triangle. NULL for source triangles, which are their own samples. */
    uint8_t *sample_counts;
    uint32_t sample_count;

    /* Samples beyond those that steer the next simplification. They wait for the final measurement. */
    uint32_t spare_count;
    point3 *spare_samples;
} build_cluster;

typedef LIST(build_cluster) cluster_list;

typedef struct build_group {
    box bounds;
    float distance, error; /* As in group_record, but only estimates until they are measured. */
    uint32_t level;
    uint32_t first_member, member_count; /* In `members`. */
    uint32_t first_output, output_count; /* In `clusters`. A root has none. */
} build_group;

typedef struct hierarchy {
    const scree_context *context;
    file_header header;
    uint32_t id_count;             /* Vertex ids are below this. */
    uint32_t source_cluster_count; /* The first clusters hold the source's triangles. */
    cluster_list clusters;
    LIST(build_group) groups;
    LIST(uint32_t) members;
    arena *scratch; /* For each thread. */
} hierarchy;

void clusters_release(const scree_context *context, cluster_list *clusters);
/* Moves the clusters of `from` to the end of `to`. */
bool clusters_move(const scree_context *context, cluster_list *to, cluster_list *from);

static inline build_cluster *group_member(const hierarchy *tree, const build_group *group, uint32_t index)
{
    return &tree->clusters.at[tree->members.at[group->first_member + index]];
}

/* The box by which a cluster's own error is judged. */
static inline box cluster_lod_box(const hierarchy *tree, const build_cluster *cluster)
{
    return cluster->source == NO_GROUP ? cluster->bounds : tree->groups.at[cluster->source].bounds;
}

#endif
