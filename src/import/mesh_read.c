#include "scree/mesh.h"

#include "base/context.h"
#include "base/error.h"
#include "base/memory.h"
#include "base/owned_mesh.h"
#include "import/import.h"

#include <string.h>

/* Moves a column to a block of its own. `array` points to the pointer that is set to it. */
static scree_status move_to_array(column *items, void *array, scree_error *error)
{
    if (!items->count) return SCREE_OK;
    void *block = memory_take(items->context, items->count, items->item_bytes);
    if (!block) return fail_memory(error);
    memcpy(array, &block, sizeof block);
    TRY(column_read(items, 0, items->count, block, error));
    column_release(items);
    return SCREE_OK;
}

static scree_status spread_over_corners(const mesh_columns *from, mesh_attribute *attribute, scree_error *error)
{
    if (!attribute->values.count || attribute->binding == BY_CORNER) return SCREE_OK;
    const column *indices = attribute->binding == BY_VERTEX ? &from->indices : &attribute->indices;
    column spread;
    TRY(column_load(&attribute->values, error));
    TRY(column_join(&attribute->values, indices, from->context->memory_bytes / 4, &spread, error));
    column_release(&attribute->values);
    attribute->values = spread;
    return SCREE_OK;
}

/* A scree_mesh has one index for all of a corner's attributes, so each corner becomes a vertex. */
static scree_status unshare_vertices(mesh_columns *from, scree_mesh *mesh, scree_error *error)
{
    if (from->indices.count > SCREE_MAX_VERTICES)
        return fail(error, SCREE_ERROR_LIMIT, "%s: the attributes of its faces need more than %u vertices", from->name,
                    SCREE_MAX_VERTICES);
    for (int i = 0; i < MESH_ATTRIBUTES; i++)
        TRY(spread_over_corners(from, &from->attributes[i], error));
    uint32_t *indices = memory_take(from->context, from->indices.count, sizeof *indices);
    if (!indices) return fail_memory(error);
    for (uint32_t corner = 0; corner < from->indices.count; corner++)
        indices[corner] = corner;
    mesh->indices = indices;
    return SCREE_OK;
}

static scree_status convert(mesh_columns *from, scree_mesh *mesh, scree_error *error)
{
    bool shared = true;
    for (int i = 0; i < MESH_ATTRIBUTES; i++)
        shared &= from->attributes[i].binding == BY_VERTEX;
    TRY(shared ? move_to_array(&from->indices, &mesh->indices, error) : unshare_vertices(from, mesh, error));

    column *positions = &from->attributes[MESH_POSITIONS].values;
    mesh->vertex_count = (uint32_t)positions->count;
    mesh->triangle_count = from->triangle_count;
    mesh->material_count = (uint32_t)from->materials.count;
    bool is_double = positions->item_bytes == 3 * sizeof(double);
    TRY(move_to_array(positions, is_double ? (void *)&mesh->positions_double : (void *)&mesh->positions, error));
    TRY(move_to_array(&from->attributes[MESH_NORMALS].values, &mesh->normals, error));
    TRY(move_to_array(&from->attributes[MESH_COLORS].values, &mesh->colors, error));
    for (int set = 0; set < SCREE_MAX_UV_SETS; set++)
        TRY(move_to_array(&from->attributes[MESH_UVS + set].values, &mesh->uvs[set], error));
    TRY(move_to_array(&from->materials, &mesh->materials, error));
    return move_to_array(&from->triangle_materials, &mesh->triangle_materials, error);
}

scree_status scree_mesh_read(scree_context *context, const char *path, scree_mesh **out, scree_error *error)
{
    *out = NULL;
    mesh_columns columns;
    TRY(import_mesh(context, path, &columns, error));
    scree_mesh *mesh = owned_mesh_create(context, path);
    scree_status status = mesh ? convert(&columns, mesh, error) : fail_memory(error);
    mesh_columns_release(&columns);
    if (status == SCREE_OK)
        *out = mesh;
    else
        scree_mesh_destroy(mesh);
    return status;
}
