#include "base/owned_mesh.h"

#include "base/memory.h"

typedef struct owned_mesh {
    scree_mesh mesh;
    const scree_context *context;
} owned_mesh;

scree_mesh *owned_mesh_create(const scree_context *context, const char *name)
{
    owned_mesh *owned = memory_take_zeroed(context, 1, sizeof *owned);
    if (!owned) return NULL;
    owned->context = context;
    owned->mesh.name = memory_copy_text(context, name);
    if (owned->mesh.name) return &owned->mesh;
    memory_release(context, owned);
    return NULL;
}

void scree_mesh_destroy(scree_mesh *mesh)
{
    if (!mesh) return;
    const scree_context *context = ((owned_mesh *)mesh)->context;
    const void *arrays[] = {mesh->name,    mesh->positions, mesh->positions_double, mesh->indices,
                            mesh->normals, mesh->colors,    mesh->materials,        mesh->triangle_materials};
    for (size_t i = 0; i < sizeof arrays / sizeof *arrays; i++)
        memory_release(context, arrays[i]);
    for (int set = 0; set < SCREE_MAX_UV_SETS; set++)
        memory_release(context, mesh->uvs[set]);
    memory_release(context, mesh);
}

uint32_t mesh_uv_set_count(const scree_mesh *mesh)
{
    uint32_t count = 0;
    while (count < SCREE_MAX_UV_SETS && mesh->uvs[count])
        count++;
    return count;
}
