/* Works on a batch of nearby polygons at a time. Threads find which slot each corner should come from, and only a
 * batch in which some corner moves is written back. */
#include "import/triangulate.h"

#include "base/context.h"
#include "base/jobs.h"
#include "base/maths.h"
#include "import/draft.h"
#include "import/polygon.h"

enum { BATCH_TRIANGLES = 32 << 10, JOBS_PER_BATCH = 32 };

typedef struct polygon {
    uint32_t first_slot; /* In the batch. */
    uint32_t corner_count;
} polygon;

typedef struct triangulation {
    mesh_columns *mesh;
    /* Positions are at hand by vertex when they fit in memory, and are otherwise joined to the corners. */
    const void *vertex_positions;
    column corner_positions;

    uint64_t first_corner;
    size_t slot_count;
    LIST(polygon) polygons;
    LIST(uint32_t) sources;
    LIST(char) room;
    const void *slots; /* The batch's indices, or without `vertex_positions` its positions. */
    atomic_bool any_moved;
} triangulation;

/* Where a fan keeps one corner of its polygon. */
static uint32_t fan_slot(uint32_t corner) { return corner < 2 ? corner : 3 * corner - 4; }

static polygon_point point_in_slot(const triangulation *work, size_t slot)
{
    const void *positions = work->vertex_positions ? work->vertex_positions : work->slots;
    size_t item = work->vertex_positions ? ((const uint32_t *)work->slots)[slot] : slot;
    if (work->mesh->attributes[MESH_POSITIONS].values.item_bytes == sizeof(polygon_point))
        return ((const polygon_point *)positions)[item];
    const float *xyz = (const float *)positions + 3 * item;
    return (polygon_point){{xyz[0], xyz[1], xyz[2]}};
}

static bool cut_polygon(triangulation *work, polygon fan, arena *scratch)
{
    arena_reset(scratch);
    polygon_point *points = arena_array(scratch, polygon_point, fan.corner_count);
    if (!points) return false;
    for (uint32_t corner = 0; corner < fan.corner_count; corner++)
        points[corner] = point_in_slot(work, fan.first_slot + fan_slot(corner));
    if (polygon_fan_suffices(points, fan.corner_count)) return true;

    uint32_t *sources = work->sources.at + fan.first_slot;
    if (!polygon_triangulate(points, fan.corner_count, scratch, sources)) return false;
    for (size_t slot = 0; slot < 3 * (size_t)(fan.corner_count - 2); slot++)
        sources[slot] = fan.first_slot + fan_slot(sources[slot]);
    if (!work->any_moved) work->any_moved = true;
    return true;
}

static scree_status cut_share(void *argument, size_t job, uint32_t worker, scree_error *error)
{
    (void)worker;
    triangulation *work = argument;
    arena scratch = arena_make(work->mesh->context);
    size_t count = work->polygons.count;
    bool cut = true;
    for (size_t i = count * job / JOBS_PER_BATCH; i < count * (job + 1) / JOBS_PER_BATCH && cut; i++)
        cut = cut_polygon(work, work->polygons.at[i], &scratch);
    arena_release(&scratch);
    return cut ? SCREE_OK : fail_memory(error);
}

static scree_status move_corners(triangulation *work, column *corners, scree_error *error)
{
    size_t size = corners->item_bytes, count = work->slot_count;
    if (!list_reserve(corners->context, &work->room, 2 * count * size)) return fail_memory(error);
    char *moved = work->room.at + count * size;
    const void *old;
    TRY(column_view(corners, work->first_corner, count, work->room.at, &old, error));
    for (size_t slot = 0; slot < count; slot++)
        memcpy(moved + slot * size, (const char *)old + work->sources.at[slot] * size, size);
    return column_overwrite(corners, work->first_corner, moved, count, error);
}

static scree_status cut_batch(triangulation *work, scree_error *error)
{
    mesh_columns *mesh = work->mesh;
    const column *slots = work->vertex_positions ? &mesh->indices : &work->corner_positions;
    if (!list_reserve(mesh->context, &work->room, work->slot_count * slots->item_bytes) ||
        !list_reserve(mesh->context, &work->sources, work->slot_count))
        return fail_memory(error);
    TRY(column_view(slots, work->first_corner, work->slot_count, work->room.at, &work->slots, error));
    for (uint32_t slot = 0; slot < work->slot_count; slot++)
        work->sources.at[slot] = slot;
    work->any_moved = false;
    TRY(jobs_try(mesh->context, JOBS_PER_BATCH, cut_share, work, NULL, error));
    work->polygons.count = 0;

    if (work->any_moved) TRY(move_corners(work, &mesh->indices, error));
    for (int i = 0; i < MESH_ATTRIBUTES && work->any_moved; i++) {
        mesh_attribute *attribute = &mesh->attributes[i];
        if (attribute->binding == BY_OWN_INDICES) TRY(move_corners(work, &attribute->indices, error));
        if (attribute->binding == BY_CORNER) TRY(move_corners(work, &attribute->values, error));
    }
    return context_progress(mesh->context, "Triangulating", (double)work->first_corner / (double)slots->count, error);
}

static scree_status batch_runs(void *argument, const void *items, size_t count, scree_error *error)
{
    triangulation *work = argument;
    for (const fan_run *run = items; run < (const fan_run *)items + count; run++) {
        uint64_t slots = 3 * (uint64_t)(run->corner_count - 2), first = 3 * (uint64_t)run->first_triangle;
        for (uint32_t i = 0; i < run->polygon_count; i++, first += slots) {
            if (work->polygons.count && first + slots - work->first_corner > 3 * BATCH_TRIANGLES)
                TRY(cut_batch(work, error));
            if (!work->polygons.count) work->first_corner = first;
            polygon added = {(uint32_t)(first - work->first_corner), run->corner_count};
            if (!list_push(work->mesh->context, &work->polygons, added)) return fail_memory(error);
            work->slot_count = added.first_slot + slots;
        }
    }
    return SCREE_OK;
}

/* Positions in a file are copied to *copy and not loaded, so that the builder does not inherit their memory. */
static scree_status find_positions(triangulation *work, void **copy, scree_error *error)
{
    const mesh_columns *mesh = work->mesh;
    const column *positions = &mesh->attributes[MESH_POSITIONS].values;
    size_t budget = mesh->context->memory_bytes / 4;
    if (!positions->memory && positions->count * positions->item_bytes > budget)
        return column_join(positions, &mesh->indices, budget, &work->corner_positions, error);
    *copy = memory_take(mesh->context, positions->memory ? 0 : positions->count, positions->item_bytes);
    if (!*copy) return fail_memory(error);
    return column_view(positions, 0, positions->count, *copy, &work->vertex_positions, error);
}

scree_status triangulate_fans(mesh_columns *mesh, const column *fans, scree_error *error)
{
    if (!fans->count) return SCREE_OK;
    triangulation work = {.mesh = mesh};
    void *copy = NULL;
    scree_status status = find_positions(&work, &copy, error);
    if (status == SCREE_OK) status = column_scan(fans, batch_runs, &work, error);
    if (status == SCREE_OK) status = cut_batch(&work, error);
    memory_release(mesh->context, copy);
    column_release(&work.corner_positions);
    list_release(mesh->context, &work.polygons);
    list_release(mesh->context, &work.sources);
    list_release(mesh->context, &work.room);
    TRY(status);
    return context_progress(mesh->context, "Triangulating", 1, error);
}
