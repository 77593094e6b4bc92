/* The clusters and groups of a build, finest first. Lengths are in grid steps. Only what links them stays in memory. */
#ifndef SCREE_BUILD_HIERARCHY_H
#define SCREE_BUILD_HIERARCHY_H

#include "base/context.h"
#include "base/spill.h"
#include "format/page.h"

typedef struct point3 {
    float at[3];
} point3;

typedef struct build_cluster {
    box bounds;
    blob packed;
    blob carried; /* A carried_head, then the samples that steer the next simplification, triangle after triangle. */
    blob spare;   /* The rest of its samples, which wait for the final measurement. */
    uint64_t *border; /* The hashes of the vertices that another cluster may have. */
    uint16_t triangle_count, vertex_count, wedge_count, border_count;
    uint32_t source; /* The group that it was made from. */
    uint32_t group;  /* The group that it is in. */
} build_cluster;

typedef struct carried_head {
    uint8_t sample_counts[CLUSTER_MAX_TRIANGLES];
    uint8_t border_vertices[CLUSTER_MAX_VERTICES];
} carried_head;

typedef LIST(build_cluster) cluster_list;
typedef LIST(uint32_t) number_list;

typedef struct build_group {
    group_record record; /* Its distance and error are only estimates until they are measured. */
    blob page;
    uint32_t first_link;
    uint32_t first_output, output_count; /* In `clusters`. A root has none. */
} build_group;

/* Some of the source's triangles, with boxes over them, for measuring distances to. */
typedef struct source_block {
    box bounds;
    blob stored;
} source_block;

typedef LIST(source_block) block_list;

typedef struct hierarchy {
    const scree_context *context;
    arena *scratch; /* For each thread, as are the codecs. */
    page_codec *codecs;
    file_header header;
    blob_store work, *pages;
    cluster_list clusters;
    LIST(build_group) groups;
    number_list links;
    number_list pending; /* The clusters that are in no group yet. */
    block_list blocks;
} hierarchy;

/* What one job makes. It is added to the hierarchy afterward, in an order that threads do not affect. */
typedef struct group_result {
    build_group group; /* Without a page when `outputs` are source triangles that still need a group. */
    number_list links;
    cluster_list outputs;
    block_list blocks;
} group_result;

/* Empties `result`, and adds its outputs to the pending clusters. False when memory runs out. */
bool hierarchy_adopt(hierarchy *tree, group_result *result);
void result_release(hierarchy *tree, group_result *result);
void cluster_release_carried(hierarchy *tree, build_cluster *cluster);
/* By group, the bits of squared distances that were measured. */
void raise_distances(hierarchy *tree, const atomic_uint *farthest);
/* Releases all but the groups and their links. */
void hierarchy_release_work(hierarchy *tree);

/* `room` has MAX_CLUSTER_WORDS and READ_AHEAD_WORDS. */
static inline scree_status cluster_read(const hierarchy *tree, const build_cluster *cluster, int32_t *room,
                                        scree_error *error)
{
    return blob_read(&tree->work, cluster->packed, 0, cluster->packed.bytes, room, error);
}

#endif
