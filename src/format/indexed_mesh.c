#include "format/indexed_mesh.h"

enum { STAMP_STEP = 512 };

cluster_maker *cluster_maker_create(const indexed_mesh *mesh, arena *memory)
{
    cluster_maker *maker = arena_array(memory, cluster_maker, 1);
    if (!maker) return NULL;
    maker->mesh = mesh;
    maker->vertex_marks = arena_zeroed(memory, uint32_t, mesh->vertex_count);
    maker->wedge_marks = arena_zeroed(memory, uint32_t, mesh->wedge_count);
    maker->stamp = 0;
    return memory->failed ? NULL : maker;
}

/* Without a branch, which would be mispredicted at most new vertices. */
static inline uint32_t number_once(uint32_t *marks, uint32_t stamp, uint32_t item, uint32_t *items, uint32_t *count)
{
    uint32_t number = MIN(marks[item] - stamp, *count);
    marks[item] = stamp + number;
    items[number] = item;
    *count += number == *count;
    return number;
}

bool cluster_make(cluster_maker *maker, const uint32_t *order, uint32_t count)
{
    const indexed_mesh *mesh = maker->mesh;
    open_cluster *open = &maker->open;
    uint32_t stamp = maker->stamp += STAMP_STEP, wedges[CLUSTER_MAX_WEDGES + 1], vertex_count = 0, wedge_count = 0;
    uint32_t *vertex_marks = maker->vertex_marks, *wedge_marks = maker->wedge_marks;
    bool one_sided = true;
    for (uint32_t t = 0; t < count; t++) {
        indexed_triangle triangle = mesh->triangles[order[t]];
        open->materials[t] = triangle.material;
        one_sided &= triangle.one_sided;
        for (int k = 0; k < 3; k++) {
            open->corners[t][k] =
                (uint8_t)number_once(vertex_marks, stamp, triangle.vertices[k], maker->vertices, &vertex_count);
            open->wedges[t][k] = (uint16_t)number_once(wedge_marks, stamp, triangle.wedges[k], wedges, &wedge_count);
        }
    }
    if (vertex_count > CLUSTER_MAX_VERTICES) return false;
    open->triangle_count = count, open->vertex_count = vertex_count, open->wedge_count = wedge_count;
    open->one_sided = one_sided;
    for (uint32_t v = 0; v < vertex_count; v++)
        open->positions[v] = mesh->positions[maker->vertices[v]];
    for (uint32_t word = 0; word < attribute_words(mesh->layout); word++)
        for (uint32_t w = 0; w < wedge_count; w++)
            open->attributes[word][w] = wedge_attributes(mesh, wedges[w])[word];
    return true;
}
