#include "format/ranking.h"

#include "base/error.h"

#include <inttypes.h>
#include <stdlib.h>

typedef struct ranked_group {
    float error;
    uint32_t number;
} ranked_group;

/* A group ranks after all that replace it, so any start of the ranking is a cut. */
static int compare_groups(const void *left, const void *right)
{
    const ranked_group *a = left, *b = right;
    return a->error != b->error ? (a->error < b->error) - (a->error > b->error)
                                : (a->number > b->number) - (a->number < b->number);
}

static bool exceeds(uint64_t amount, uint64_t limit) { return limit && amount > limit; }

scree_status choose_groups(const scree_asset *asset, cut_limits limits, bool *refined, float *distance,
                           scree_error *error)
{
    const file_header *header = &asset->header;
    const group_record *groups = asset->tables.groups;
    ranked_group *ranking = memory_take(asset->context, header->group_count, sizeof *ranking);
    if (!ranking) return fail_memory(error);
    for (uint32_t g = 0; g < header->group_count; g++)
        ranking[g] = (ranked_group){limits.with_shading ? groups[g].error : groups[g].distance, g};
    qsort(ranking, header->group_count, sizeof *ranking, compare_groups);

    uint64_t triangles = 0, bytes = sizeof *header + header->material_count * sizeof(scree_material);
    uint32_t taken = 0;
    for (; taken < header->group_count; taken++) {
        const group_record *group = &groups[ranking[taken].number];
        uint64_t more_triangles = triangles + group->triangle_count - group->replacement_triangles;
        uint64_t more_bytes = bytes + sizeof *group + group->link_count * sizeof(uint32_t) + group_bytes(group);
        bool enough = exceeds(more_triangles, limits.triangles) || exceeds(more_bytes, limits.bytes) ||
                      ranking[taken].error * header->step <= limits.error;
        if (enough && isfinite(ranking[taken].error)) break;
        refined[ranking[taken].number] = true;
        triangles = more_triangles, bytes = more_bytes;
    }
    for (*distance = header->finest_distance; taken < header->group_count; taken++)
        *distance = MAX(*distance, groups[ranking[taken].number].distance);
    memory_release(asset->context, ranking);

    bool too_many = exceeds(triangles, limits.triangles);
    if (!too_many && !exceeds(bytes, limits.bytes)) return SCREE_OK;
    return fail(error, SCREE_ERROR_ARGUMENT,
                "%s: the coarsest cut has %" PRIu64 " %s, more than the %" PRIu64 " allowed", asset->name,
                too_many ? triangles : bytes, too_many ? "triangles" : "bytes",
                too_many ? limits.triangles : limits.bytes);
}
