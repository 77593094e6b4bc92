/* Builds meshoptimizer's cluster hierarchy, and prints JSON.
 *
 * meshopt_lod time MESH
 * meshopt_lod size MESH                   also compresses every level
 * meshopt_lod cut MESH [ERROR OUT]...     also writes the cut for each error */
#include "meshopt_hierarchy.h"

#include <float.h>
#include <math.h>
#include <meshoptimizer.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <zstd.h>

enum { PAGE_BYTES = 128 << 10, ZSTD_LEVEL = 19, VERTEX_CODEC_LEVEL = 3, VERTEX_CODEC_VERSION = 1 };

typedef struct packed_vertex {
    uint16_t position[3];
    int8_t normal[2]; /* Octahedral. */
} packed_vertex;

static packed_vertex *pack_vertices(const hierarchy *lod)
{
    const mesh *source = &lod->source;
    float low[3] = {INFINITY, INFINITY, INFINITY}, high[3] = {-INFINITY, -INFINITY, -INFINITY}, extent = FLT_MIN;
    for (size_t vertex = 0; vertex < source->vertex_count; vertex++)
        for (int axis = 0; axis < 3; axis++) {
            low[axis] = fminf(low[axis], source->positions[vertex][axis]);
            high[axis] = fmaxf(high[axis], source->positions[vertex][axis]);
            extent = fmaxf(extent, high[axis] - low[axis]);
        }
    packed_vertex *packed = allocate(source->vertex_count, sizeof *packed);
    for (size_t vertex = 0; vertex < source->vertex_count; vertex++) {
        float normal[4] = {0};
        for (int axis = 0; axis < 3; axis++) {
            float share = (source->positions[vertex][axis] - low[axis]) / extent;
            packed[vertex].position[axis] = (uint16_t)lroundf(share * UINT16_MAX);
            normal[axis] = lod->normals[vertex][axis];
        }
        int8_t filtered[4];
        meshopt_encodeFilterOct(filtered, 1, sizeof filtered, 8, normal);
        memcpy(packed[vertex].normal, filtered, sizeof packed[vertex].normal);
    }
    return packed;
}

/* A group is a byte for each cluster's size, an index stream and a vertex stream. Returns its length. */
static size_t encode_group(const hierarchy *lod, size_t first, size_t end, const packed_vertex *packed,
                           uint32_t *local_numbers, uint8_t *out)
{
    size_t count, length = 0;
    uint32_t *indices = hierarchy_indices(lod, first, end, &count), *local = allocate(count, sizeof *local), used = 0;
    packed_vertex *vertices = allocate(count, sizeof *vertices);
    for (size_t i = 0; i < count; i++) {
        uint32_t *number = &local_numbers[indices[i]]; /* From 1; 0 is not yet seen. */
        if (*number == 0) {
            vertices[used] = packed[indices[i]];
            *number = ++used;
        }
        local[i] = *number - 1;
    }
    for (size_t i = 0; i < count; i++)
        local_numbers[indices[i]] = 0;

    for (size_t i = first; i < end; i++)
        out[length++] = (uint8_t)(lod->clusters[i].index_count / 3);
    size_t index_bytes = meshopt_encodeIndexBuffer(out + length, PAGE_BYTES - length, local, count);
    length += index_bytes;
    size_t vertex_bytes = meshopt_encodeVertexBufferLevel(out + length, PAGE_BYTES - length, vertices, used,
                                                          sizeof *vertices, VERTEX_CODEC_LEVEL, VERTEX_CODEC_VERSION);
    if (!index_bytes || !vertex_bytes) die("a group is larger than a page");
    free(indices);
    free(local);
    free(vertices);
    return length + vertex_bytes;
}

/* Whole groups fill a page, and each page is compressed alone so that it could be streamed. */
static size_t compressed_bytes(const hierarchy *lod)
{
    static uint8_t page[2 * PAGE_BYTES], compressed[ZSTD_COMPRESSBOUND(2 * PAGE_BYTES)];
    packed_vertex *packed = pack_vertices(lod);
    uint32_t *local_numbers = allocate(lod->source.vertex_count, sizeof *local_numbers);
    size_t total = 0, filled = 0;
    for (size_t first = 0, end; first < lod->cluster_count; first = end) {
        end = hierarchy_group_end(lod, first);
        filled += encode_group(lod, first, end, packed, local_numbers, page + filled);
        if (filled < PAGE_BYTES && end < lod->cluster_count) continue;
        size_t length = ZSTD_compress(compressed, sizeof compressed, page, filled, ZSTD_LEVEL);
        if (ZSTD_isError(length)) die("zstd: %s", ZSTD_getErrorName(length));
        total += length;
        filled = 0;
    }
    free(packed);
    free(local_numbers);
    return total;
}

static void write_cut(const hierarchy *lod, float error, const char *path)
{
    const mesh *source = &lod->source;
    mesh cut = {.positions = allocate(source->vertex_count, sizeof *cut.positions),
                .indices = allocate(source->triangle_count, 3 * sizeof *cut.indices)};
    size_t count = 0;
    for (size_t i = 0; i < lod->cluster_count; i++) {
        const cluster *part = &lod->clusters[i];
        if (part->error > error || part->parent_error <= error) continue;
        memcpy(cut.indices + count, part->indices, part->index_count * sizeof *cut.indices);
        count += part->index_count;
    }
    cut.triangle_count = (uint32_t)(count / 3);
    cut.vertex_count = (uint32_t)meshopt_optimizeVertexFetch(cut.positions, cut.indices, count, POSITIONS_OF(source));
    mesh_write(path, &cut);
    free(cut.positions);
    free(cut.indices);
}

int main(int argc, char **argv)
{
    if (argc < 3 || argc % 2 == 0) die("usage: meshopt_lod time|size|cut MESH [ERROR OUT]...");
    mesh source = mesh_read(argv[2]);
    double start = seconds_now();
    hierarchy lod = hierarchy_build(source);
    printf("{\"seconds\": %g", seconds_now() - start);
    if (strcmp(argv[1], "size") == 0) printf(", \"bytes\": %zu", compressed_bytes(&lod));
    for (int i = 3; i < argc; i += 2)
        write_cut(&lod, strtof(argv[i], NULL), argv[i + 1]);
    puts("}");
    return 0;
}
