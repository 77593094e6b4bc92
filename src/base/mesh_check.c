#include "base/mesh_check.h"

#include "base/error.h"

static scree_status check_count(uint32_t count, uint32_t limit, const char *what, const char *name, scree_error *error)
{
    if (count <= limit) return SCREE_OK;
    return fail(error, SCREE_ERROR_LIMIT, "%s: %u %s: the limit is %u", name, count, what, limit);
}

static scree_status check_indices(const scree_mesh *mesh, const char *name, scree_error *error)
{
    for (size_t corner = 0; corner < 3 * (size_t)mesh->triangle_count; corner++)
        if (mesh->indices[corner] >= mesh->vertex_count)
            return fail(error, SCREE_ERROR_ARGUMENT, "%s: triangle %zu uses vertex %u, but there are %u vertices", name,
                        corner / 3, mesh->indices[corner], mesh->vertex_count);
    uint32_t materials = mesh->material_count ? mesh->material_count : 1;
    for (size_t triangle = 0; mesh->triangle_materials && triangle < mesh->triangle_count; triangle++)
        if (mesh->triangle_materials[triangle] >= materials)
            return fail(error, SCREE_ERROR_ARGUMENT, "%s: triangle %zu uses material %u, but there are %u materials",
                        name, triangle, mesh->triangle_materials[triangle], materials);
    return SCREE_OK;
}

scree_status mesh_check(const scree_mesh *mesh, const char *name, scree_error *error)
{
    TRY(check_count(mesh->vertex_count, SCREE_MAX_VERTICES, "vertices", name, error));
    TRY(check_count(mesh->triangle_count, SCREE_MAX_TRIANGLES, "triangles", name, error));
    TRY(check_count(mesh->material_count, SCREE_MAX_MATERIALS, "materials", name, error));
    if (mesh->vertex_count && !mesh->positions == !mesh->positions_double)
        return fail(error, SCREE_ERROR_ARGUMENT, "%s: give either positions or positions_double", name);
    if (mesh->triangle_count && !mesh->indices) return fail(error, SCREE_ERROR_ARGUMENT, "%s: indices is NULL", name);
    if (mesh->material_count && !mesh->materials)
        return fail(error, SCREE_ERROR_ARGUMENT, "%s: materials is NULL", name);
    return check_indices(mesh, name, error);
}
