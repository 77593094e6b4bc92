/* Reading PLY (Turk, "The PLY Polygon File Format") into a draft. */
#ifndef SCREE_IMPORT_PLY_H
#define SCREE_IMPORT_PLY_H

#include "import/draft.h"
#include "import/ply_body.h"

#define PLY_INDEX_NAMES "vertex_indices vertex_index"

scree_status ply_read(byte_stream *bytes, mesh_draft *draft, scree_error *error);

/* One for each element that means something. The draft's mesh already has its counts of vertices and materials. */
typedef scree_status ply_element_reader(ply_body *body, ply_element *element, mesh_draft *draft, scree_error *error);
ply_element_reader ply_read_vertices, ply_read_faces, ply_read_strips, ply_read_materials;

/* Whether the vertex element's positions are to be kept as doubles. */
bool ply_has_double_positions(const ply_element *vertices);

#endif
