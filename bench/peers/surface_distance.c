/* The greatest distance from a point of either mesh to the other mesh, sampled at every vertex and across every
 * triangle. Sampling can only underestimate it.
 *
 * surface_distance MESH MESH
 *
 * Prints JSON. */
#include "embree_scene.h"

#include <math.h>
#include <stdio.h>

enum { BATCHES = 1024, INTERIOR_SAMPLES = 400000 };

typedef struct search {
    const mesh *from, *to;
    RTCScene scene; /* Of `to`. */
    float farthest[BATCHES];
} search;

static vec corner(const mesh *source, size_t triangle, int which)
{
    return vec_load(source->positions[source->indices[3 * triangle + which % 3]]);
}

static float triangle_distance(const mesh *source, size_t triangle, vec point)
{
    vec first = corner(source, triangle, 0);
    vec normal = vec_cross(corner(source, triangle, 1) - first, corner(source, triangle, 2) - first);
    bool over_face = true;
    float to_edge_squared = INFINITY;
    for (int i = 0; i < 3; i++) {
        vec start = corner(source, triangle, i), edge = corner(source, triangle, i + 1) - start, offset = point - start;
        over_face &= vec_dot(vec_cross(edge, offset), normal) > 0;
        offset -= edge * fminf(fmaxf(vec_dot(offset, edge) / vec_dot(edge, edge), 0), 1);
        to_edge_squared = fminf(to_edge_squared, vec_dot(offset, offset));
    }
    float to_plane = fabsf(vec_dot(point - first, normal)) / sqrtf(vec_dot(normal, normal));
    return fminf(over_face ? to_plane : INFINITY, sqrtf(to_edge_squared));
}

static bool shrink_query(struct RTCPointQueryFunctionArguments *visit)
{
    struct RTCPointQuery *query = visit->query;
    float distance = triangle_distance(visit->userPtr, visit->primID, (vec){query->x, query->y, query->z});
    if (distance >= query->radius) return false;
    query->radius = distance;
    return true;
}

static float distance_to(const search *job, vec point)
{
    struct RTCPointQuery query = {.x = point[0], .y = point[1], .z = point[2], .radius = INFINITY};
    struct RTCPointQueryContext context;
    rtcInitPointQueryContext(&context);
    rtcPointQuery(job->scene, &query, &context, shrink_query, (void *)job->to);
    return query.radius;
}

/* Roberts' R2 sequence, folded into the triangle. */
static vec interior_point(const mesh *source, size_t triangle, size_t number)
{
    float u = (float)fmod(1.0 / 3 + 0.7548776662 * (double)number, 1);
    float v = (float)fmod(1.0 / 3 + 0.5698402910 * (double)number, 1);
    bool folded = u + v > 1;
    vec first = corner(source, triangle, 0);
    return first + (corner(source, triangle, 1) - first) * (folded ? 1 - u : u) +
           (corner(source, triangle, 2) - first) * (folded ? 1 - v : v);
}

static void measure_batch(void *argument, size_t batch)
{
    search *job = argument;
    size_t vertices = job->from->vertex_count, triangles = job->from->triangle_count;
    float farthest = 0;
    for (size_t i = vertices * batch / BATCHES; i < vertices * (batch + 1) / BATCHES; i++)
        farthest = fmaxf(farthest, distance_to(job, vec_load(job->from->positions[i])));
    for (size_t i = triangles * batch / BATCHES; i < triangles * (batch + 1) / BATCHES; i++)
        for (size_t number = 0; number * triangles < INTERIOR_SAMPLES; number++)
            farthest = fmaxf(farthest, distance_to(job, interior_point(job->from, i, number)));
    job->farthest[batch] = farthest;
}

int main(int argc, char **argv)
{
    if (argc != 3) die("usage: surface_distance MESH MESH");
    mesh meshes[2] = {mesh_read(argv[1]), mesh_read(argv[2])};
    RTCDevice device = embree_device();
    float farthest = 0;
    for (int side = 0; side < 2; side++) {
        search job = {.from = &meshes[side], .to = &meshes[1 - side]};
        job.scene = embree_mesh(device, job.to, RTC_BUILD_QUALITY_MEDIUM);
        parallel_for(BATCHES, measure_batch, &job);
        for (int batch = 0; batch < BATCHES; batch++)
            farthest = fmaxf(farthest, job.farthest[batch]);
        rtcReleaseScene(job.scene);
    }
    printf("{\"distance\": %.9g}\n", farthest);
    return 0;
}
