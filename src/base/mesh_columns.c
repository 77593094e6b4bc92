#include "base/mesh_columns.h"

#include "base/error.h"
#include "base/mesh_check.h"
#include "base/owned_mesh.h"

scree_status mesh_columns_borrow(const scree_context *context, const scree_mesh *mesh, mesh_columns *out,
                                 scree_error *error)
{
    *out = (mesh_columns){.context = context, .name = mesh->name ? mesh->name : "mesh"};
    TRY(mesh_check(mesh, out->name, error));

    uint32_t vertices = mesh->vertex_count, triangles = mesh->triangle_count;
    out->triangle_count = triangles;
    out->indices = column_borrow(context, mesh->indices, 3 * (uint64_t)triangles, sizeof(uint32_t));
    out->attributes[MESH_POSITIONS].values =
        mesh->positions ? column_borrow(context, mesh->positions, vertices, 3 * sizeof(float))
                        : column_borrow(context, mesh->positions_double, vertices, 3 * sizeof(double));
    out->attributes[MESH_NORMALS].values = column_borrow(context, mesh->normals, vertices, 3 * sizeof(float));
    out->attributes[MESH_COLORS].values = column_borrow(context, mesh->colors, vertices, 4 * sizeof(uint8_t));
    for (uint32_t set = 0; set < mesh_uv_set_count(mesh); set++)
        out->attributes[MESH_UVS + set].values = column_borrow(context, mesh->uvs[set], vertices, 2 * sizeof(float));
    out->triangle_materials = column_borrow(context, mesh->triangle_materials, triangles, sizeof(uint16_t));
    if (mesh->material_count)
        out->materials = column_borrow(context, mesh->materials, mesh->material_count, sizeof(scree_material));
    return SCREE_OK;
}

void mesh_columns_release(mesh_columns *mesh)
{
    column_release(&mesh->indices);
    for (int attribute = 0; attribute < MESH_ATTRIBUTES; attribute++) {
        column_release(&mesh->attributes[attribute].values);
        column_release(&mesh->attributes[attribute].indices);
    }
    column_release(&mesh->triangle_materials);
    column_release(&mesh->materials);
}
