#include "format/validate.h"

#include "base/error.h"

/* So that a small file cannot ask for much memory. */
enum { MOST_WORDS_PER_TRIANGLE = 512 };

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
    return header->step > 0 && header->step <= longest && header->finest_distance >= 0 &&
           header->finest_distance <= MAX_GRID_COORDINATE && on_grid(header->low, header->high);
}

const char *header_fault(const file_header *header)
{
    if (header->flags & ~(uint32_t)(FILE_HAS_NORMALS | FILE_HAS_COLORS) || header->uv_sets > SCREE_MAX_UV_SETS ||
        header->material_count - 1 >= SCREE_MAX_MATERIALS || header->group_count - 1 >= INT32_MAX ||
        header->source_triangles > SCREE_MAX_TRIANGLES)
        return "its counts are out of range";
    if (header->file_bytes < sizeof *header + header_tables_bytes(header)) return "its tables do not fit the file";
    return grid_is_valid(header) ? NULL : "its grid is not valid";
}

static bool group_in_range(const file_header *header, const group_record *group)
{
    return group->cluster_count - 1 < group->triangle_count && group->triangle_count <= MAX_GROUP_TRIANGLES &&
           group->replacement_triangles <= group->triangle_count && group->word_count >= group_packet_words(group) &&
           group->word_count <= MIN(group->triangle_count * MOST_WORDS_PER_TRIANGLE, MAX_PAGE_WORDS) &&
           group_bytes(group) <= MAX_PAGE_WORDS * sizeof(int32_t) && group->level < SCREE_MAX_LEVELS &&
           group->link_count - 1 < group->cluster_count && group->distance > 0 && group->error >= group->distance &&
           isfinite(group->error) == (group->replacement_triangles > 0) &&
           isfinite(group->distance) == isfinite(group->error) && on_grid(group->low, group->high) &&
           box_contains(header_box(header), group_box(group));
}

/* These are what keep every cut closed. */
static const char *links_fault(const scree_asset *asset, uint32_t number)
{
    const file_tables *tables = &asset->tables;
    const group_record *group = &tables->groups[number];
    for (uint32_t i = 0; i < group->link_count; i++) {
        uint32_t link = tables->links[tables->places[number].first_link + i];
        if (link == NO_GROUP) continue;
        if (link <= number || link >= asset->header.group_count)
            return "a group is made from one that cannot precede it";
        const group_record *source = &tables->groups[link];
        if (!(source->error <= group->error && source->distance <= group->distance && isfinite(source->error)))
            return "error falls toward the root";
        if (!box_contains(group_box(group), group_box(source)))
            return "a group's box does not hold those that it is made from";
    }
    return NULL;
}

static const char *tables_fault(scree_asset *asset)
{
    const file_header *header = &asset->header;
    const file_tables *tables = &asset->tables;
    uint64_t offset = sizeof *header + header_tables_bytes(header), links = 0, clusters = 0;
    for (uint32_t g = 0; g < header->group_count; g++) {
        if (!group_in_range(header, &tables->groups[g])) return "a group's record is out of range";
        tables->places[g] = (group_place){offset, (uint32_t)links, (uint32_t)clusters};
        offset += group_bytes(&tables->groups[g]);
        links += tables->groups[g].link_count;
        clusters += tables->groups[g].cluster_count;
    }
    if (offset != header->file_bytes || links != header->link_count || clusters > INT32_MAX)
        return "the groups do not add up to the file";
    for (uint32_t i = 0; i < header->material_count; i++)
        if (!material_in_range(&tables->materials[i])) return "a material's values are out of range";
    const char *fault = NULL;
    for (uint32_t g = 0; g < header->group_count && !fault; g++)
        fault = links_fault(asset, g);
    return fault ? fault : isfinite(tables->groups->error) ? "the first group is not a root" : NULL;
}

scree_status validate_tables(scree_asset *asset, scree_error *error)
{
    const char *fault = tables_fault(asset);
    if (!fault) return SCREE_OK;
    return fail(error, SCREE_ERROR_FORMAT, "%s: tables at byte %zu: %s", asset->name, sizeof asset->header, fault);
}
