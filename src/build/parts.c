/* Finds the connected parts that are closed and face outward. Seen from outside, their back faces are hidden.
 *
 * A part is closed when each edge is walked as often one way as the other, and then a sum of hashes over its directed
 * edges cancels. It faces outward when its volume is positive. Both sums wrap around, so their order is free. */
#include "base/context.h"
#include "base/error.h"
#include "base/jobs.h"
#include "build/source.h"

/* Six times the volume of a cube this many units across still fits 63 bits. */
#define VOLUME_UNITS 0x1p20f

typedef struct part_sums {
    atomic_uint_least64_t edges, volume;
} part_sums;

typedef struct parts_job {
    source_mesh *source;
    atomic_uint *parents; /* A forest in which each part's root is its least vertex. */
    part_sums *sums;      /* By root. */
    atomic_bool *in_part; /* By welded vertex: a kept triangle has it. */
    float units_per_step;
    atomic_uint lost_triangles;
} parts_job;

static uint32_t find_root(atomic_uint *parents, uint32_t vertex)
{
    for (uint32_t parent; (parent = atomic_load_explicit(&parents[vertex], memory_order_relaxed)) != vertex;) {
        uint32_t above = atomic_load_explicit(&parents[parent], memory_order_relaxed);
        if (above != parent) atomic_store_explicit(&parents[vertex], above, memory_order_relaxed);
        vertex = above;
    }
    return vertex;
}

static void join(atomic_uint *parents, uint32_t a, uint32_t b)
{
    while ((a = find_root(parents, a)) != (b = find_root(parents, b))) {
        uint32_t greater = MAX(a, b);
        if (atomic_compare_exchange_strong(&parents[greater], &greater, MIN(a, b))) return;
    }
}

static void start_range(void *argument, size_t begin, size_t end, uint32_t worker)
{
    (void)worker;
    parts_job *job = argument;
    for (size_t v = begin; v < end; v++)
        atomic_init(&job->parents[v], (uint32_t)v);
    memset(job->in_part + begin, 0, (end - begin) * sizeof *job->in_part);
    memset(job->sums + begin, 0, (end - begin) * sizeof *job->sums);
}

static void join_range(void *argument, size_t begin, size_t end, uint32_t worker)
{
    (void)worker;
    parts_job *job = argument;
    for (size_t t = begin; t < end; t++) {
        uint32_t corners[3];
        if (!source_triangle(job->source, t, corners)) continue;
        join(job->parents, corners[0], corners[1]);
        join(job->parents, corners[0], corners[2]);
        for (int k = 0; k < 3; k++)
            atomic_store_explicit(&job->in_part[corners[k]], true, memory_order_relaxed);
    }
}

/* A triangle that snapping collapses mostly lies along its neighbours' edges. This finds those that do not. */
static bool is_lost(const parts_job *job, size_t triangle, const uint32_t corners[3])
{
    return source_has_triangle(job->source, triangle) &&
           !(job->in_part[corners[0]] && job->in_part[corners[1]] && job->in_part[corners[2]]);
}

static uint64_t sixfold_volume(const parts_job *job, const uint32_t corners[3])
{
    uint64_t p[3][3];
    for (int k = 0; k < 3; k++)
        for (int axis = 0; axis < 3; axis++)
            p[k][axis] = (uint64_t)(int64_t)(job->source->grid[corners[k]][axis] * job->units_per_step);
    return p[0][0] * (p[1][1] * p[2][2] - p[1][2] * p[2][1]) + p[0][1] * (p[1][2] * p[2][0] - p[1][0] * p[2][2]) +
           p[0][2] * (p[1][0] * p[2][1] - p[1][1] * p[2][0]);
}

static void sum_range(void *argument, size_t begin, size_t end, uint32_t worker)
{
    (void)worker;
    parts_job *job = argument;
    uint64_t edges = 0, volume = 0;
    uint32_t run_root = 0;
    for (size_t t = begin; t < end; t++) {
        uint32_t corners[3];
        if (!source_triangle(job->source, t, corners)) {
            if (is_lost(job, t, corners)) job->lost_triangles++;
            continue;
        }
        uint32_t root = find_root(job->parents, corners[0]);
        if (root != run_root) {
            job->sums[run_root].edges += edges;
            job->sums[run_root].volume += volume;
            edges = volume = 0;
            run_root = root;
        }
        for (int k = 0; k < 3; k++) {
            uint64_t from = corners[k], to = corners[(k + 1) % 3], hash = hash_u64(MIN(from, to) << 32 | MAX(from, to));
            edges += from < to ? hash : 0 - hash;
        }
        volume += sixfold_volume(job, corners);
    }
    job->sums[run_root].edges += edges;
    job->sums[run_root].volume += volume;
}

static void mark_range(void *argument, size_t begin, size_t end, uint32_t worker)
{
    (void)worker;
    parts_job *job = argument;
    for (size_t v = begin; v < end; v++) {
        const part_sums *sums = &job->sums[find_root(job->parents, (uint32_t)v)];
        job->source->one_sided[v] = sums->edges == 0 && (int64_t)sums->volume > 0;
    }
}

scree_status source_find_closed_parts(source_mesh *source, scree_error *error)
{
    const scree_mesh *mesh = source->mesh;
    float extent = vec_largest3(vec_load3(source->header.high) - vec_load3(source->header.low));
    arena memory = arena_make(source->context);
    parts_job job = {source,
                     arena_array(&memory, atomic_uint, mesh->vertex_count),
                     arena_array(&memory, part_sums, mesh->vertex_count),
                     arena_array(&memory, atomic_bool, mesh->vertex_count),
                     fminf(1, VOLUME_UNITS / extent),
                     0};
    source->one_sided = arena_array(&source->memory, bool, mesh->vertex_count);
    bool failed = memory.failed || source->memory.failed;
    if (!failed) {
        jobs_for(source->context, mesh->vertex_count, SOURCE_GRAIN, start_range, &job);
        jobs_for(source->context, mesh->triangle_count, SOURCE_GRAIN, join_range, &job);
        jobs_for(source->context, mesh->triangle_count, SOURCE_GRAIN, sum_range, &job);
        jobs_for(source->context, mesh->vertex_count, SOURCE_GRAIN, mark_range, &job);
    }
    arena_release(&memory);
    if (job.lost_triangles)
        context_log(source->context,
                    "%s: %u triangles are thinner than the grid's step of %g and vanish, which the stated error does "
                    "not count; a finer precision would keep them",
                    source->name, (unsigned)job.lost_triangles, source->header.step);
    return failed ? fail_memory(error) : SCREE_OK;
}
