#include "format/validate.h"

#include "base/error.h"

static bool on_grid(const float low[3], const float high[3])
{
    for (int axis = 0; axis < 3; axis++)
        if (!(-MAX_GRID_COORDINATE <= low[axis] && low[axis] <= high[axis] && high[axis] <= MAX_GRID_COORDINATE))
            return false;
    return true;
}

/* A step may be as long as the mesh is wide, or a little longer, and the origin may lie half a step outside it. */
static bool grid_is_valid(const file_header *header)
{
    const double longest = 8 * LARGEST_COORDINATE;
    for (int axis = 0; axis < 3; axis++) {
        double low = header->source_bounds[0][axis], high = header->source_bounds[1][axis];
        if (!(-LARGEST_COORDINATE <= low && low <= high && high <= LARGEST_COORDINATE &&
              fabs(header->origin[axis]) <= longest))
            return false;
    }
    return header->step > 0 && header->step <= longest && header->snap_distance >= 0 &&
           header->snap_distance <= MAX_GRID_COORDINATE && on_grid(header->low, header->high);
}

const char *header_fault(const file_header *header)
{
    if (header->flags & ~(uint32_t)(FILE_HAS_NORMALS | FILE_HAS_COLORS) || header->uv_sets > SCREE_MAX_UV_SETS ||
        header->material_count - 1 >= SCREE_MAX_MATERIALS || !header->page_count || !header->node_count ||
        header->tail_count > MIN(header->group_count, MESH_MAX_TAIL) || header->source_triangles > SCREE_MAX_TRIANGLES)
        return "its counts are out of range";
    if (header->file_bytes < sizeof *header + header_tables_bytes(header)) return "its tables do not fit the file";
    return grid_is_valid(header) ? NULL : "its grid is not valid";
}

static bool group_fits(const group_record *group, const page_record *page)
{
    uint64_t packets_end = group->first_word + DIVIDE_UP((uint64_t)group->cluster_count, PACKET) * CLUSTERS_WORDS;
    return group->cluster_count && group->first_word % CLUSTERS_WORDS == 0 && packets_end <= page->word_count &&
           group->level < SCREE_MAX_LEVELS && group->distance > 0 && group->error >= group->distance &&
           group->triangle_count <= (uint64_t)group->cluster_count * CLUSTER_MAX_TRIANGLES &&
           group->replacement_triangles <= group->triangle_count && on_grid(group->low, group->high);
}

/* A page's packets come first, group after group, so this many words of it are packets. */
static uint32_t packet_words(const file_tables *tables, const page_record *page)
{
    const group_record *last = &tables->groups[page->first_group + page->group_count - 1];
    return last->first_word + group_packet_words(last);
}

static const char *pages_fault(const file_header *header, const file_tables *tables)
{
    uint64_t offset = sizeof *header + header_tables_bytes(header), clusters = 0;
    uint32_t g = 0;
    for (const page_record *page = tables->pages; page < tables->pages + header->page_count; page++) {
        if (page->offset != offset || page->word_count > MAX_PAGE_WORDS || page->first_group != g ||
            page->group_count - 1 >= header->group_count - g)
            return "the pages do not follow one another";
        offset += page->stored_bytes;
        for (uint32_t word = 0; g < page->first_group + page->group_count; g++) {
            const group_record *group = &tables->groups[g];
            if (!group_fits(group, page) || group->first_word != word) return "a group's record is out of range";
            if (g < header->tail_count && (group->cluster_count != 1 || page != tables->pages))
                return "the coarsest levels are not single clusters in the first page";
            word += group_packet_words(group);
            clusters += group->cluster_count;
        }
    }
    bool complete = offset == header->file_bytes && g == header->group_count && clusters == header->cluster_count;
    return complete ? NULL : "the pages do not add up to the file";
}

/* `depths` starts as zeros. Each node has one parent, which comes before it. */
static const char *nodes_fault(scree_asset *asset, uint8_t *depths)
{
    const file_header *header = &asset->header;
    depths[0] = 1;
    for (uint32_t n = 0; n < header->node_count; n++) {
        if (depths[n] == 0 || depths[n] > MAX_NODE_DEPTH) return "the nodes do not form a tree";
        asset->node_depth = MAX(asset->node_depth, depths[n]);
        for (size_t lane = 0; lane < PACKET; lane++) {
            const int32_t *node = asset->tables.nodes + (size_t)n * (size_t)NODE_WORDS + lane;
            uint32_t child = (uint32_t)node[NODE_CHILD], page = (uint32_t)node[NODE_PAGE];
            if (float_of_bits(node[NODE_ERROR]) < 0) continue;
            if (node[NODE_PAGE] < 0) {
                if (child <= n || child >= header->node_count || depths[child]) return "the nodes do not form a tree";
                depths[child] = depths[n] + 1;
            } else if (page >= header->page_count || child % CLUSTERS_WORDS ||
                       child >= packet_words(&asset->tables, &asset->tables.pages[page])) {
                return "a node points outside the pages";
            }
        }
    }
    return NULL;
}

scree_status validate_tables(scree_asset *asset, scree_error *error)
{
    uint8_t *depths = memory_take_zeroed(asset->context, asset->header.node_count, 1);
    if (!depths) return fail_memory(error);
    const char *fault = pages_fault(&asset->header, &asset->tables);
    if (!fault) fault = nodes_fault(asset, depths);
    memory_release(asset->context, depths);
    for (uint32_t i = 0; i < asset->header.material_count && !fault; i++)
        if (!material_in_range(&asset->tables.materials[i])) fault = "a material's values are out of range";
    if (!fault) return SCREE_OK;
    return fail(error, SCREE_ERROR_FORMAT, "%s: tables at byte %zu: %s", asset->name, sizeof asset->header, fault);
}

static const char *group_fault(const scree_asset *asset, uint32_t g, const int32_t *page_words, uint32_t word_count)
{
    const group_record *group = &asset->tables.groups[g];
    uint64_t triangles = 0;
    for (uint32_t i = 0; i < ROUND_UP(group->cluster_count, PACKET); i++) {
        const int32_t *lane = page_words + group_lane(group, i);
        if (i >= group->cluster_count) {
            if (float_of_bits(lane[CLUSTERS_ERROR]) != INFINITY) return "a packet's spare lanes are not empty";
            continue;
        }
        uint32_t start = MIN((uint32_t)lane[CLUSTERS_GEOMETRY], word_count), source = (uint32_t)lane[CLUSTERS_SOURCE];
        const char *fault = cluster_fault(page_words + start, word_count - start, header_layout(&asset->header),
                                          asset->header.material_count);
        if (fault) return fault;
        if (lane[CLUSTERS_SOURCE] >= 0 && (source <= g || source >= asset->header.group_count))
            return "a cluster is made from a group that cannot precede it";
        triangles += (uint32_t)cluster_triangle_count(page_words[start + CLUSTER_COUNTS]);
    }
    return triangles == group->triangle_count ? NULL : "a group has other triangles than its record says";
}

const char *page_fault(const scree_asset *asset, uint32_t page, const int32_t *page_words)
{
    const page_record *record = &asset->tables.pages[page];
    const char *fault = NULL;
    for (uint32_t i = 0; i < record->group_count && !fault; i++)
        fault = group_fault(asset, record->first_group + i, page_words, record->word_count);
    return fault;
}
