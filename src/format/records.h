/* The records of a .scree file, as docs/format.md lays them out: a header, tables, then pages. */
#ifndef SCREE_FORMAT_RECORDS_H
#define SCREE_FORMAT_RECORDS_H

#include "base/byte_order.h"
#include "format/cluster.h"

#define FILE_MAGIC "\x89SCREE\r\n"
/* Drawing is in floats, whose products of lengths must stay in range. */
#define LARGEST_COORDINATE 1e15

enum {
    FILE_VERSION = 1,
    FILE_HAS_NORMALS = 1,
    FILE_HAS_COLORS = 2,
    MAX_PAGE_WORDS = 1 << 20,
    MAX_NODE_DEPTH = 32,
    MAX_GRID_COORDINATE = 1 << 29,
};

typedef struct file_header {
    char magic[8];
    uint32_t version;
    uint32_t flags;
    uint64_t file_bytes;
    uint64_t source_triangles, dropped_triangles;
    double source_bounds[2][3];
    double origin[3], step; /* A position is origin + step * its grid coordinates. */
    float low[3], high[3];  /* Every level lies in this box, in steps. */
    float snap_distance;    /* The farthest that snapping moved a vertex, in steps. */
    uint32_t uv_sets;
    uint32_t material_count, page_count, group_count, node_count;
    uint32_t tail_count; /* This many groups, from the first, are whole levels of one cluster. */
    uint32_t cluster_count;
    uint64_t tables_checksum;
    uint64_t header_checksum; /* Of the bytes before it. */
} file_header;
_Static_assert(sizeof(file_header) == 192, "the header has no padding");

typedef struct page_record {
    uint64_t offset;
    uint64_t checksum; /* Of the stored bytes. */
    uint32_t stored_bytes, word_count;
    uint32_t first_group, group_count;
} page_record;

/* Clusters that are replaced together by coarser ones. A group comes after those that its replacements are in. */
typedef struct group_record {
    float low[3], high[3]; /* Holds the group, its replacements, and the same box of each group it was made from. */
    float distance;        /* Bounds how far the replacements lie from the source. Infinite for a root. */
    float error;           /* At least `distance`; shading raises it. Neither falls toward the root. */
    uint32_t level;
    uint32_t first_word; /* Of its packets, in its page. */
    uint32_t cluster_count, triangle_count;
    uint32_t replacement_triangles;
} group_record;

/* The tables, in the file's order. */
typedef struct file_tables {
    const page_record *pages;
    const group_record *groups;
    const scree_material *materials;
    const int32_t *nodes;
} file_tables;

static inline attribute_layout header_layout(const file_header *header)
{
    return (attribute_layout){header->flags & FILE_HAS_COLORS, header->uv_sets};
}

static inline uint64_t header_tables_bytes(const file_header *header)
{
    return (uint64_t)header->page_count * sizeof(page_record) + (uint64_t)header->group_count * sizeof(group_record) +
           (uint64_t)header->material_count * sizeof(scree_material) + header->node_count * sizeof(int32_t[NODE_WORDS]);
}

/* Also false for NaN. */
static inline bool material_in_range(const scree_material *material)
{
    const float *color = material->base_color,
                values[] = {color[0], color[1], color[2], material->roughness, material->metallic};
    for (size_t i = 0; i < sizeof values / sizeof *values; i++)
        if (!(values[i] >= 0 && values[i] <= 1)) return false;
    return true;
}

static inline box group_box(const group_record *group) { return (box){vec_load3(group->low), vec_load3(group->high)}; }

static inline uint32_t group_packet_words(const group_record *group)
{
    return DIVIDE_UP(group->cluster_count, PACKET) * CLUSTERS_WORDS;
}

/* The error that the BVH holds for group `number`. The BVH is entered only when the tail is too coarse, so the group
 * below the tail is then always refined. */
static inline float group_node_error(const file_header *header, uint32_t number, const group_record *group)
{
    return number == header->tail_count ? INFINITY : group->error;
}

/* The word in its page from which a packet field's offset leads to that field of the group's cluster `index`. */
static inline uint32_t group_lane(const group_record *group, uint32_t index)
{
    return group->first_word + index / PACKET * CLUSTERS_WORDS + index % PACKET;
}

#endif
