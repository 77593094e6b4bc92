/* A mesh as a reader leaves it: polygons are still fans, and faces and corners may have attributes of their own. */
#ifndef SCREE_IMPORT_DRAFT_H
#define SCREE_IMPORT_DRAFT_H

#include "base/memory.h"
#include "base/owned_mesh.h"
#include "scree/mesh.h"

#define DRAFT_NO_MATERIAL UINT32_MAX
/* Consecutive polygons of one size, each stored as the triangles (0, i, i + 1). */
typedef struct fan_run {
    uint32_t first_triangle, polygon_count, corner_count;
} fan_run;

typedef struct mesh_draft {
    const scree_context *context;
    scree_mesh *mesh; /* Holds the vertices and the materials. */
    LIST(uint32_t) indices;
    LIST(fan_run) fans;

    bool has_corner_uvs;
    LIST(float) corner_uvs; /* Two for each index. They replace the first UV set. */

    /* Optional arrays of `face_count` + 1 entries: the last serves triangles that belong to no face. */
    uint32_t face_count;
    uint8_t *face_colors;
    uint32_t *face_materials; /* Below the mesh's material count if it has one, and below the limit if not. */
    LIST(uint32_t) triangle_faces;
} mesh_draft;

static inline size_t draft_triangle_count(const mesh_draft *draft) { return draft->indices.count / 3; }

/* Makes room for `count` triangles in all. */
scree_status draft_reserve(mesh_draft *draft, uint64_t count, scree_error *error);

/* Appends fans whose indices the caller then fills in. Their corner UVs start as zero. */
scree_status draft_add_fans(mesh_draft *draft, uint32_t first_face, size_t polygon_count, size_t corner_count,
                            scree_error *error);
/* Appends a triangle that belongs to no face. */
scree_status draft_add_triangle(mesh_draft *draft, const uint32_t indices[3], scree_error *error);

/* Cuts concave polygons anew. */
scree_status draft_triangulate(mesh_draft *draft, scree_error *error);

/* Moves the finished mesh to *out. */
scree_status draft_finish(mesh_draft *draft, scree_mesh **out, scree_error *error);
void draft_release(mesh_draft *draft);

#endif
