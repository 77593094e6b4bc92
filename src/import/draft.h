/* A mesh while it is being read: polygons are still fans. */
#ifndef SCREE_IMPORT_DRAFT_H
#define SCREE_IMPORT_DRAFT_H

#include "base/column_stream.h"
#include "base/mesh_columns.h"

/* Consecutive polygons of one size, each stored as the triangles (0, i, i + 1). */
typedef struct fan_run {
    uint32_t first_triangle, polygon_count, corner_count;
} fan_run;

/* A reader writes `indices`, and leaves everything else in `mesh`. */
typedef struct mesh_draft {
    mesh_columns mesh;
    column_writer indices;
    column_writer fans; /* Of fan_run, in order. Triangles need none. */
} mesh_draft;

/* Which corner of a polygon one slot of its fan holds. */
static inline size_t fan_corner(size_t slot) { return slot % 3 ? slot / 3 + slot % 3 : 0; }

mesh_draft draft_make(const scree_context *context, const char *name);
void draft_release(mesh_draft *draft);

/* A polygon is held whole while it is cut, so the context's memory limits its size. */
size_t draft_most_corners(const scree_context *context);
#define DRAFT_TOO_LONG "it is too long to read in the memory that is allowed"

/* Counts triangles whose indices the reader goes on to write. */
scree_status draft_count_triangles(mesh_draft *draft, uint64_t added, scree_error *error);

/* Cuts concave polygons anew, and moves the finished mesh to *out. */
scree_status draft_finish(mesh_draft *draft, mesh_columns *out, scree_error *error);

#endif
