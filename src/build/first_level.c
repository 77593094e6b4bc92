/* Each cell of the source becomes a group while it is in cache. */
#include "base/context.h"
#include "base/error.h"
#include "base/jobs.h"
#include "base/log.h"
#include "build/source_blocks.h"
#include "build/split.h"
#include "build/stages.h"

/* Half of a dense mesh has little more error than a fifth, and is wanted only where triangles are large on screen and
 * cheap to draw. So the first step is longer, which saves a third of the file. */
#define FIRST_SHARE 0.2
enum { LEAST_DENSE_TRIANGLES = 4096, MOST_CELL_TRIANGLES = 16384 };

typedef struct first_level {
    hierarchy *tree;
    source_mesh *source;
    group_result *results;
} first_level;

static scree_status build_cell(void *argument, size_t number, uint32_t worker, scree_error *error)
{
    first_level *job = argument;
    hierarchy *tree = job->tree;
    group_result *result = &job->results[number];
    patch piece;
    partition parts;
    TRY(source_load_cell(job->source, (uint32_t)number, &tree->scratch[worker], &piece, error));
    uint32_t count = piece.mesh.triangle_count;
    if (count == 0) return SCREE_OK;
    if (!patch_partition(&piece, &parts) || !patch_sample_itself(&piece)) return fail_memory(error);
    TRY(source_blocks_store(tree, &piece, parts.content.order, &result->blocks, error));

    if (count <= MOST_CELL_TRIANGLES) {
        if (!list_push(tree->context, &result->links, NO_GROUP)) return fail_memory(error);
        TRY(reduce_group(tree, worker, &piece, &parts.content, count >= LEAST_DENSE_TRIANGLES ? FIRST_SHARE : 0.5,
                         result, error));
        if (result->outputs.count) return SCREE_OK;
        blob_release(tree->pages, &result->group.page);
        result->links.count = 0;
        TRY(source_load_cell(job->source, (uint32_t)number, &tree->scratch[worker], &piece, error));
        if (!patch_sample_itself(&piece)) return fail_memory(error);
    }
    return patch_store_clusters(tree, &piece, &result->outputs, error);
}

scree_status build_first_level(hierarchy *tree, source_mesh *source, scree_error *error)
{
    size_t count = source->cells.count;
    first_level job = {tree, source, memory_take_zeroed(tree->context, count, sizeof(group_result))};
    if (!job.results) return fail_memory(error);
    scree_status status =
        jobs_try(tree->context, count, build_cell, &job, &(progress_span){BUILD_STAGE, 0.12, 0.66}, error);
    for (size_t c = 0; c < count; c++) {
        if (status == SCREE_OK && !hierarchy_adopt(tree, &job.results[c])) status = fail_memory(error);
        result_release(tree, &job.results[c]);
    }
    memory_release(tree->context, job.results);
    TRY(status);
    if (tree->clusters.count == 0)
        return fail(error, SCREE_ERROR_ARGUMENT,
                    "%s: no triangle is left on a grid of step %g; choose a finer precision", source->name,
                    tree->header.step);
    if (source->lost_vertices)
        context_log(tree->context,
                    "%s: some triangles are thinner than the grid's step of %g and vanish, which the stated error does "
                    "not count; a finer precision would keep them",
                    source->name, tree->header.step);
    return SCREE_OK;
}
