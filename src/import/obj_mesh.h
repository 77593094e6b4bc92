/* Gathers the parsed pieces of an OBJ file, in order, into a draft. */
#ifndef SCREE_IMPORT_OBJ_MESH_H
#define SCREE_IMPORT_OBJ_MESH_H

#include "import/obj_materials.h"
#include "import/obj_piece.h"

typedef struct obj_mesh {
    mesh_draft *draft;
    column_writer values[OBJ_PARTS];  /* Pieces write here themselves. Positions are doubles until the end. */
    column_writer indices[OBJ_PARTS]; /* For UVs and normals. */
    column_writer colors, paint;
    obj_usage usage[OBJ_PARTS];
    obj_bounds bounds;
    obj_materials materials;
    bool told_of_surface, told_of_unknown;
} obj_mesh;

obj_mesh obj_mesh_make(mesh_draft *draft);
void obj_mesh_release(obj_mesh *mesh);

scree_status obj_mesh_add(obj_mesh *mesh, const obj_piece *piece, scree_error *error);
scree_status obj_mesh_finish(obj_mesh *mesh, scree_error *error);

#endif
