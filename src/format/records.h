/* The records of a .scree file, as docs/format.md lays them out: a header, tables, then pages. */
#ifndef SCREE_FORMAT_RECORDS_H
#define SCREE_FORMAT_RECORDS_H

#include "base/byte_order.h"
#include "format/cluster.h"

#define FILE_MAGIC "\x89SCREE\r\n"
/* Drawing is in floats, whose products of lengths must stay in range. */
#define LARGEST_COORDINATE 1e15

#define NO_GROUP UINT32_MAX

enum {
    FILE_VERSION = 1,
    FILE_HAS_NORMALS = 1,
    FILE_HAS_COLORS = 2,
    MAX_PAGE_WORDS = 1 << 22,
    MAX_GROUP_TRIANGLES = 1 << 15,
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
    float finest_distance;  /* Bounds how far the finest clusters lie from the source, in steps. */
    uint32_t uv_sets;
    uint32_t material_count, group_count, link_count, reserved;
    uint64_t tables_checksum;
    uint64_t header_checksum; /* Of the bytes before it. */
} file_header;
_Static_assert(sizeof(file_header) == 184, "the header has no padding");

/* Clusters that are replaced together by coarser ones. A group comes after those that its replacements are in. */
typedef struct group_record {
    uint64_t checksum;     /* Of its stored page. */
    float low[3], high[3]; /* Holds the group, its replacements, and the same box of each group it was made from. */
    float distance;        /* Bounds how far the replacements lie from the source. Infinite for a root. */
    float error;           /* At least `distance`; shading raises it. Neither falls toward the root. */
    uint32_t level;
    uint32_t cluster_count, triangle_count;
    uint32_t replacement_triangles;
    uint32_t link_count; /* The groups that its clusters were made from. */
    uint32_t word_count; /* Enough for its page in memory. */
    uint32_t part_bytes[SCREE_PART_COUNT];
} group_record;
_Static_assert(sizeof(group_record) == 88, "a record has no padding");

/* The sums over the groups before one. */
typedef struct group_place {
    uint64_t offset;
    uint32_t first_link, first_cluster;
} group_place;

/* The first three lie one after another, as in the file. */
typedef struct file_tables {
    group_record *groups;
    uint32_t *links; /* Group numbers; NO_GROUP for source triangles, or for a group that was trimmed. */
    scree_material *materials;
    group_place *places;
} file_tables;

static inline attribute_layout header_layout(const file_header *header)
{
    return (attribute_layout){header->flags & FILE_HAS_COLORS, header->uv_sets};
}

static inline uint64_t header_tables_bytes(const file_header *header)
{
    return (uint64_t)header->group_count * sizeof(group_record) + (uint64_t)header->link_count * sizeof(uint32_t) +
           (uint64_t)header->material_count * sizeof(scree_material);
}

static inline box header_box(const file_header *header)
{
    return (box){vec_load3(header->low), vec_load3(header->high)};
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

static inline uint64_t group_bytes(const group_record *group)
{
    uint64_t bytes = 0;
    for (int part = 0; part < SCREE_PART_COUNT; part++)
        bytes += group->part_bytes[part];
    return bytes;
}

/* The word in a page from which a packet field's offset leads to that field of cluster `index`. */
static inline uint32_t packet_lane(uint32_t index) { return index / PACKET * CLUSTERS_WORDS + index % PACKET; }

#endif
