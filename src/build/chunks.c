/* Cuts the source into chunks by a k-d tree over a sample of its triangles, and each chunk into clusters. */
#include "base/context.h"
#include "base/error.h"
#include "base/jobs.h"
#include "base/spatial.h"
#include "build/split.h"
#include "build/stages.h"

enum { CHUNK_TRIANGLES = 8192, SAMPLES_PER_CHUNK = 64, MAX_BLOCKS = 256 };
#define NO_CHUNK UINT32_MAX

typedef struct cutting_plane {
    float at;
    int axis;
} cutting_plane;

typedef struct chunking {
    hierarchy *tree;
    const source_mesh *source;
    size_t chunk_count;    /* A power of two. */
    cutting_plane *planes; /* A heap: the root is 1. */
    spatial_item *samples;
    size_t round_nodes; /* The planes at the depth being chosen. */
    size_t block_triangles;
    uint32_t *chunk_of; /* By triangle. */
    uint32_t *places;   /* By block and chunk: first a count, then where the next triangle goes. */
    uint32_t *chunk_starts, *order;
    cluster_list *results; /* By chunk. */
} chunking;

static bool triangle_key(const source_mesh *source, size_t triangle, vec4 *key)
{
    uint32_t corners[3];
    if (!source_triangle(source, triangle, corners)) return false;
    *key =
        source_position(source, corners[0]) + source_position(source, corners[1]) + source_position(source, corners[2]);
    return true;
}

static void sample_range(void *argument, size_t begin, size_t end, uint32_t worker)
{
    (void)worker;
    chunking *job = argument;
    size_t triangles = job->source->mesh->triangle_count, samples = job->chunk_count * SAMPLES_PER_CHUNK;
    for (size_t i = begin; i < end; i++) {
        vec4 key = {0};
        triangle_key(job->source, (i * triangles + hash_u64(i) % triangles) / samples, &key);
        job->samples[i] = (spatial_item){{key[0], key[1], key[2]}, 0};
    }
}

static void choose_planes(void *argument, size_t begin, size_t end, uint32_t worker)
{
    (void)worker;
    chunking *job = argument;
    size_t count = job->chunk_count / job->round_nodes * SAMPLES_PER_CHUNK;
    for (size_t node = begin; node < end; node++) {
        spatial_item *items = job->samples + node * count;
        int axis = spatial_split(items, count, count / 2);
        job->planes[job->round_nodes + node] = (cutting_plane){items[count / 2].at[axis], axis};
    }
}

static void classify_block(void *argument, size_t begin, size_t end, uint32_t worker)
{
    (void)worker;
    chunking *job = argument;
    uint32_t *counts = job->places + begin / job->block_triangles * job->chunk_count;
    for (size_t t = begin; t < end; t++) {
        vec4 key;
        job->chunk_of[t] = NO_CHUNK;
        if (!triangle_key(job->source, t, &key)) continue;
        size_t node = 1;
        while (node < job->chunk_count)
            node = 2 * node + (key[job->planes[node].axis] >= job->planes[node].at);
        counts[job->chunk_of[t] = (uint32_t)(node - job->chunk_count)]++;
    }
}

static void place_block(void *argument, size_t begin, size_t end, uint32_t worker)
{
    (void)worker;
    chunking *job = argument;
    uint32_t *places = job->places + begin / job->block_triangles * job->chunk_count;
    for (size_t t = begin; t < end; t++)
        if (job->chunk_of[t] != NO_CHUNK) job->order[places[job->chunk_of[t]]++] = (uint32_t)t;
}

static void sort_into_chunks(chunking *job, size_t block_count)
{
    const scree_context *context = job->tree->context;
    size_t triangles = job->source->mesh->triangle_count;
    jobs_for(context, job->chunk_count * SAMPLES_PER_CHUNK, 1024, sample_range, job);
    for (job->round_nodes = 1; job->round_nodes < job->chunk_count; job->round_nodes *= 2)
        jobs_for(context, job->round_nodes, 1, choose_planes, job);
    jobs_for(context, triangles, job->block_triangles, classify_block, job);
    uint32_t next = 0;
    for (size_t chunk = 0; chunk < job->chunk_count; chunk++) {
        job->chunk_starts[chunk] = next;
        for (size_t block = 0; block < block_count; block++) {
            uint32_t *place = &job->places[block * job->chunk_count + chunk], count = *place;
            *place = next;
            next += count;
        }
    }
    job->chunk_starts[job->chunk_count] = next;
    jobs_for(context, triangles, job->block_triangles, place_block, job);
}

static void corner_attributes(const source_mesh *source, size_t triangle, int corner, int32_t *attributes)
{
    const scree_mesh *mesh = source->mesh;
    size_t vertex = mesh->indices[3 * triangle + corner];
    if (mesh->normals) {
        vec4 normal = vec_load3(mesh->normals + 3 * vertex);
        float size = vec_dot(normal, normal);
        if (!(size > 0 && size < INFINITY)) {
            /* Exporters write zero or NaN where they had no normal; the face's stands in. */
            const uint32_t *index = mesh->indices + 3 * triangle;
            vec4 first = source_position(source, index[0]);
            normal = vec_cross(source_position(source, index[1]) - first, source_position(source, index[2]) - first);
        }
        *attributes++ = normal_pack(normal);
    } else {
        *attributes++ = source->normals[3 * triangle + corner];
    }
    if (mesh->colors) memcpy(attributes++, mesh->colors + 4 * vertex, sizeof *attributes);
    for (uint32_t i = 0; i < 2 * source->header.uv_sets; i++) {
        float value = mesh->uvs[i / 2][2 * vertex + i % 2];
        *attributes++ = bits_of_float(isfinite(value) ? value : 0);
    }
}

static scree_status cluster_chunk(void *argument, size_t chunk, uint32_t worker, scree_error *error)
{
    chunking *job = argument;
    const source_mesh *source = job->source;
    const uint16_t *materials = source->mesh->triangle_materials;
    size_t count = job->chunk_starts[chunk + 1] - job->chunk_starts[chunk];
    arena *memory = &job->tree->scratch[worker];
    arena_reset(memory);
    patch piece;
    if (!patch_begin(&piece, memory, header_layout(&source->header), 3 * count, 3 * count, count))
        return fail_memory(error);
    for (size_t i = 0; i < count; i++) {
        uint32_t t = job->order[job->chunk_starts[chunk] + i], corners[3];
        source_triangle(source, t, corners);
        patch_triangle *triangle = &piece.triangles[piece.triangle_count++];
        *triangle =
            (patch_triangle){.material = materials ? materials[t] : 0, .one_sided = source->one_sided[corners[0]]};
        for (int k = 0; k < 3; k++) {
            int32_t attributes[MAX_ATTRIBUTE_WORDS];
            corner_attributes(source, t, k, attributes);
            triangle->vertices[k] = patch_vertex(&piece, corners[k], source_position(source, corners[k]));
            triangle->wedges[k] = patch_wedge(&piece, triangle->vertices[k], attributes);
        }
    }
    return patch_split(&piece, &job->results[chunk]) ? SCREE_OK : fail_memory(error);
}

static scree_status cluster_chunks(chunking *job, scree_error *error)
{
    hierarchy *tree = job->tree;
    scree_status status =
        jobs_try(tree->context, job->chunk_count, cluster_chunk, job, &(progress_span){"Clustering", 0, 1}, error);
    for (size_t chunk = 0; chunk < job->chunk_count; chunk++) {
        if (status == SCREE_OK && !clusters_move(tree->context, &tree->clusters, &job->results[chunk]))
            status = fail_memory(error);
        clusters_release(tree->context, &job->results[chunk]);
    }
    tree->source_cluster_count = (uint32_t)tree->clusters.count;
    if (status != SCREE_OK || tree->clusters.count) return status;
    return fail(error, SCREE_ERROR_ARGUMENT, "%s: no triangle is left on a grid of step %g; choose a finer precision",
                job->source->name, tree->header.step);
}

scree_status cluster_source(hierarchy *tree, const source_mesh *source, scree_error *error)
{
    size_t triangles = source->mesh->triangle_count;
    size_t chunk_count = power_of_two_at_least(DIVIDE_UP(triangles, CHUNK_TRIANGLES));
    size_t block_triangles = MAX(SOURCE_GRAIN, DIVIDE_UP(triangles, MAX_BLOCKS)),
           block_count = DIVIDE_UP(triangles, block_triangles);
    arena memory = arena_make(tree->context);
    chunking job = {
        .tree = tree,
        .source = source,
        .chunk_count = chunk_count,
        .planes = arena_array(&memory, cutting_plane, chunk_count),
        .samples = arena_array(&memory, spatial_item, chunk_count * SAMPLES_PER_CHUNK),
        .block_triangles = block_triangles,
        .places = arena_zeroed(&memory, uint32_t, block_count * chunk_count),
        .chunk_starts = arena_array(&memory, uint32_t, chunk_count + 1),
        .results = arena_zeroed(&memory, cluster_list, chunk_count),
        .chunk_of = memory_take(tree->context, triangles, sizeof(uint32_t)),
        .order = arena_array(&memory, uint32_t, triangles),
    };
    bool fits = !memory.failed && job.chunk_of;
    if (fits) sort_into_chunks(&job, block_count);
    memory_release(tree->context, job.chunk_of);
    scree_status status = fits ? cluster_chunks(&job, error) : fail_memory(error);
    arena_release(&memory);
    return status;
}
