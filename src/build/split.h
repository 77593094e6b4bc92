/* Turns a patch into clusters, and a group of clusters back into a patch. */
#ifndef SCREE_BUILD_SPLIT_H
#define SCREE_BUILD_SPLIT_H

#include "build/hierarchy.h"
#include "build/patch.h"

typedef struct partition {
    page_content content; /* Within a cluster, each run of PACKET triangles is compact too. */
    uint32_t triangle_count;
    bool *shared; /* By vertex: several of the clusters have it. */
} partition;

/* Of the triangles that are not removed. False when memory runs out. */
bool patch_partition(const patch *piece, partition *out);
scree_status patch_store_clusters(hierarchy *tree, const patch *piece, cluster_list *clusters, scree_error *error);

/* Also lists the groups that the clusters were made from in `links`, and gives the clusters as a page's content. */
scree_status patch_from_clusters(const hierarchy *tree, const uint32_t *members, uint32_t count, arena *memory,
                                 patch *piece, number_list *links, page_content *content, scree_error *error);

#endif
