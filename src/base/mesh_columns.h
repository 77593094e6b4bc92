/* A mesh of any size, as readers give it and the builder takes it. */
#ifndef SCREE_BASE_MESH_COLUMNS_H
#define SCREE_BASE_MESH_COLUMNS_H

#include "base/column.h"
#include "scree/mesh.h"

/* How a triangle's corner finds its value. */
typedef enum attribute_binding {
    BY_VERTEX,      /* Through the mesh's indices. */
    BY_OWN_INDICES, /* Through the attribute's. */
    BY_CORNER,      /* There are three values for each triangle. */
} attribute_binding;

typedef struct mesh_attribute {
    column values; /* Absent when the mesh lacks the attribute. */
    attribute_binding binding;
    column indices; /* A uint32_t for each corner. */
} mesh_attribute;

/* Positions are three floats or three doubles, and are bound by vertex. The rest are as in scree_mesh. */
enum { MESH_POSITIONS, MESH_NORMALS, MESH_COLORS, MESH_UVS, MESH_ATTRIBUTES = MESH_UVS + SCREE_MAX_UV_SETS };

/* Every index is in range, and the counts are within the limits in scree/mesh.h. */
typedef struct mesh_columns {
    const scree_context *context;
    const char *name; /* Borrowed. */
    uint32_t triangle_count;
    column indices; /* A uint32_t for each corner. */
    mesh_attribute attributes[MESH_ATTRIBUTES];
    column triangle_materials; /* A uint16_t for each triangle, or absent. */
    column materials;          /* Of scree_material; absent for one default material. */
} mesh_columns;

/* Checks the mesh, which must outlive the columns. */
scree_status mesh_columns_borrow(const scree_context *context, const scree_mesh *mesh, mesh_columns *out,
                                 scree_error *error);
/* Keeps the name and the count of triangles. May be called again. */
void mesh_columns_release(mesh_columns *mesh);

#endif
