/* Stores one group, and makes its replacements. */
#include "base/error.h"
#include "build/simplify.h"
#include "build/split.h"
#include "build/stages.h"

enum { ROOT_TRIANGLES = 4 };
/* A group that keeps more than this share of its triangles waits for other neighbours. */
#define MOST_KEPT 0.85

/* The share of what the border does not pin, in whole clusters where there are several. */
static uint32_t triangle_goal(const patch *piece, double share)
{
    uint32_t triangles = piece->mesh.triangle_count, locked = 0;
    for (uint32_t v = 0; v < piece->mesh.vertex_count; v++)
        locked += piece->locked[v];
    uint32_t goal = (uint32_t)(share * triangles + (1 - share) * MIN(locked, triangles) / 2);
    if (goal > 4 * CLUSTER_MAX_TRIANGLES)
        return (goal + CLUSTER_MAX_TRIANGLES / 2) / CLUSTER_MAX_TRIANGLES * CLUSTER_MAX_TRIANGLES;
    return MAX(goal, ROOT_TRIANGLES);
}

static void describe_group(const hierarchy *tree, const patch *piece, group_result *result)
{
    group_record *record = &result->group.record;
    box bounds = box_empty();
    for (uint32_t t = 0; t < piece->mesh.triangle_count; t++)
        for (int k = 0; k < 3; k++)
            bounds = box_with(bounds, corner_position(&piece->mesh, &piece->mesh.triangles[t], k));
    vec_store3(record->low, bounds.low);
    vec_store3(record->high, bounds.high);
    for (size_t i = 0; i < result->links.count; i++) {
        if (result->links.at[i] == NO_GROUP) continue;
        const group_record *source = &tree->groups.at[result->links.at[i]].record;
        record->distance = MAX(record->distance, source->distance);
        record->error = MAX(record->error, source->error);
        record->level = MAX(record->level, source->level + 1);
    }
}

scree_status reduce_group(hierarchy *tree, uint32_t worker, patch *piece, const page_content *content, double share,
                          group_result *result, scree_error *error)
{
    group_record *record = &result->group.record;
    describe_group(tree, piece, result);
    const uint8_t *page = page_encode(&tree->codecs[worker], &tree->header, content, record);
    TRY(page ? blob_put(tree->pages, page, group_bytes(record), &result->group.page, error) : fail_memory(error));
    if (record->level + 1 == SCREE_MAX_LEVELS) return SCREE_OK;

    simplify_errors errors = {record->distance, record->error};
    uint32_t kept;
    if (!simplify(piece, header_box(&tree->header), triangle_goal(piece, share), &errors, &kept))
        return fail_memory(error);
    if (kept > MOST_KEPT * piece->mesh.triangle_count) return SCREE_OK;
    record->distance = errors.distance, record->error = errors.shading;
    return patch_store_clusters(tree, piece, &result->outputs, error);
}
