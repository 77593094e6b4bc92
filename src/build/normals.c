/* Makes normals for a mesh that has none. The faces around a vertex are gathered into sectors of like direction, and
 * each corner takes its sector's area-weighted mean, so creases stay sharp. */
#include "base/error.h"
#include "base/jobs.h"
#include "base/owned_mesh.h"
#include "build/source.h"

#include <stdlib.h>

#define CREASE_COSINE 0.72f /* 44 degrees: a 45-degree chamfer is a crease. */
#define SLIVER_STEPS 8.0f   /* The direction of a face narrower than this is noise, and makes no crease. */
#define NO_CORNER UINT32_MAX

enum { MAX_SECTORS = 32 };

typedef struct normals_job {
    source_mesh *source;
    atomic_uint
        *first_corner; /* By welded vertex. Each corner's place in `normals` links to the next until it is set. */
} normals_job;

typedef struct fan_face {
    vec4 normal; /* Twice the area long. */
    uint32_t corner;
    int sector;
} fan_face;

static void clear_range(void *argument, size_t begin, size_t end, uint32_t worker)
{
    (void)worker;
    memset(((normals_job *)argument)->first_corner + begin, 0xff, (end - begin) * sizeof(atomic_uint));
}

static void link_range(void *argument, size_t begin, size_t end, uint32_t worker)
{
    (void)worker;
    normals_job *job = argument;
    for (size_t t = begin; t < end; t++) {
        uint32_t corners[3];
        if (!source_triangle(job->source, t, corners)) continue;
        for (size_t k = 0; k < 3; k++)
            job->source->normals[3 * t + k] = (int32_t)atomic_exchange_explicit(
                &job->first_corner[corners[k]], (uint32_t)(3 * t + k), memory_order_relaxed);
    }
}

/* From the unsnapped positions, in steps. */
static vec4 edge_vector(const source_mesh *source, uint32_t from, uint32_t to, float per_step)
{
    const scree_mesh *mesh = source->mesh;
    if (mesh->positions)
        return (vec_load3(mesh->positions + 3 * (size_t)to) - vec_load3(mesh->positions + 3 * (size_t)from)) * per_step;
    vec4 edge = {0};
    for (int axis = 0; axis < 3; axis++)
        edge[axis] = (float)(mesh_coordinate(mesh, to, axis) - mesh_coordinate(mesh, from, axis));
    return edge * per_step;
}

static int compare_corners(const void *a, const void *b)
{
    uint32_t left = ((const fan_face *)a)->corner, right = ((const fan_face *)b)->corner;
    return (left < right) - (left > right);
}

/* Threads link corners in any order, and the sums must not depend on it. One thread links them already sorted. */
static void sort_fan(fan_face *faces, size_t count)
{
    for (size_t i = 1; i < count; i++)
        if (faces[i].corner > faces[i - 1].corner) {
            qsort(faces, count, sizeof *faces, compare_corners);
            return;
        }
}

static int closest_sector(const vec4 *sums, int sector_count, vec4 normal, float least_cosine)
{
    int best = -1;
    float best_score = least_cosine * fabsf(least_cosine) * vec_dot(normal, normal);
    for (int sector = 0; sector < sector_count; sector++) {
        float along = vec_dot(sums[sector], normal);
        float score = along * (fabsf(along) / vec_dot(sums[sector], sums[sector]));
        if (score >= best_score) best = sector, best_score = score;
    }
    return best;
}

static void shade_fan(source_mesh *source, fan_face *faces, size_t count)
{
    float per_step = (float)(1 / source->header.step);
    vec4 sums[MAX_SECTORS], slivers = {0};
    int sector_count = 0;
    for (fan_face *face = faces; face < faces + count; face++) {
        const uint32_t *index = source->mesh->indices + face->corner / 3 * (size_t)3;
        vec4 u = edge_vector(source, index[0], index[1], per_step),
             v = edge_vector(source, index[0], index[2], per_step);
        face->normal = vec_cross(u, v) * 0x1p-16f;
        face->sector = -1;
        float longest_squared = MAX(vec_dot(u, u), vec_dot(v, v)) * 0x1p-32f;
        if (vec_dot(face->normal, face->normal) <= SLIVER_STEPS * SLIVER_STEPS * longest_squared) {
            slivers += face->normal;
            continue;
        }
        face->sector =
            closest_sector(sums, sector_count, face->normal, sector_count < MAX_SECTORS ? CREASE_COSINE : -2);
        if (face->sector < 0) sums[face->sector = sector_count++] = (vec4){0};
        sums[face->sector] += face->normal;
    }
    if (sector_count == 0) sums[sector_count++] = slivers;

    int32_t packed[MAX_SECTORS];
    for (int sector = 0; sector < sector_count; sector++)
        packed[sector] = normal_pack(sums[sector]);
    for (fan_face *face = faces; face < faces + count; face++) {
        if (face->sector < 0 && sector_count > 1) face->sector = closest_sector(sums, sector_count, face->normal, -2);
        source->normals[face->corner] = packed[MAX(face->sector, 0)];
    }
}

static scree_status shade_range(void *argument, size_t index, uint32_t worker, scree_error *error)
{
    (void)worker;
    normals_job *job = argument;
    source_mesh *source = job->source;
    LIST(fan_face) fan = {0};
    bool fits = true;
    for (size_t v = index * SOURCE_GRAIN; v < MIN((index + 1) * SOURCE_GRAIN, source->mesh->vertex_count) && fits;
         v++) {
        fan.count = 0;
        for (uint32_t corner = job->first_corner[v]; corner != NO_CORNER && fits;
             corner = (uint32_t)source->normals[corner])
            fits = list_push(source->context, &fan, (fan_face){.corner = corner});
        if (!fits || fan.count == 0) continue;
        sort_fan(fan.at, fan.count);
        shade_fan(source, fan.at, fan.count);
    }
    list_release(source->context, &fan);
    return fits ? SCREE_OK : fail_memory(error);
}

scree_status source_make_normals(source_mesh *source, scree_error *error)
{
    const scree_mesh *mesh = source->mesh;
    source->normals = arena_array(&source->memory, int32_t, 3 * (size_t)mesh->triangle_count);
    if (!source->normals) return fail_memory(error);
    normals_job job = {source, memory_take(source->context, mesh->vertex_count, sizeof *job.first_corner)};
    if (!job.first_corner) return fail_memory(error);
    jobs_for(source->context, mesh->vertex_count, SOURCE_GRAIN, clear_range, &job);
    jobs_for(source->context, mesh->triangle_count, SOURCE_GRAIN, link_range, &job);
    scree_status status =
        jobs_try(source->context, DIVIDE_UP((size_t)mesh->vertex_count, SOURCE_GRAIN), shade_range, &job, NULL, error);
    memory_release(source->context, job.first_corner);
    return status;
}
