/* Meshes that the library hands out, with the arrays that they own. */
#ifndef SCREE_BASE_OWNED_MESH_H
#define SCREE_BASE_OWNED_MESH_H

#include "scree/mesh.h"

/* An empty mesh with a copy of `name`, or NULL when memory runs out. scree_mesh_destroy releases every array that
 * it then points to, so each must be its own block from memory_take. */
scree_mesh *owned_mesh_create(const scree_context *context, const char *name);

uint32_t mesh_uv_set_count(const scree_mesh *mesh);

/* For a mesh without materials: pale stone, or white under vertex colours. */
static inline scree_material default_material(bool colored)
{
    return colored ? (scree_material){{1, 1, 1}, 0.8f, 0} : (scree_material){{0.62f, 0.56f, 0.48f}, 0.45f, 0};
}

#endif
