/* Polygons are cut only after the whole file is read, because faces may come before the vertices. */
#include "import/draft.h"

#include "base/context.h"
#include "base/error.h"
#include "base/jobs.h"
#include "base/owned_mesh.h"
#include "import/polygon.h"

#include <string.h>

enum { JOB_COUNT = 256, UV_BYTES = 2 * sizeof(float) };

typedef struct triangulation {
    mesh_draft *draft;
    arena *scratch; /* One for each worker. */
} triangulation;

/* Where a fan keeps one corner of its polygon. */
static size_t fan_slot(uint32_t corner) { return corner < 2 ? corner : 3 * (size_t)corner - 4; }

static void rearrange(void *fan, size_t size, const uint32_t *corners, size_t slots, char *copy)
{
    memcpy(copy, fan, slots * size);
    for (size_t slot = 0; slot < slots; slot++)
        memcpy((char *)fan + slot * size, copy + fan_slot(corners[slot]) * size, size);
}

static bool cut_polygon(mesh_draft *draft, size_t first_slot, uint32_t corner_count, arena *scratch)
{
    arena_reset(scratch);
    polygon_point *points = arena_array(scratch, polygon_point, corner_count);
    if (!points) return false;
    uint32_t *fan = draft->indices.at + first_slot;
    for (uint32_t corner = 0; corner < corner_count; corner++)
        for (int axis = 0; axis < 3; axis++)
            points[corner].xyz[axis] = mesh_coordinate(draft->mesh, fan[fan_slot(corner)], axis);
    if (polygon_fan_suffices(points, corner_count)) return true;

    size_t slots = 3 * (size_t)(corner_count - 2);
    uint32_t *corners = arena_array(scratch, uint32_t, slots);
    char *copy = arena_take(scratch, slots, UV_BYTES);
    if (scratch->failed || !polygon_triangulate(points, corner_count, scratch, corners)) return false;
    rearrange(fan, sizeof *fan, corners, slots, copy);
    if (draft->has_corner_uvs) rearrange(draft->corner_uvs.at + 2 * first_slot, UV_BYTES, corners, slots, copy);
    return true;
}

static scree_status cut_runs(void *argument, size_t job, uint32_t worker, scree_error *error)
{
    const triangulation *work = argument;
    mesh_draft *draft = work->draft;
    /* A local copy, so that workers do not write to one cache line. */
    arena scratch = work->scratch[worker];
    bool cut = true;
    for (size_t i = draft->fans.count * job / JOB_COUNT; i < draft->fans.count * (job + 1) / JOB_COUNT; i++) {
        fan_run run = draft->fans.at[i];
        for (size_t polygon = 0; polygon < run.polygon_count && cut; polygon++)
            cut = cut_polygon(draft, 3 * (run.first_triangle + polygon * (run.corner_count - 2)), run.corner_count,
                              &scratch);
    }
    work->scratch[worker] = scratch;
    return cut ? SCREE_OK : fail_memory(error);
}

scree_status draft_triangulate(mesh_draft *draft, scree_error *error)
{
    if (!draft->fans.count) return SCREE_OK;
    const scree_context *context = draft->context;
    triangulation work = {draft, memory_take(context, context->threads, sizeof(arena))};
    if (!work.scratch) return fail_memory(error);
    for (uint32_t worker = 0; worker < context->threads; worker++)
        work.scratch[worker] = arena_make(context);
    scree_status status = jobs_try(context, JOB_COUNT, cut_runs, &work, &(progress_span){"triangulate", 0, 1}, error);
    for (uint32_t worker = 0; worker < context->threads; worker++)
        arena_release(&work.scratch[worker]);
    memory_release(context, work.scratch);
    return status;
}
