/* How an asset lies in memory, in 32-bit words. Positions and errors are in steps of the asset's grid.
 *
 * A packet describes PACKET things at once: field f of thing i is word f * PACKET + i. A box is six fields, the least
 * corner and then the greatest. */
#ifndef SCREE_KERNELS_GEOMETRY_LAYOUT_H
#define SCREE_KERNELS_GEOMETRY_LAYOUT_H

#include "kernels/dialect.h"

/* A node of the BVH over groups. A child is another node, or a packet of one group's clusters. */
#define NODE_BOX 0              /* Holds the level-of-detail boxes of the groups below. */
#define NODE_ERROR (6 * PACKET) /* The largest error of replacing a group below; negative for no child. */
#define NODE_CHILD (7 * PACKET) /* A node's number, or a packet's first word in its page. */
#define NODE_PAGE (8 * PACKET)  /* Negative when the child is a node. */
#define NODE_WORDS (9 * PACKET)

/* A packet of clusters. */
#define CLUSTERS_BOX 0
#define CLUSTERS_LOD_BOX (6 * PACKET)   /* With the error, a copy from the group that the cluster was made from. */
#define CLUSTERS_ERROR (12 * PACKET)    /* 0 for source triangles; infinite for no cluster. */
#define CLUSTERS_CONE (13 * PACKET)     /* Signed bytes over 127: the normals' axis, then the sine of their spread. */
#define CLUSTERS_GEOMETRY (14 * PACKET) /* The cluster's first word in its page. */
#define CLUSTERS_SOURCE (15 * PACKET)   /* The group that the cluster was made from; negative for none. */
#define CLUSTERS_WORDS (16 * PACKET)
#define CONE_OPEN 0x7f000000 /* Never faces away. */

#define CLUSTER_MAX_TRIANGLES 128
#define CLUSTER_MAX_VERTICES 128
#define CLUSTER_MAX_WEDGES (3 * CLUSTER_MAX_TRIANGLES)

/* A cluster: this header, then
 *   triangles   a word each: three vertex numbers and a palette entry, a byte each
 *   positions   x, y and z planes of 16-bit offsets from the base, each padded to a word;
 *               with CLUSTER_WIDE, three more planes with the offsets' upper halves
 *   wedge sets  with CLUSTER_SEAMS, a word for each triangle: three 10-bit wedge numbers; without, a vertex's
 *               wedge has the vertex's number
 *   attributes  planes of a word for each wedge: the normal; the colour, with CLUSTER_COLORS; u and v for each set
 *   palette     a material number in each word */
#define CLUSTER_COUNTS 0  /* Bytes: triangles, vertices, flags, level. */
#define CLUSTER_BASE 1    /* Three integers. */
#define CLUSTER_NUMBER 4  /* Within the asset. */
#define CLUSTER_GROUP 5   /* Within the asset. */
#define CLUSTER_OFFSETS 6 /* Halves: the words where the attributes and the palette start. */
#define CLUSTER_SIZES 7   /* Halves: wedges, palette entries. */
#define CLUSTER_HEADER_WORDS 8

#define NORMAL_SCALE 1024.0f /* What a half of a packed normal holds for 1. */

#define CLUSTER_WIDE (1 << 16)
#define CLUSTER_SEAMS (1 << 17)
#define CLUSTER_COLORS (1 << 18)
#define CLUSTER_ONE_SIDED (1 << 19) /* Every triangle belongs to a closed part that faces outward. */

#define cluster_triangle_count(counts) ((counts)&255)
#define cluster_vertex_count(counts) (((counts) >> 8) & 255)
#define cluster_level(counts) (((counts) >> 24) & 255)
#define cluster_plane_words(counts) ((cluster_vertex_count(counts) + 1) >> 1)
#define cluster_positions_start(counts) (CLUSTER_HEADER_WORDS + cluster_triangle_count(counts))

/* The coarsest levels are one cluster each. They form the tail, which an instance picks from without the BVH. */
#define MESH_MAX_TAIL 8

/* An asset, as a renderer has placed it in its buffers. */
STRUCT(mesh_entry)
{
    float low[3], high[3];
    int first_node, first_page, first_material;
    int tail_count;
    float tail_errors[MESH_MAX_TAIL]; /* Finest first. */
    int tail_clusters[MESH_MAX_TAIL]; /* Words in the pool. */
};
SIZE_IS(mesh_entry, 104)
TABLE_OF(mesh_entry, mesh_buffer)

#define MATERIAL_COLOR 0
#define MATERIAL_ROUGHNESS 3
#define MATERIAL_METALLIC 4
#define MATERIAL_WORDS 5

#endif
