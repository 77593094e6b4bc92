/* Reading PLY (Turk, "The PLY Polygon File Format") into a draft. */
#ifndef SCREE_IMPORT_PLY_H
#define SCREE_IMPORT_PLY_H

#include "import/draft.h"
#include "import/ply_body.h"

#define PLY_INDEX_NAMES "vertex_indices vertex_index"

/* Elements come in any order, so what faces have to say waits here until all are read. */
typedef struct ply_reader {
    mesh_draft *draft;
    uint32_t vertex_count, face_count, material_count; /* As the header declares. */
    column_writer materials;
    column face_colors;

    /* Each is empty until a face needs it, and is then padded for the triangles that do not. */
    column_writer corner_uvs, corner_faces, triangle_materials;
    uint32_t materials_named; /* One more than the highest that a face uses. */
    uint64_t triangles_with_material;
} ply_reader;

/* Whether the text at the start of a file is that of a PLY file. */
bool ply_recognize(const char *text);
scree_status ply_read(byte_stream *bytes, mesh_draft *draft, scree_error *error);

/* One for each element that means something. */
typedef scree_status ply_element_reader(ply_body *body, ply_element *element, ply_reader *reader, scree_error *error);
ply_element_reader ply_read_vertices, ply_read_faces, ply_read_face_materials, ply_read_strips, ply_read_materials;

/* Gives the mesh its faces' colours, UVs and materials. */
scree_status ply_apply_faces(ply_reader *reader, scree_error *error);

/* Whether the vertex element's positions are to be kept as doubles. */
bool ply_has_double_positions(const ply_element *vertices);

#endif
