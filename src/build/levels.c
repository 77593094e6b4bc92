/* Builds the hierarchy a level at a time: group the clusters, halve each group with its border locked, split again. */
#include "base/context.h"
#include "base/error.h"
#include "base/jobs.h"
#include "build/grouping.h"
#include "build/simplify.h"
#include "build/split.h"
#include "build/stages.h"

enum { ROOT_TRIANGLES = 4 };
/* A group that keeps more than this share of its triangles waits for other neighbours at the next level. */
#define MOST_KEPT 0.85

typedef struct group_result {
    cluster_list outputs; /* Empty when the group could not be reduced. */
    simplify_errors errors;
} group_result;

typedef struct level_builder {
    hierarchy *tree;
    uint32_t level;
    LIST(uint32_t) pending; /* The clusters that are in no group yet. */
    vertex_marks marks;
    arena memory;
    grouping groups;
    group_result *results;
} level_builder;

/* Half of what is not pinned by the border, in whole clusters where there are several. */
static uint32_t triangle_goal(uint32_t triangles, uint32_t locked_vertices)
{
    uint32_t goal = (triangles + MIN(locked_vertices, triangles) / 2) / 2;
    if (goal > 4 * CLUSTER_MAX_TRIANGLES)
        return (goal + CLUSTER_MAX_TRIANGLES / 2) / CLUSTER_MAX_TRIANGLES * CLUSTER_MAX_TRIANGLES;
    return MAX(goal, ROOT_TRIANGLES);
}

static scree_status simplify_group(void *argument, size_t index, uint32_t worker, scree_error *error)
{
    level_builder *builder = argument;
    const hierarchy *tree = builder->tree;
    const uint32_t *members = builder->groups.members + builder->groups.starts[index];
    uint32_t member_count = builder->groups.starts[index + 1] - builder->groups.starts[index];
    group_result *result = &builder->results[index];
    arena *memory = &tree->scratch[worker];
    arena_reset(memory);
    patch piece;
    if (!patch_from_clusters(&piece, memory, tree, members, member_count)) return fail_memory(error);

    bool *locked = arena_array(memory, bool, piece.vertex_count);
    if (!locked) return fail_memory(error);
    uint32_t locked_count = 0;
    for (uint32_t v = 0; v < piece.vertex_count; v++)
        locked_count += locked[v] = builder->marks.shared_at[piece.ids[v]] == builder->level + 1;
    for (uint32_t i = 0; i < member_count; i++) {
        uint32_t source = tree->clusters.at[members[i]].source;
        if (source == NO_GROUP) continue;
        result->errors.distance = MAX(result->errors.distance, tree->groups.at[source].distance);
        result->errors.shading = MAX(result->errors.shading, tree->groups.at[source].error);
    }

    simplify_job job = {
        .piece = &piece,
        .locked = locked,
        .limits = {vec_load3(tree->header.low), vec_load3(tree->header.high)},
        .goal = triangle_goal(piece.triangle_count, locked_count),
    };
    uint32_t kept;
    if (!simplify(&job, &result->errors, &kept)) return fail_memory(error);
    if (kept > MOST_KEPT * piece.triangle_count) return SCREE_OK;
    if (!patch_split(&piece, &result->outputs)) return fail_memory(error);
    for (uint32_t i = 0; i < member_count; i++) {
        build_cluster *member = &tree->clusters.at[members[i]];
        memory_release(tree->context, member->ids);
        member->ids = NULL;
    }
    return SCREE_OK;
}

static bool add_group(level_builder *builder, uint32_t index)
{
    hierarchy *tree = builder->tree;
    group_result *result = &builder->results[index];
    uint32_t number = (uint32_t)tree->groups.count;
    build_group group = {
        .bounds = box_empty(),
        .distance = result->errors.distance,
        .error = result->errors.shading,
        .level = builder->level,
        .first_member = (uint32_t)tree->members.count,
        .member_count = builder->groups.starts[index + 1] - builder->groups.starts[index],
        .first_output = (uint32_t)tree->clusters.count,
        .output_count = (uint32_t)result->outputs.count,
    };
    for (uint32_t i = 0; i < group.member_count; i++) {
        if (!list_push(tree->context, &tree->members, builder->groups.members[builder->groups.starts[index] + i]))
            return false;
        build_cluster *member = group_member(tree, &group, i);
        member->group = number;
        group.bounds = box_union(group.bounds, cluster_lod_box(tree, member));
    }
    for (uint32_t i = 0; i < group.output_count; i++) {
        result->outputs.at[i].source = number;
        group.bounds = box_union(group.bounds, result->outputs.at[i].bounds);
        if (!list_push(tree->context, &builder->pending, group.first_output + i)) return false;
    }
    return clusters_move(tree->context, &tree->clusters, &result->outputs) &&
           list_push(tree->context, &tree->groups, group);
}

/* When no group could be reduced, they are the roots and nothing is left pending. */
static bool adopt_results(level_builder *builder)
{
    const grouping *groups = &builder->groups;
    bool reduced = false, fits = true;
    for (uint32_t g = 0; g < groups->group_count; g++)
        reduced |= builder->results[g].outputs.count > 0;
    builder->pending.count = 0;
    for (uint32_t g = 0; g < groups->group_count && fits; g++) {
        if (builder->results[g].outputs.count || !reduced) {
            fits = add_group(builder, g);
            continue;
        }
        for (uint32_t i = groups->starts[g]; i < groups->starts[g + 1] && fits; i++)
            fits = list_push(builder->tree->context, &builder->pending, groups->members[i]);
    }
    return fits;
}

static scree_status build_level(level_builder *builder, scree_error *error)
{
    hierarchy *tree = builder->tree;
    arena_reset(&builder->memory);
    if (!group_clusters(tree, builder->pending.at, (uint32_t)builder->pending.count, builder->level, &builder->marks,
                        &builder->memory, &builder->groups))
        return fail_memory(error);
    uint32_t count = builder->groups.group_count;
    builder->results = arena_zeroed(&builder->memory, group_result, count);
    if (!builder->results) return fail_memory(error);

    progress_span span = {"Simplifying", 1 - pow(0.6, builder->level), 1 - pow(0.6, builder->level + 1)};
    scree_status status = SCREE_OK;
    if (builder->level + 1 < SCREE_MAX_LEVELS)
        status = jobs_try(tree->context, count, simplify_group, builder, &span, error);
    if (status == SCREE_OK && !adopt_results(builder)) status = fail_memory(error);
    for (uint32_t g = 0; g < count; g++)
        clusters_release(tree->context, &builder->results[g].outputs);
    return status;
}

static scree_status build_all(level_builder *builder, scree_error *error)
{
    const hierarchy *tree = builder->tree;
    if (!builder->marks.last_user || !builder->marks.shared_at) return fail_memory(error);
    for (uint32_t c = 0; c < tree->clusters.count; c++)
        if (!list_push(tree->context, &builder->pending, c)) return fail_memory(error);
    for (; builder->pending.count; builder->level++)
        TRY(build_level(builder, error));
    return context_progress(tree->context, "Simplifying", 1, error);
}

scree_status build_levels(hierarchy *tree, scree_error *error)
{
    const scree_context *context = tree->context;
    level_builder builder = {
        .tree = tree,
        .marks.last_user = memory_take_zeroed(context, tree->id_count, sizeof(atomic_uint)),
        .marks.shared_at = memory_take_zeroed(context, tree->id_count, sizeof(atomic_uchar)),
        .memory = arena_make(context),
    };
    scree_status status = build_all(&builder, error);
    memory_release(context, builder.marks.last_user);
    memory_release(context, builder.marks.shared_at);
    list_release(context, &builder.pending);
    arena_release(&builder.memory);
    return status;
}
