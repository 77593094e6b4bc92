/* Reads the source's triangles, a batch at a time, with each corner's values looked up. */
#ifndef SCREE_BUILD_CORNERS_H
#define SCREE_BUILD_CORNERS_H

#include "base/maths.h"
#include "base/memory.h"
#include "base/mesh_columns.h"

enum { CORNER_BATCH = 1 << 13 }; /* Triangles. */

typedef double dvec4 __attribute__((vector_size(32), aligned(16)));

typedef struct corner_values {
    const char *values;
    const uint32_t *indices; /* NULL when there is a value for each corner. */
    size_t item_bytes;
} corner_values;

typedef struct corner_batch {
    corner_values attributes[MESH_ATTRIBUTES];
    const uint16_t *materials;
} corner_batch;

/* Brings each attribute's values into memory, or where they do not fit, lays them out by corner. */
scree_status corners_prepare(mesh_columns *mesh, scree_error *error);

/* Of the first `attribute_count` attributes. What has to be read goes in `memory`. */
scree_status corners_read(const mesh_columns *mesh, size_t first, size_t count, int attribute_count, arena *memory,
                          corner_batch *out, scree_error *error);

static inline const void *corner_value(const corner_values *attribute, size_t corner)
{
    return attribute->values + (attribute->indices ? attribute->indices[corner] : corner) * attribute->item_bytes;
}

/* Whether the triangle counts as part of the source: it is finite, and has three different corners. */
static inline bool read_triangle(const corner_batch *batch, size_t triangle, dvec4 corners[3])
{
    const corner_values *positions = &batch->attributes[MESH_POSITIONS];
    for (size_t k = 0; k < 3; k++) {
        const float *floats = corner_value(positions, 3 * triangle + k);
        const double *doubles = corner_value(positions, 3 * triangle + k);
        corners[k] = positions->item_bytes == sizeof(float[3]) ? (dvec4){floats[0], floats[1], floats[2]}
                                                               : (dvec4){doubles[0], doubles[1], doubles[2]};
    }
    double shortest = INFINITY, sum = 0;
    for (int k = 0; k < 3; k++) {
        dvec4 edge = corners[k] - corners[(k + 1) % 3];
        double length = fabs(edge[0]) + fabs(edge[1]) + fabs(edge[2]);
        shortest = MIN(shortest, length), sum += length;
    }
    return shortest > 0 && sum < INFINITY;
}

#endif
