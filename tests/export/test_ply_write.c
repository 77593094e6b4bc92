#include "support/allocator.h"
#include "support/files.h"
#include "support/same_mesh.h"

#include <unistd.h>

enum { VERTICES = 5000, TRIANGLES = 9000, MATERIALS = 300 };

static const scree_mesh triangle = {.vertex_count = 3,
                                    .triangle_count = 1,
                                    .positions = (const float[]){0, 0, 0, 1, 0, 0, 0, 2, 0},
                                    .indices = (const uint32_t[]){0, 1, 2}};

static void test_plain_mesh_has_the_classic_bytes(void **state)
{
    static const char expected[] = "ply\nformat binary_little_endian 1.0\nelement vertex 3\nproperty float x\n"
                                   "property float y\nproperty float z\nelement face 1\n"
                                   "property list uchar int vertex_indices\nend_header\n"
                                   "\0\0\0\0\0\0\0\0\0\0\0\0\0\0\x80\x3f\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\x40\0\0\0\0"
                                   "\3\0\0\0\0\1\0\0\0\2\0\0\0";
    scree_mesh mesh = triangle;
    mesh.material_count = 1;
    mesh.materials = &(scree_material){{1, 0, 0}, 1, 0};
    scratch_path path = scratch("plain.PLY");
    CHECK_OK(scree_mesh_write(*state, &mesh, path.text, &error));
    file_content file = load_file(path.text);
    assert_int_equal(file.size, sizeof expected - 1);
    assert_memory_equal(file.bytes, expected, file.size);
    free(file.bytes);
}

/* Each bit of `parts` chooses one optional part. */
static scree_mesh random_mesh(unsigned parts)
{
    static float floats[4 * VERTICES];
    static double doubles[3 * VERTICES];
    static uint32_t indices[3 * TRIANGLES];
    static uint16_t triangle_materials[TRIANGLES];
    static scree_material materials[MATERIALS];
    uint64_t seed = parts;
    for (size_t i = 0; i < sizeof floats / sizeof *floats; i++)
        floats[i] = (float)random_between(&seed, 0, 1);
    for (size_t i = 0; i < sizeof doubles / sizeof *doubles; i++)
        doubles[i] = random_between(&seed, -1e7, 1e7);
    for (size_t i = 0; i < sizeof indices / sizeof *indices; i++)
        indices[i] = random_bits(&seed) % VERTICES;
    for (size_t i = 0; i < TRIANGLES; i++)
        triangle_materials[i] = random_bits(&seed) % MATERIALS;
    memcpy(materials, floats, sizeof materials);

    scree_mesh mesh = {.vertex_count = VERTICES,
                       .triangle_count = TRIANGLES,
                       .positions = parts & 1 ? NULL : floats,
                       .positions_double = parts & 1 ? doubles : NULL,
                       .indices = indices,
                       .normals = parts & 2 ? floats + 1 : NULL,
                       .colors = parts & 4 ? (const uint8_t *)doubles : NULL,
                       .material_count = parts & 8 ? MATERIALS : 0,
                       .materials = parts & 8 ? materials : NULL,
                       .triangle_materials = parts & 8 ? triangle_materials : NULL};
    for (unsigned set = 0; set < parts % (SCREE_MAX_UV_SETS + 1); set++)
        mesh.uvs[set] = floats + 2 + set;
    return mesh;
}

static void test_every_mix_of_attributes_round_trips(void **state)
{
    scratch_path path = scratch("mesh.ply");
    for (unsigned parts = 0; parts < 16; parts++) {
        scree_mesh written = random_mesh(parts), *read;
        CHECK_OK(scree_mesh_write(*state, &written, path.text, &error));
        CHECK_OK(scree_mesh_read(*state, path.text, &read, &error));
        check_same_mesh(read, &written, "round trip");
        scree_mesh_destroy(read);
    }
}

static void test_bad_requests_write_nothing(void **state)
{
    CHECK_REFUSED(scree_mesh_write(*state, &triangle, scratch("a.obj").text, &error), SCREE_ERROR_UNSUPPORTED, ".ply");
    scratch_path path = scratch("refused.ply");
    scree_mesh mesh = triangle;
    mesh.vertex_count = 2;
    CHECK_REFUSED(scree_mesh_write(*state, &mesh, path.text, &error), SCREE_ERROR_ARGUMENT, "triangle 0 uses vertex 2");
    mesh = triangle;
    mesh.triangle_materials = (uint16_t[]){1};
    CHECK_REFUSED(scree_mesh_write(*state, &mesh, path.text, &error), SCREE_ERROR_ARGUMENT, "uses material 1");
    mesh.positions = NULL;
    CHECK_REFUSED(scree_mesh_write(*state, &mesh, path.text, &error), SCREE_ERROR_ARGUMENT, "positions");
    assert_int_not_equal(access(path.text, F_OK), 0);
}

static scree_status write_triangle(scree_context *context, void *argument, scree_error *error)
{
    (void)argument;
    return scree_mesh_write(context, &triangle, scratch("triangle.ply").text, error);
}

static void test_any_allocation_may_fail(void **state)
{
    (void)state;
    check_each_allocation_failing(write_triangle, NULL);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_plain_mesh_has_the_classic_bytes),
        cmocka_unit_test(test_every_mix_of_attributes_round_trips),
        cmocka_unit_test(test_bad_requests_write_nothing),
        cmocka_unit_test(test_any_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, context_set_up, context_tear_down);
}
