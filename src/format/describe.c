/* Summarizes an asset from its header and tables. */
#include "format/asset.h"

scree_asset_info scree_asset_describe(const scree_asset *asset)
{
    const file_header *header = &asset->header;
    scree_asset_info info = {
        .format_version = header->version,
        .file_bytes = header->file_bytes,
        .triangles = header->source_triangles,
        .dropped_triangles = header->dropped_triangles,
        .precision = header->step,
        .table_bytes = sizeof *header + header_tables_bytes(header),
        .groups = header->group_count,
        .materials = header->material_count,
        .uv_sets = header->uv_sets,
        .has_normals = header->flags & FILE_HAS_NORMALS,
        .has_colors = header->flags & FILE_HAS_COLORS,
    };
    memcpy(info.bounds, header->source_bounds, sizeof info.bounds);
    for (uint32_t g = 0; g < header->group_count; g++) {
        const group_record *group = &asset->tables.groups[g];
        scree_level_info *level = &info.levels[group->level];
        level->triangles += group->triangle_count;
        level->clusters += group->cluster_count;
        level->groups++;
        level->distance = fmax(level->distance, header->finest_distance * header->step);
        for (int part = 0; part < SCREE_PART_COUNT; part++)
            level->bytes[part] += group->part_bytes[part];
        info.clusters += group->cluster_count;
        info.level_count = MAX(info.level_count, group->level + 1);
        if (isfinite(group->distance) && group->level + 1 < SCREE_MAX_LEVELS)
            level[1].distance = fmax(level[1].distance, group->distance * header->step);
    }
    return info;
}
