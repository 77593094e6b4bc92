/* A page holds one group's clusters. It is stored compactly, and laid out for kernels when it is loaded. */
#ifndef SCREE_FORMAT_PAGE_H
#define SCREE_FORMAT_PAGE_H

#include "format/channels.h"
#include "format/indexed_mesh.h"
#include "format/records.h"

typedef struct page_cluster {
    uint32_t triangle_count;
    uint32_t link; /* The place, in the group's links, of the group that it was made from. */
    bool one_sided;
} page_cluster;

typedef struct page_content {
    const indexed_mesh *mesh;
    const uint32_t *order; /* The mesh's triangles, cluster after cluster. */
    const page_cluster *clusters;
    uint32_t cluster_count;
} page_content;

/* Returns the stored page, in the codec's memory, or NULL when memory runs out. Fills in the record's checksum, its
 * sizes and its counts of clusters and triangles. */
const uint8_t *page_encode(page_codec *codec, const file_header *header, const page_content *content,
                           group_record *record);

/* Fills the record's `word_count` words, which are then safe for kernels whatever was stored. `stored` may lie in the
 * codec's memory, which the caller resets between pages. Gives SCREE_ERROR_FORMAT or SCREE_ERROR_MEMORY, with no
 * message. */
scree_status page_decode(page_codec *codec, const file_header *header, const file_tables *tables, uint32_t group,
                         const uint8_t *stored, int32_t *page_words);

#endif
