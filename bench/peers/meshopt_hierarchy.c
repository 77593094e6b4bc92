#include "meshopt_hierarchy.h"

#include <float.h>
#include <math.h>
#include <meshoptimizer.h>
#include <stdlib.h>
#include <string.h>

enum { CLUSTER_LIMIT = 128, CLUSTER_MINIMUM = CLUSTER_LIMIT / 3, GROUP_CLUSTERS = 16 };
#define NO_GROUP UINT32_MAX
#define SPLIT_FACTOR 2
#define NORMAL_WEIGHT 0.5F
#define STUCK_SHARE 0.85 /* A group that keeps more of its triangles gets no parent. */

static void make_normals(hierarchy *lod)
{
    const mesh *source = &lod->source;
    lod->normals = allocate(source->vertex_count, sizeof *lod->normals);
    for (size_t triangle = 0; triangle < source->triangle_count; triangle++) {
        const uint32_t *corners = source->indices + 3 * triangle;
        const float *a = source->positions[corners[0]], *b = source->positions[corners[1]],
                    *c = source->positions[corners[2]];
        for (int x = 0, y = 1, z = 2; x < 3; x++, y = z, z = (z + 1) % 3) {
            float area = (b[y] - a[y]) * (c[z] - a[z]) - (c[y] - a[y]) * (b[z] - a[z]);
            for (int i = 0; i < 3; i++)
                lod->normals[lod->position_of[corners[i]]][x] += area;
        }
    }
    for (size_t vertex = 0; vertex < source->vertex_count; vertex++) {
        const float *sum = lod->normals[lod->position_of[vertex]];
        float length = fmaxf(hypotf(hypotf(sum[0], sum[1]), sum[2]), FLT_MIN);
        for (int axis = 0; axis < 3; axis++)
            lod->normals[vertex][axis] = sum[axis] / length;
    }
}

static cluster *append_cluster(hierarchy *lod)
{
    if (lod->cluster_count == lod->cluster_capacity) {
        lod->cluster_capacity = 2 * lod->cluster_capacity + 256;
        cluster *grown = realloc(lod->clusters, lod->cluster_capacity * sizeof *grown);
        if (!grown) die("out of memory");
        lod->clusters = grown;
    }
    return &lod->clusters[lod->cluster_count++];
}

/* The new clusters take the bounds of the group that they stand for, or their own when that is NULL. */
static void add_clusters(hierarchy *lod, const uint32_t *indices, size_t count, float error,
                         const struct meshopt_Bounds *group_bounds)
{
    struct meshopt_Meshlet *meshlets =
        allocate(meshopt_buildMeshletsBound(count, CLUSTER_LIMIT, CLUSTER_MINIMUM), sizeof *meshlets);
    uint32_t *all_vertices = allocate(count, sizeof *all_vertices);
    uint8_t *all_corners = allocate(count, 1);
    size_t made =
        meshopt_buildMeshletsFlex(meshlets, all_vertices, all_corners, indices, count, POSITIONS_OF(&lod->source),
                                  CLUSTER_LIMIT, CLUSTER_MINIMUM, CLUSTER_LIMIT, 0, SPLIT_FACTOR);
    for (size_t i = 0; i < made; i++) {
        uint32_t *vertices = all_vertices + meshlets[i].vertex_offset, size = 3 * meshlets[i].triangle_count;
        uint8_t *corners = all_corners + meshlets[i].triangle_offset;
        meshopt_optimizeMeshlet(vertices, corners, size / 3, meshlets[i].vertex_count);
        uint32_t *own = allocate(size, sizeof *own);
        for (uint32_t corner = 0; corner < size; corner++)
            own[corner] = vertices[corners[corner]];
        struct meshopt_Bounds ball =
            group_bounds ? *group_bounds : meshopt_computeClusterBounds(own, size, POSITIONS_OF(&lod->source));
        *append_cluster(lod) = (cluster){
            own, size, NO_GROUP, error, INFINITY, {ball.center[0], ball.center[1], ball.center[2], ball.radius}};
    }
    free(meshlets);
    free(all_vertices);
    free(all_corners);
}

size_t hierarchy_group_end(const hierarchy *lod, size_t first)
{
    size_t end = first;
    while (end < lod->cluster_count && lod->clusters[end].group == lod->clusters[first].group)
        end++;
    return end;
}

uint32_t *hierarchy_indices(const hierarchy *lod, size_t first, size_t end, size_t *count)
{
    *count = 0;
    for (size_t i = first; i < end; i++)
        *count += lod->clusters[i].index_count;
    uint32_t *indices = allocate(*count, sizeof *indices);
    for (size_t i = first, at = 0; i < end; at += lod->clusters[i++].index_count)
        memcpy(indices + at, lod->clusters[i].indices, lod->clusters[i].index_count * sizeof *indices);
    return indices;
}

static int by_group(const void *left, const void *right)
{
    uint32_t a = ((const cluster *)left)->group, b = ((const cluster *)right)->group;
    return (a > b) - (a < b);
}

static void group_clusters(hierarchy *lod, size_t first)
{
    cluster *level = lod->clusters + first;
    size_t count = lod->cluster_count - first, index_count, groups = 1;
    uint32_t *indices = hierarchy_indices(lod, first, lod->cluster_count, &index_count);
    uint32_t *sizes = allocate(count, sizeof *sizes), *group_of = allocate(count, sizeof *group_of);
    for (size_t i = 0; i < index_count; i++)
        indices[i] = lod->position_of[indices[i]];
    for (size_t i = 0; i < count; i++)
        sizes[i] = level[i].index_count;
    if (count > GROUP_CLUSTERS)
        groups = meshopt_partitionClusters(group_of, indices, index_count, sizes, count, POSITIONS_OF(&lod->source),
                                           GROUP_CLUSTERS);
    for (size_t i = 0; i < count; i++)
        level[i].group = lod->group_count + group_of[i];
    lod->group_count += (uint32_t)groups;
    qsort(level, count, sizeof *level, by_group);
    free(indices);
    free(sizes);
    free(group_of);
}

/* Flags the vertices where groups without a parent meet, those stuck at earlier levels included. */
static uint8_t *find_borders(const hierarchy *lod)
{
    size_t vertex_count = lod->source.vertex_count;
    uint8_t *locked = allocate(vertex_count, 1);
    uint32_t *last_group = memset(allocate(vertex_count, sizeof *last_group), 0xFF, vertex_count * sizeof *last_group);
    for (size_t i = 0; i < lod->cluster_count; i++) {
        const cluster *part = &lod->clusters[i];
        if (part->parent_error < INFINITY) continue;
        for (uint32_t corner = 0; corner < part->index_count; corner++) {
            uint32_t position = lod->position_of[part->indices[corner]];
            locked[position] |= last_group[position] != NO_GROUP && last_group[position] != part->group;
            last_group[position] = part->group;
        }
    }
    for (size_t vertex = 0; vertex < vertex_count; vertex++)
        locked[vertex] = locked[lod->position_of[vertex]];
    free(last_group);
    return locked;
}

static void simplify_group(hierarchy *lod, size_t first, size_t end, const uint8_t *locked)
{
    static const float weights[] = {NORMAL_WEIGHT, NORMAL_WEIGHT, NORMAL_WEIGHT};
    size_t count;
    uint32_t *indices = hierarchy_indices(lod, first, end, &count);
    float error;
    size_t kept = meshopt_simplifyWithAttributes(
        indices, indices, count, POSITIONS_OF(&lod->source), lod->normals[0], sizeof *lod->normals, weights, 3, locked,
        3 * (count / 6), FLT_MAX, meshopt_SimplifySparse | meshopt_SimplifyErrorAbsolute | meshopt_SimplifyPermissive,
        &error);
    if (kept > 0 && (double)kept <= STUCK_SHARE * (double)count) {
        for (size_t i = first; i < end; i++)
            error = fmaxf(error, lod->clusters[i].error);
        for (size_t i = first; i < end; i++)
            lod->clusters[i].parent_error = error;
        const float *spheres = lod->clusters[first].sphere;
        struct meshopt_Bounds ball =
            meshopt_computeSphereBounds(spheres, end - first, sizeof(cluster), spheres + 3, sizeof(cluster));
        add_clusters(lod, indices, kept, error, &ball);
    }
    free(indices);
}

hierarchy hierarchy_build(mesh source)
{
    hierarchy lod = {.source = source, .position_of = allocate(source.vertex_count, sizeof *lod.position_of)};
    meshopt_generatePositionRemap(lod.position_of, POSITIONS_OF(&source));
    make_normals(&lod);
    add_clusters(&lod, source.indices, 3 * (size_t)source.triangle_count, 0, NULL);
    for (size_t first = 0; first < lod.cluster_count;) {
        size_t level_end = lod.cluster_count;
        group_clusters(&lod, first);
        if (level_end - first == 1) break;
        uint8_t *locked = find_borders(&lod);
        while (first < level_end) {
            size_t end = hierarchy_group_end(&lod, first);
            simplify_group(&lod, first, end, locked);
            first = end;
        }
        free(locked);
    }
    return lod;
}
