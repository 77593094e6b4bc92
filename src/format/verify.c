/* Checks every page against the tables. Opening a file checks the tables, and reading a page checks that it is safe. */
#include "base/error.h"
#include "format/asset.h"

#include <stdatomic.h>

typedef struct audit {
    const scree_asset *asset;
    atomic_uint *replacement_triangles; /* Found for each group. */
} audit;

static scree_status check_page(void *argument, uint32_t number, const int32_t *page_words, scree_error *error)
{
    const audit *checks = argument;
    const group_record *group = &checks->asset->tables.groups[number];
    for (uint32_t i = 0; i < group->cluster_count; i++) {
        const int32_t *lane = page_words + packet_lane(i);
        box lod_box = packet_box(lane + CLUSTERS_LOD_BOX);
        if (!box_contains(lod_box, packet_box(lane + CLUSTERS_BOX)) || !box_contains(group_box(group), lod_box))
            return fail(error, SCREE_ERROR_FORMAT, "%s: page %u: cluster %u reaches outside its bounds",
                        checks->asset->name, number, i);
        if (lane[CLUSTERS_SOURCE] >= 0)
            checks->replacement_triangles[lane[CLUSTERS_SOURCE]] +=
                (uint32_t)cluster_triangle_count(page_words[lane[CLUSTERS_GEOMETRY] + CLUSTER_COUNTS]);
    }
    return SCREE_OK;
}

scree_status scree_asset_verify(const scree_asset *asset, scree_error *error)
{
    audit checks = {asset, memory_take_zeroed(asset->context, asset->header.group_count, sizeof(atomic_uint))};
    if (!checks.replacement_triangles) return fail_memory(error);
    scree_status status = asset_visit_pages(asset, NULL, "Verifying", check_page, &checks, error);
    for (uint32_t g = 0; g < asset->header.group_count && status == SCREE_OK; g++)
        if (checks.replacement_triangles[g] != asset->tables.groups[g].replacement_triangles)
            status = fail(error, SCREE_ERROR_FORMAT, "%s: group %u: its replacements are not what its record says",
                          asset->name, g);
    memory_release(asset->context, checks.replacement_triangles);
    return status;
}
