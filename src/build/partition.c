/* Divides a patch's triangles into clusters by halving along the longest axis. */
#include "base/spatial.h"
#include "build/split.h"

typedef struct partitioner {
    const indexed_mesh *mesh;
    partition *out;
    page_cluster *clusters;
    uint32_t *order;
    uint32_t capacity;      /* Triangles that a cluster is expected to hold. */
    uint32_t *marks, stamp; /* By vertex: the last attempt at a cluster that had it. */
} partitioner;

static bool add_cluster(partitioner *job, const spatial_item *items, uint32_t count)
{
    uint32_t stamp = ++job->stamp, vertex_count = 0, *marks = job->marks,
             *order = job->order + job->out->triangle_count;
    bool one_sided = true, *shared = job->out->shared;
    for (uint32_t t = 0; t < count; t++) {
        const indexed_triangle *triangle = &job->mesh->triangles[order[t] = items[t].index];
        one_sided &= triangle->one_sided;
        for (int k = 0; k < 3; k++) {
            uint32_t vertex = triangle->vertices[k], mark = marks[vertex];
            vertex_count += mark != stamp;
            shared[vertex] |= (mark != stamp) & (mark > 1);
            marks[vertex] = stamp;
        }
    }
    if (vertex_count > CLUSTER_MAX_VERTICES) return false;
    job->clusters[job->out->content.cluster_count++] = (page_cluster){count, 0, one_sided};
    job->out->triangle_count += count;
    return true;
}

static void bisect(partitioner *job, spatial_item *items, uint32_t count)
{
    uint32_t left = DIVIDE_UP(count, job->capacity) / 2 * job->capacity;
    if (count <= job->capacity) {
        spatial_order(items, count, PACKET);
        if (add_cluster(job, items, count)) return;
        left = count / 2;
    }
    spatial_split(items, count, left);
    bisect(job, items, left);
    bisect(job, items + left, count - left);
}

bool patch_partition(const patch *piece, partition *out)
{
    const indexed_mesh *mesh = &piece->mesh;
    spatial_item *items = arena_array(piece->memory, spatial_item, mesh->triangle_count);
    partitioner job = {mesh,
                       out,
                       arena_array(piece->memory, page_cluster, mesh->triangle_count / 8 + 1),
                       arena_array(piece->memory, uint32_t, mesh->triangle_count),
                       .marks = arena_zeroed(piece->memory, uint32_t, mesh->vertex_count),
                       .stamp = 1};
    *out = (partition){{mesh, job.order, job.clusters, 0}, 0, arena_zeroed(piece->memory, bool, mesh->vertex_count)};
    if (piece->memory->failed) return false;

    uint32_t count = 0, vertices = 0;
    for (uint32_t t = 0; t < mesh->triangle_count; t++) {
        const indexed_triangle *triangle = &mesh->triangles[t];
        if (triangle->removed) continue;
        ivec4 item = (ivec4)triangle_centre(mesh, triangle) | (ivec4){0, 0, 0, (int32_t)t};
        memcpy(&items[count++], &item, sizeof item);
        for (int k = 0; k < 3; k++)
            job.marks[triangle->vertices[k]] = 1;
    }
    for (uint32_t v = 0; v < mesh->vertex_count; v++)
        vertices += job.marks[v];
    /* Loose leaves run out of vertices first. An eighth is left for those that a split doubles. */
    uint64_t vertex_bound =
        vertices <= CLUSTER_MAX_VERTICES ? count : (uint64_t)count * (CLUSTER_MAX_VERTICES * 7 / 8) / vertices;
    job.capacity = (uint32_t)MIN(vertex_bound, CLUSTER_MAX_TRIANGLES);
    if (count) bisect(&job, items, count);
    return true;
}
