#include "build/corners.h"

#include "base/context.h"
#include "base/error.h"

/* The share of the memory for values. Little else is held while they are read. */
#define RESIDENT_SHARE 0.65
/* What one thread needs beside them, to sort a batch of triangles with every attribute. */
#define BATCH_BYTES ((size_t)18 << 20)

static const column *indices_of(const mesh_columns *mesh, const mesh_attribute *attribute)
{
    return attribute->binding == BY_VERTEX        ? &mesh->indices
           : attribute->binding == BY_OWN_INDICES ? &attribute->indices
                                                  : NULL;
}

scree_status corners_prepare(mesh_columns *mesh, scree_error *error)
{
    size_t usable = mesh->context->memory_bytes - MIN(mesh->context->memory_bytes, PROCESS_BYTES);
    usable -= MIN(usable / 3 * 2, BATCH_BYTES);
    size_t budget = (size_t)(RESIDENT_SHARE * (double)usable), left = budget;
    bool loads[MESH_ATTRIBUTES] = {false};
    for (int i = 0; i < MESH_ATTRIBUTES; i++) {
        mesh_attribute *attribute = &mesh->attributes[i];
        size_t bytes = attribute->values.count * attribute->values.item_bytes;
        if (!bytes || attribute->values.memory || attribute->binding == BY_CORNER) continue;
        if ((loads[i] = bytes <= left)) {
            left -= bytes;
            continue;
        }
        column joined;
        TRY(column_join(&attribute->values, indices_of(mesh, attribute), budget, &joined, error));
        column_release(&attribute->values);
        column_release(&attribute->indices);
        *attribute = (mesh_attribute){.values = joined, .binding = BY_CORNER};
    }
    for (int i = 0; i < MESH_ATTRIBUTES; i++)
        if (loads[i]) TRY(column_load(&mesh->attributes[i].values, error));
    return SCREE_OK;
}

static scree_status view(const column *items, size_t first, size_t count, arena *memory, const void *out,
                         scree_error *error)
{
    void *room = items->memory ? NULL : arena_take(memory, count, items->item_bytes);
    const void *found = NULL;
    TRY(memory->failed ? fail_memory(error) : column_view(items, first, count, room, &found, error));
    memcpy((void *)out, &found, sizeof found);
    return SCREE_OK;
}

scree_status corners_read(const mesh_columns *mesh, size_t first, size_t count, int attribute_count, arena *memory,
                          corner_batch *out, scree_error *error)
{
    *out = (corner_batch){0};
    const uint32_t *by_vertex = NULL;
    for (int i = 0; i < attribute_count; i++) {
        const mesh_attribute *attribute = &mesh->attributes[i];
        corner_values *read = &out->attributes[i];
        if (!attribute->values.count) continue;
        *read = (corner_values){attribute->values.memory, attribute->binding == BY_VERTEX ? by_vertex : NULL,
                                attribute->values.item_bytes};
        if (attribute->binding == BY_CORNER)
            TRY(view(&attribute->values, 3 * first, 3 * count, memory, &read->values, error));
        else if (!read->indices)
            TRY(view(indices_of(mesh, attribute), 3 * first, 3 * count, memory, &read->indices, error));
        if (attribute->binding == BY_VERTEX) by_vertex = read->indices;
    }
    if (attribute_count < MESH_ATTRIBUTES || !mesh->triangle_materials.count) return SCREE_OK;
    return view(&mesh->triangle_materials, first, count, memory, &out->materials, error);
}
