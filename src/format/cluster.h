/* Clusters and packets between their packed form (kernels/geometry_layout.h) and plain arrays. */
#ifndef SCREE_FORMAT_CLUSTER_H
#define SCREE_FORMAT_CLUSTER_H

#include "base/maths.h"
#include "kernels/geometry_layout.h"
#include "scree/asset.h"

enum {
    MAX_ATTRIBUTE_WORDS = 2 + 2 * SCREE_MAX_UV_SETS,
    /* Kernels load whole vectors, so this many words past a cluster or a page must be readable. */
    READ_AHEAD_WORDS = PACKET,
};

/* Which attributes an asset's wedges have. A wedge is a vertex together with one set of attribute values. */
typedef struct attribute_layout {
    bool colors;
    uint32_t uv_sets;
} attribute_layout;

static inline uint32_t attribute_words(attribute_layout layout) { return 1 + layout.colors + 2 * layout.uv_sets; }

typedef struct open_cluster {
    uint32_t triangle_count, vertex_count, wedge_count;
    bool one_sided;
    vec4 positions[CLUSTER_MAX_VERTICES]; /* Whole grid steps. */
    uint8_t corners[CLUSTER_MAX_TRIANGLES][3];
    uint16_t wedges[CLUSTER_MAX_TRIANGLES][3]; /* The same as `corners` when there is a wedge for each vertex. */
    uint16_t materials[CLUSTER_MAX_TRIANGLES];
    int32_t attributes[MAX_ATTRIBUTE_WORDS][CLUSTER_MAX_WEDGES];
} open_cluster;

/* An upper bound on what cluster_pack writes. */
enum {
    MAX_CLUSTER_WORDS = CLUSTER_HEADER_WORDS + 3 * CLUSTER_MAX_TRIANGLES + 3 * CLUSTER_MAX_VERTICES +
                        MAX_ATTRIBUTE_WORDS * CLUSTER_MAX_WEDGES
};

box cluster_bounds(const open_cluster *cluster);

uint32_t cluster_word_count(const open_cluster *cluster, attribute_layout layout);
/* Returns the number of words written. The level, number and group are left 0. */
uint32_t cluster_pack(const open_cluster *cluster, attribute_layout layout, int32_t *packed);
/* Fills the counts, positions and corners alone. */
void cluster_unpack_shape(const int32_t *packed, open_cluster *cluster);
void cluster_unpack(const int32_t *packed, attribute_layout layout, open_cluster *cluster);

int32_t normal_pack(vec4 direction);
vec4 normal_unpack(int32_t word);

/* Normals are within about 0.1 degrees. Those on a coarser lattice, within about 0.8, take fewer bits to store. */
enum { COARSE_NORMAL_SHIFT = 3 };
/* Where normals turn by more than this around a vertex, their last bits are not worth storing. */
#define CURVED_COSINE 0.999f
static inline int32_t normal_coarsened(int32_t word)
{
    uint32_t half = 1 << COARSE_NORMAL_SHIFT >> 1, keep = 0xffff & (0 - 2 * half);
    return (int32_t)((((uint32_t)word + half) & keep) | ((((uint32_t)word >> 16) + half) & keep) << 16);
}

/* `field` points at the lane's word in a box's first field. */
box packet_box(const int32_t *field);
void packet_set_box(int32_t *field, box bounds);

#endif
