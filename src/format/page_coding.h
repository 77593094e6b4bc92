/* What the steps of coding a page share. Each step runs in both directions (channels.h). */
#ifndef SCREE_FORMAT_PAGE_CODING_H
#define SCREE_FORMAT_PAGE_CODING_H

#include "format/page.h"

#define NO_CORNER UINT32_MAX
enum { MOST_RECENCY = 255 };

typedef struct page_coding {
    page_codec *codec;
    /* In the stored order, with vertices and wedges numbered by first use. When encoding, each step first fills in its
     * part from `given`. */
    indexed_mesh mesh;
    page_cluster *clusters;
    uint32_t cluster_count;
    box bounds;
    bool several_materials;
    uint32_t *opposites; /* By triangle: the far corner of the triangle across its first edge, if it was reached so. */

    const page_content *given; /* NULL when decoding. */
    uint32_t *given_corners;   /* By triangle: its first corner. */
    uint32_t *given_vertices;  /* The other way: by given vertex, its number here. */
    uint32_t *given_wedges;
    uint32_t word_count;      /* That the given clusters take in memory. */
    uint32_t repeated_wedges; /* Given ones that are stored again. */
} page_coding;

/* Each is false when memory runs out, which shows in the codec's, or when the page is malformed. */
bool code_triangles(page_coding *page);
bool code_wedges(page_coding *page);
bool code_positions(page_coding *page);
bool code_attributes(page_coding *page);

#endif
