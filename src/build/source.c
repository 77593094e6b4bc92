#include "build/source.h"

#include "base/context.h"
#include "base/error.h"
#include "base/jobs.h"
#include "base/mesh_check.h"
#include "base/owned_mesh.h"

enum { PREFETCH_AHEAD = 16 };

typedef struct weld_job {
    source_mesh *source;
    atomic_uint *table; /* Open addressing; a slot holds the least vertex at a grid point, plus 1. */
    size_t slot_count;
    atomic_uint farthest_snap_bits;
} weld_job;

static scree_status check_mesh(const source_mesh *source, double precision, scree_error *error)
{
    const scree_mesh *mesh = source->mesh;
    if (mesh->triangle_count == 0) return fail(error, SCREE_ERROR_FORMAT, "%s: it has no triangles", source->name);
    TRY(mesh_check(mesh, source->name, error));
    for (uint32_t i = 0; i < mesh->material_count; i++)
        if (!material_in_range(&mesh->materials[i]))
            return fail(error, SCREE_ERROR_ARGUMENT, "%s: material %u has a value that is not from 0 to 1",
                        source->name, i);
    if (!(precision >= 0 && precision < INFINITY))
        return fail(error, SCREE_ERROR_ARGUMENT, "the precision must be a positive length, not %g", precision);
    return SCREE_OK;
}

static void snap_range(void *argument, size_t begin, size_t end, uint32_t worker)
{
    (void)worker;
    weld_job *job = argument;
    source_mesh *source = job->source;
    const file_header *header = &source->header;
    double farthest = 0, per_step = 1 / header->step;
    for (size_t v = begin; v < end; v++) {
        double moved = 0;
        bool inside = true;
        for (int axis = 0; axis < 3; axis++) {
            double value = mesh_coordinate(source->mesh, v, axis), steps = (value - header->origin[axis]) * per_step;
            inside &= value >= header->source_bounds[0][axis] && value <= header->source_bounds[1][axis];
            /* Adding 0 turns -0 into +0, so that equal points have equal bits. */
            float snapped = inside ? (float)rint(steps) + 0.0f : 0;
            source->grid[v][axis] = snapped;
            moved += (snapped - steps) * (snapped - steps);
        }
        source->welded[v] = inside ? 0 : NO_VERTEX;
        if (inside) farthest = MAX(farthest, moved);
    }
    atomic_raise(&job->farthest_snap_bits, (uint32_t)bits_of_float((float)sqrt(farthest)));
}

static size_t home_slot(const weld_job *job, size_t vertex)
{
    uint32_t bits[3];
    memcpy(bits, job->source->grid[vertex], sizeof bits);
    uint64_t hash = hash_u64((bits[0] | (uint64_t)bits[1] << 32) + bits[2] * 0x9e3779b97f4a7c15u);
    return (hash >> 32) * job->slot_count >> 32;
}

/* Leaves each vertex's slot in `welded`. */
static void insert_range(void *argument, size_t begin, size_t end, uint32_t worker)
{
    (void)worker;
    weld_job *job = argument;
    source_mesh *source = job->source;
    for (size_t v = begin; v < end; v++) {
        __builtin_prefetch(&job->table[home_slot(job, MIN(v + PREFETCH_AHEAD, end - 1))], 1);
        if (source->welded[v] == NO_VERTEX) continue;
        const float *point = source->grid[v];
        size_t slot = home_slot(job, v);
        for (uint32_t held = job->table[slot];;) {
            const float *other = held ? source->grid[held - 1] : point;
            if (other[0] != point[0] || other[1] != point[1] || other[2] != point[2]) {
                slot = slot + 1 < job->slot_count ? slot + 1 : 0;
                held = job->table[slot];
            } else if ((held && held <= v) || atomic_compare_exchange_weak(&job->table[slot], &held, (uint32_t)v + 1)) {
                break;
            }
        }
        source->welded[v] = (uint32_t)slot;
    }
}

static void resolve_range(void *argument, size_t begin, size_t end, uint32_t worker)
{
    (void)worker;
    weld_job *job = argument;
    uint32_t *welded = job->source->welded;
    for (size_t v = begin; v < end; v++)
        if (welded[v] != NO_VERTEX) welded[v] = job->table[welded[v]] - 1;
}

static scree_status snap_and_weld(source_mesh *source, scree_error *error)
{
    size_t count = source->mesh->vertex_count, slots = 2 * count;
    source->grid = arena_take(&source->memory, count, sizeof *source->grid);
    source->welded = arena_array(&source->memory, uint32_t, count);
    if (source->memory.failed) return fail_memory(error);
    weld_job job = {source, memory_take_zeroed(source->context, slots, sizeof *job.table), slots, 0};
    if (!job.table) return fail_memory(error);
    jobs_for(source->context, count, SOURCE_GRAIN, snap_range, &job);
    jobs_for(source->context, count, SOURCE_GRAIN, insert_range, &job);
    jobs_for(source->context, count, SOURCE_GRAIN, resolve_range, &job);
    memory_release(source->context, job.table);
    source->header.snap_distance = float_of_bits((int)job.farthest_snap_bits);
    return SCREE_OK;
}

scree_status source_prepare(source_mesh *source, const scree_context *context, const scree_mesh *mesh, double precision,
                            scree_error *error)
{
    static const char stage[] = "Preparing";
    *source = (source_mesh){
        .context = context,
        .mesh = mesh,
        .name = mesh->name ? mesh->name : "mesh",
        .header.flags = (mesh->normals ? FILE_HAS_NORMALS : 0) | (mesh->colors ? FILE_HAS_COLORS : 0),
        .header.uv_sets = mesh_uv_set_count(mesh),
        .memory = arena_make(context),
    };
    TRY(check_mesh(source, precision, error));
    TRY(context_progress(context, stage, 0, error));
    TRY(source_choose_grid(source, precision, error));
    TRY(snap_and_weld(source, error));
    TRY(context_progress(context, stage, 0.25, error));
    TRY(source_find_closed_parts(source, error));
    TRY(context_progress(context, stage, 0.5, error));
    if (!mesh->normals) TRY(source_make_normals(source, error));
    return context_progress(context, stage, 1, error);
}

void source_release(source_mesh *source) { arena_release(&source->memory); }
