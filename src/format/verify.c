/* Checks the invariants that keep every cut closed and every culling test conservative. Opening and reading pages
 * check only checksums and safety. */
#include "base/error.h"
#include "format/asset.h"

#include <stdatomic.h>

typedef struct audit {
    const scree_asset *asset;
    atomic_uint *replacement_triangles; /* Found for each group. */
    uint32_t *packets_reached;          /* Of each group, from the BVH. */
} audit;

static const char *link_fault(const audit *checks, const group_record *group, const int32_t *lane, uint32_t triangles)
{
    box lod_box = packet_box(lane + CLUSTERS_LOD_BOX);
    float error = float_of_bits(lane[CLUSTERS_ERROR]);
    if (!box_contains(group_box(group), lod_box)) return "a cluster's bounds reach outside its group's";
    if (lane[CLUSTERS_SOURCE] < 0) return error == 0 ? NULL : "a cluster of source triangles has an error";

    const group_record *source = &checks->asset->tables.groups[lane[CLUSTERS_SOURCE]];
    checks->replacement_triangles[lane[CLUSTERS_SOURCE]] += triangles;
    if (error != source->error || !box_contains(lod_box, group_box(source)) ||
        !box_contains(group_box(source), lod_box))
        return "a cluster would not switch together with the group that it replaces";
    return source->error <= group->error && source->distance <= group->distance ? NULL : "error falls toward the root";
}

static scree_status check_page(void *argument, uint32_t page, const int32_t *page_words, scree_error *error)
{
    const audit *checks = argument;
    const scree_asset *asset = checks->asset;
    const page_record *record = &asset->tables.pages[page];
    box whole = {vec_load3(asset->header.low), vec_load3(asset->header.high)};
    for (uint32_t g = record->first_group; g < record->first_group + record->group_count; g++) {
        const group_record *group = &asset->tables.groups[g];
        for (uint32_t i = 0; i < group->cluster_count; i++) {
            const int32_t *lane = page_words + group_lane(group, i);
            open_cluster cluster;
            cluster_unpack_shape(page_words + lane[CLUSTERS_GEOMETRY], &cluster);
            box stated = packet_box(lane + CLUSTERS_BOX);
            bool inside = box_contains(stated, cluster_bounds(&cluster)) && box_contains(whole, stated) &&
                          box_contains(packet_box(lane + CLUSTERS_LOD_BOX), stated);
            const char *fault = inside ? link_fault(checks, group, lane, cluster.triangle_count)
                                       : "a cluster reaches outside its bounds";
            if (fault) return fail(error, SCREE_ERROR_FORMAT, "%s: page %u, group %u: %s", asset->name, page, g, fault);
        }
    }
    return SCREE_OK;
}

static bool lane_covers(const int32_t *lane, box bounds, float error)
{
    return box_contains(packet_box(lane + NODE_BOX), bounds) && float_of_bits(lane[NODE_ERROR]) >= error;
}

static bool covers_node(const int32_t *lane, const int32_t *child)
{
    for (const int32_t *below = child; below < child + PACKET; below++) {
        float error = float_of_bits(below[NODE_ERROR]);
        if (!(error < 0) && !lane_covers(lane, packet_box(below + NODE_BOX), error)) return false;
    }
    return true;
}

static bool matches_group(const audit *checks, const int32_t *lane)
{
    const scree_asset *asset = checks->asset;
    const page_record *page = &asset->tables.pages[lane[NODE_PAGE]];
    uint32_t g = page->first_group + page->group_count - 1;
    while (asset->tables.groups[g].first_word > (uint32_t)lane[NODE_CHILD])
        g--;
    const group_record *group = &asset->tables.groups[g];
    checks->packets_reached[g]++;
    float error = group_node_error(&asset->header, g, group);
    return lane_covers(lane, group_box(group), error) && float_of_bits(lane[NODE_ERROR]) == error &&
           box_contains(group_box(group), packet_box(lane + NODE_BOX));
}

static scree_status check_all(audit *checks, scree_error *error)
{
    const scree_asset *asset = checks->asset;
    const int32_t *nodes = asset->tables.nodes;
    TRY(asset_visit_pages(asset, NULL, "Verifying", check_page, checks, error));
    for (size_t i = 0; i < (size_t)asset->header.node_count * PACKET; i++) {
        const int32_t *lane = nodes + i / PACKET * (size_t)NODE_WORDS + i % PACKET;
        if (float_of_bits(lane[NODE_ERROR]) < 0) continue;
        if (lane[NODE_PAGE] < 0 ? !covers_node(lane, nodes + lane[NODE_CHILD] * (size_t)NODE_WORDS)
                                : !matches_group(checks, lane))
            return fail(error, SCREE_ERROR_FORMAT, "%s: node %zu: it does not bound what lies below it", asset->name,
                        i / PACKET);
    }
    for (uint32_t g = 0; g < asset->header.group_count; g++) {
        const group_record *group = &asset->tables.groups[g];
        uint32_t packets = g < asset->header.tail_count ? 0 : DIVIDE_UP(group->cluster_count, PACKET);
        if (checks->packets_reached[g] != packets || checks->replacement_triangles[g] != group->replacement_triangles ||
            isfinite(group->distance) != (group->replacement_triangles > 0))
            return fail(error, SCREE_ERROR_FORMAT, "%s: group %u: it is not linked to the rest of the hierarchy",
                        asset->name, g);
    }
    return SCREE_OK;
}

scree_status scree_asset_verify(const scree_asset *asset, scree_error *error)
{
    arena memory = arena_make(asset->context);
    audit checks = {asset, arena_zeroed(&memory, atomic_uint, asset->header.group_count),
                    arena_zeroed(&memory, uint32_t, asset->header.group_count)};
    scree_status status = memory.failed ? fail_memory(error) : check_all(&checks, error);
    arena_release(&memory);
    return status;
}
