/* Builds the hierarchy a round at a time: group the clusters, halve each group with its border locked, split again. */
#include "base/context.h"
#include "base/error.h"
#include "base/jobs.h"
#include "build/grouping.h"
#include "build/split.h"
#include "build/stages.h"

enum { GROUP_TRIANGLES = 4096, LARGEST_GROUP_TRIANGLES = 16384 };

typedef struct level_builder {
    hierarchy *tree;
    uint32_t group_triangles;
    arena memory;
    grouping groups;
    group_result *results;
} level_builder;

static scree_status build_group_of(void *argument, size_t index, uint32_t worker, scree_error *error)
{
    level_builder *builder = argument;
    hierarchy *tree = builder->tree;
    const uint32_t *members = builder->groups.members + builder->groups.starts[index];
    uint32_t member_count = builder->groups.starts[index + 1] - builder->groups.starts[index];
    group_result *result = &builder->results[index];
    patch piece;
    page_content content;
    arena_reset(&tree->scratch[worker]);
    TRY(patch_from_clusters(tree, members, member_count, &tree->scratch[worker], &piece, &result->links, &content,
                            error));
    for (uint32_t slot = 0; slot <= piece.slot_mask; slot++)
        if (piece.slots[slot] != UINT32_MAX)
            piece.locked[piece.slots[slot]] =
                groups_share(&builder->groups, position_hash(piece.mesh.positions[piece.slots[slot]]));
    TRY(reduce_group(tree, worker, &piece, &content, 0.5, result, error));
    for (uint32_t i = 0; i < member_count && result->outputs.count; i++)
        cluster_release_carried(tree, &tree->clusters.at[members[i]]);
    return SCREE_OK;
}

/* When no group could be reduced, larger ones are tried. After that they are the roots, and nothing is left pending. */
static bool adopt_results(level_builder *builder)
{
    hierarchy *tree = builder->tree;
    const grouping *groups = &builder->groups;
    uint32_t reduced = 0;
    for (uint32_t g = 0; g < groups->group_count; g++)
        reduced += builder->results[g].outputs.count > 0;
    bool are_roots = !reduced && (groups->group_count == 1 || builder->group_triangles == LARGEST_GROUP_TRIANGLES),
         fits = true;
    if (8 * reduced < groups->group_count) builder->group_triangles = LARGEST_GROUP_TRIANGLES;
    tree->pending.count = 0;
    for (uint32_t g = 0; g < groups->group_count && fits; g++) {
        bool stands = are_roots || builder->results[g].outputs.count;
        for (uint32_t i = groups->starts[g]; i < groups->starts[g + 1] && fits; i++) {
            if (stands) tree->clusters.at[groups->members[i]].group = (uint32_t)tree->groups.count;
            fits = stands || list_push(tree->context, &tree->pending, groups->members[i]);
        }
        fits = fits && (!stands || hierarchy_adopt(tree, &builder->results[g]));
    }
    return fits;
}

static scree_status build_round(level_builder *builder, uint32_t round, scree_error *error)
{
    hierarchy *tree = builder->tree;
    if (!group_clusters(tree, builder->group_triangles, &builder->memory, &builder->groups)) return fail_memory(error);
    uint32_t count = builder->groups.group_count;
    builder->results = arena_zeroed(&builder->memory, group_result, count);
    if (!builder->results) return fail_memory(error);

    progress_span span = {BUILD_STAGE, 0.9 - 0.24 * pow(0.6, round), 0.9 - 0.24 * pow(0.6, round + 1)};
    scree_status status = jobs_try(tree->context, count, build_group_of, builder, &span, error);
    if (status == SCREE_OK && !adopt_results(builder)) status = fail_memory(error);
    for (uint32_t g = 0; g < count; g++)
        result_release(tree, &builder->results[g]);
    return status;
}

scree_status build_levels(hierarchy *tree, scree_error *error)
{
    level_builder builder = {tree, GROUP_TRIANGLES, .memory = arena_make(tree->context)};
    scree_status status = SCREE_OK;
    for (uint32_t round = 0; tree->pending.count && status == SCREE_OK; round++) {
        status = build_round(&builder, round, error);
        arena_release(&builder.memory);
    }
    return status;
}
