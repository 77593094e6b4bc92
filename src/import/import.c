#include "import/import.h"

#include "base/error.h"

static scree_status own(column *items, scree_error *error)
{
    if (!items->memory) return SCREE_OK;
    column borrowed = *items;
    *items = column_make(borrowed.context, borrowed.item_bytes);
    return column_append(items, borrowed.memory, borrowed.count, error);
}

static scree_status copy_mesh(const scree_context *context, const scree_mesh *mesh, mesh_columns *out,
                              scree_error *error)
{
    TRY(mesh_columns_borrow(context, mesh, out, error));
    for (int attribute = 0; attribute < MESH_ATTRIBUTES; attribute++)
        TRY(own(&out->attributes[attribute].values, error));
    TRY(own(&out->indices, error));
    TRY(own(&out->triangle_materials, error));
    return own(&out->materials, error);
}

scree_status import_mesh(scree_context *context, const char *path, mesh_columns *out, scree_error *error)
{
    *out = (mesh_columns){0};
    scree_mesh *mesh;
    TRY(scree_mesh_read(context, path, &mesh, error));
    scree_status status = copy_mesh(context, mesh, out, error);
    scree_mesh_destroy(mesh);
    out->name = path;
    if (status != SCREE_OK) mesh_columns_release(out);
    return status;
}
