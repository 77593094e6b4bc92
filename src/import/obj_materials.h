/* The materials of an OBJ file, numbered in the order in which faces first use them. */
#ifndef SCREE_IMPORT_OBJ_MATERIALS_H
#define SCREE_IMPORT_OBJ_MATERIALS_H

#include "base/column_stream.h"
#include "base/journal.h"
#include "base/mesh_columns.h"
#include "import/text.h"

enum { MATERIAL_NAME_BYTES = 64 };

typedef struct material_name {
    uint64_t hash;                  /* Of the whole name. */
    char text[MATERIAL_NAME_BYTES]; /* For messages: a long one is cut short. Empty for faces without a material. */
} material_name;

typedef struct named_material {
    material_name name;
    scree_material value;
    bool defined;
} named_material;

typedef struct obj_materials {
    mesh_columns *mesh;
    LIST(named_material) used;
    LIST(uint32_t) slots; /* A hash table of one more than each material's number. */
    text_list libraries;

    material_name current;
    uint32_t triangles_done; /* Those before the last usemtl. */
    column_writer triangle_materials;
} obj_materials;

obj_materials obj_materials_make(mesh_columns *mesh);
void obj_materials_release(obj_materials *materials);

/* For a usemtl that follows `triangles_before`, and for a mtllib. */
scree_status obj_materials_use(obj_materials *materials, text_span name, uint32_t triangles_before, scree_error *error);
scree_status obj_materials_add_libraries(obj_materials *materials, text_span names, scree_error *error);

/* Reads the libraries, and gives the mesh its materials. */
scree_status obj_materials_finish(obj_materials *materials, scree_error *error);

#endif
