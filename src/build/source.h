/* The caller's mesh, checked, snapped to a grid and connected by position. */
#ifndef SCREE_BUILD_SOURCE_H
#define SCREE_BUILD_SOURCE_H

#include "base/memory.h"
#include "format/records.h"

enum { SOURCE_GRAIN = 1 << 14 }; /* Triangles or vertices in one job. */
#define NO_VERTEX UINT32_MAX

typedef struct source_mesh {
    const scree_context *context;
    const scree_mesh *mesh;
    const char *name;
    file_header header; /* With what is known of the source and its grid. */
    float (*grid)[3];   /* Each vertex in whole steps. */
    uint32_t *welded;   /* The first vertex at the same grid point, or NO_VERTEX for one that has none. */
    bool *one_sided;    /* By welded vertex: it belongs to a closed part that faces outward. */
    int32_t *normals;   /* Packed, for each corner, when the mesh has none of its own. */
    arena memory;
} source_mesh;

/* Call source_release afterward, whether or not this succeeds. */
scree_status source_prepare(source_mesh *source, const scree_context *context, const scree_mesh *mesh, double precision,
                            scree_error *error);
void source_release(source_mesh *source);

/* The steps of source_prepare that have their own files. */
scree_status source_choose_grid(source_mesh *source, double precision, scree_error *error);
scree_status source_find_closed_parts(source_mesh *source, scree_error *error);
scree_status source_make_normals(source_mesh *source, scree_error *error);

/* Whether the triangle counts as part of the source, though snapping may yet collapse it. */
bool source_has_triangle(const source_mesh *source, size_t triangle);

/* Gives the welded corners, and whether the triangle is kept. */
static inline bool source_triangle(const source_mesh *source, size_t triangle, uint32_t corners[3])
{
    const uint32_t *indices = source->mesh->indices + 3 * triangle;
    uint32_t a = source->welded[indices[0]], b = source->welded[indices[1]], c = source->welded[indices[2]];
    corners[0] = a, corners[1] = b, corners[2] = c;
    return a != b && b != c && c != a && MAX(a, MAX(b, c)) != NO_VERTEX;
}

static inline vec4 source_position(const source_mesh *source, uint32_t vertex)
{
    return vec_load3(source->grid[vertex]);
}

#endif
