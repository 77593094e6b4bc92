/* Runs the stages of a build. */
#include "base/context.h"
#include "base/error.h"
#include "build/stages.h"

/* Measured distances are rounded too: by about this share of the group's size and of its distance from the origin. */
#define MEASURING_SLACK 0x1p-21f
/* Even an exact simplification has some error, so that an error of 0 means the source's own triangles. */
#define LEAST_DISTANCE 0x1p-10f

scree_build_options scree_build_options_default(void) { return (scree_build_options){0}; }

/* Turns the measured distances into bounds, and keeps them and the errors from falling toward the root. */
static void settle_errors(hierarchy *tree)
{
    for (build_group *group = tree->groups.at; group < tree->groups.at + tree->groups.count; group++) {
        float reach = vec_largest3(vec_max(-group->bounds.low, group->bounds.high));
        group->distance += tree->header.snap_distance + MEASURING_SLACK * reach + LEAST_DISTANCE;
        if (group->output_count == 0) group->distance = INFINITY;
        for (uint32_t i = 0; i < group->member_count; i++) {
            uint32_t source = group_member(tree, group, i)->source;
            if (source == NO_GROUP) continue;
            group->distance = MAX(group->distance, tree->groups.at[source].distance);
            group->error = MAX(group->error, tree->groups.at[source].error);
        }
        group->error = MAX(group->error, group->distance);
    }
}

static scree_status run_stages(hierarchy *tree, scree_context *context, const scree_mesh *mesh, double precision,
                               scree_asset **out, scree_error *error)
{
    source_mesh source;
    scree_status status = source_prepare(&source, context, mesh, precision, error);
    tree->header = source.header;
    tree->id_count = mesh->vertex_count;
    if (status == SCREE_OK) status = cluster_source(tree, &source, error);
    source_release(&source);
    TRY(status);
    TRY(build_levels(tree, error));
    TRY(measure_from_source(tree, error));
    TRY(measure_to_source(tree, error));
    settle_errors(tree);
    return pack_asset(tree, context, mesh, source.name, out, error);
}

scree_status scree_asset_build(scree_context *context, const scree_mesh *mesh, const scree_build_options *options,
                               scree_asset **out, scree_error *error)
{
    *out = NULL;
    hierarchy tree = {.context = context, .scratch = memory_take(context, context->threads, sizeof(arena))};
    if (!tree.scratch) return fail_memory(error);
    for (uint32_t i = 0; i < context->threads; i++)
        tree.scratch[i] = arena_make(context);

    scree_status status = run_stages(&tree, context, mesh, options ? options->precision : 0, out, error);

    for (uint32_t i = 0; i < context->threads; i++)
        arena_release(&tree.scratch[i]);
    memory_release(context, tree.scratch);
    clusters_release(context, &tree.clusters);
    list_release(context, &tree.groups);
    list_release(context, &tree.members);
    return status;
}
