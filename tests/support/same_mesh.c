#include "support/same_mesh.h"

#include <string.h>

#define CHECK_SAME_ARRAY(array, count)                                                                                 \
    CHECK(same_bytes(found->array, expected->array, (count) * sizeof *found->array), "%s: " #array " differs", label)

static bool same_bytes(const void *a, const void *b, size_t size) { return a && b ? memcmp(a, b, size) == 0 : a == b; }

void check_same_mesh(const scree_mesh *found, const scree_mesh *expected, const char *label)
{
    size_t vertices = expected->vertex_count, triangles = expected->triangle_count;
    CHECK(found->vertex_count == vertices && found->triangle_count == triangles &&
              found->material_count == expected->material_count,
          "%s: found %u vertices, %u triangles and %u materials", label, found->vertex_count, found->triangle_count,
          found->material_count);
    CHECK_SAME_ARRAY(positions, 3 * vertices);
    CHECK_SAME_ARRAY(positions_double, 3 * vertices);
    CHECK_SAME_ARRAY(normals, 3 * vertices);
    CHECK_SAME_ARRAY(colors, 4 * vertices);
    for (int set = 0; set < SCREE_MAX_UV_SETS; set++)
        CHECK_SAME_ARRAY(uvs[set], 2 * vertices);
    CHECK_SAME_ARRAY(indices, 3 * triangles);
    CHECK_SAME_ARRAY(triangle_materials, triangles);
    CHECK_SAME_ARRAY(materials, expected->material_count);
}
