/* What the elements and properties of a PLY file mean. */
#include "samples.h"
#include "support/same_mesh.h"

#include <math.h>
#include <stdio.h>

static void test_spelling_and_layout_do_not_matter(void **state)
{
    const char *texts[] = {
        TEXT VERTICES(3) FACES(1) END CORNERS "3 0 1 2\n",
        TEXT VERTICES(3) FACES(1) END "+0 0. .0\n1e0 00 0\n0.000 10E-1 0\n3.0 0 1 2",
        TEXT VERTICES(3) FACES(1) END CORNERS "3\n0 1\n2\n\x1a",
        TEXT FACES(1) VERTICES(3) END "3 0 1 2\n" CORNERS,
        TEXT VERTICES(3) FACES(3) END CORNERS "0\n2 0 1\n3 0 1 2\n",
        TEXT "element nothing 99999999999\nelement camera 1\nproperty list uchar float view\n" VERTICES(3)
            FACES(1) "element material 1\n" RGB(uchar) END "2 7 7\n" CORNERS "3 0 1 2\n0 0 0\n",
        "\xef\xbb\xbf\r\nPLY \r\nFormat\tASCII 1.0\r\n\r\ncomment caf\xc3\xa9 end_header\r\nobj_info x\r\n"
        "  ELEMENT Vertex 3 \r\nproperty FLOAT32 Z\r\nproperty int id\r\nproperty float Y\r\nproperty uint8 X\r\n"
        "element face 1\rproperty list uint8 uint32 vertex_index\rEnd_Header \r\r0\t5\t0\t0 \r\n\n 0 5 0 1\r0 5 1 0\n"
        "3  0  1  2 \r\n\r\n",
    };
    for (size_t i = 0; i < sizeof texts / sizeof *texts; i++)
        check_reads_as_plain_triangle(*state, texts[i]);
}

static void test_binary_data_may_begin_with_a_line_feed(void **state)
{
    const char *line_ends[] = {"\n", "\r\n", "\r"};
    for (size_t i = 0; i < sizeof line_ends / sizeof *line_ends; i++) {
        char file[512];
        int size = snprintf(file, sizeof file,
                            "ply%1$sformat binary_little_endian 1.0%1$selement vertex 2%1$sproperty char x%1$s"
                            "property char y%1$sproperty char z%1$selement face 1%1$s"
                            "property list char char vertex_indices%1$send_header%1$s\n\r\3\4\5\6\3\1\1\1",
                            line_ends[i]);
        scree_mesh *mesh = read_path(*state, save_bytes("sample.ply", file, (size_t)size));
        CHECK_ARRAY(mesh->positions, float, 10, 13, 3, 4, 5, 6);
        scree_mesh_destroy(mesh);
    }
}

static void test_bad_geometry_passes_through(void **state)
{
    scree_mesh *mesh = read_text(*state, TEXT VERTICES(2) FACES(2) END "nan -inf 1e60\n0 0 0\n3 1 1 1\n4 0 1 0 1\n");
    assert_true(isnan(mesh->positions[0]) && mesh->positions[1] == -INFINITY && mesh->positions[2] == INFINITY);
    assert_int_equal(mesh->triangle_count, 3);
    scree_mesh_destroy(mesh);
}

static void test_normals_and_uv_sets(void **state)
{
    scree_mesh *mesh = read_text(
        *state, TEXT VERTICES(1) "property float s2\nproperty float t2\nproperty double texture_u\n"
                                 "property double texture_v\nproperty float nx\nproperty float ny\nproperty float nz\n"
                                 "property float s1\n" FACES(1) END "0 0 0 1 2 3 4 5 6 7 8\n3 0 0 0\n");
    CHECK_ARRAY(mesh->uvs[0], float, 3, 4);
    CHECK_ARRAY(mesh->uvs[1], float, 1, 2);
    assert_null(mesh->uvs[2]);
    CHECK_ARRAY(mesh->normals, float, 5, 6, 7);
    scree_mesh_destroy(mesh);
}

static void test_colour_ranges(void **state)
{
    const char *cases[][2] = {
        {RGB(uchar) "property uchar alpha\n", "255 51 0 102"},
        {RGB(float) "property float alpha\n", "1.1 0.2 -1 0.4"},
        {RGB(double) "property double alpha\n", "255 51 nan 0.4"},
        {RGB(ushort) "property ushort alpha\n", "65535 13107 0 26214"},
        {RGB(int) "property uchar alpha\n", "255 51 0 102"},
        {"property uchar diffuse_alpha\nproperty uchar diffuse_blue\nproperty uchar diffuse_green\n"
         "property uchar diffuse_red\n",
         "102 0 51 255"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        char text[512];
        snprintf(text, sizeof text, TEXT VERTICES(1) "%s" FACES(1) END "0 0 0 %s\n3 0 0 0\n", cases[i][0], cases[i][1]);
        scree_mesh *mesh = read_text(*state, text);
        CHECK_ARRAY(mesh->colors, uint8_t, 255, 51, 0, 102);
        scree_mesh_destroy(mesh);
    }
}

static void test_placeholder_colours_never_hide_painted_ones(void **state)
{
    const struct {
        const char *vertices[2], *faces[2];
        bool faces_win;
    } cases[] = {
        {{"255 255 255", "255 255 255"}, {"9 9 9", "9 9 9"}, true},
        {{"7 7 7", "7 7 7"}, {"9 9 9", "8 8 8"}, true},
        {{"7 7 7", "7 7 7"}, {"255 255 255", "255 255 255"}, false},
        {{"7 7 7", "6 6 6"}, {"9 9 9", "8 8 8"}, false},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        char text[512];
        snprintf(text, sizeof text,
                 TEXT VERTICES(2) RGB(uchar) FACES(2) RGB(uchar) END "0 0 0 %s\n1 0 0 %s\n4 0 1 1 1 %s\n3 0 1 1 %s\n",
                 cases[i].vertices[0], cases[i].vertices[1], cases[i].faces[0], cases[i].faces[1]);
        scree_mesh *mesh = read_text(*state, text);
        assert_int_equal(mesh->vertex_count, cases[i].faces_win ? 9 : 2);
        for (size_t corner = 0; corner < 9; corner++) {
            size_t vertex = mesh->indices[corner];
            const char *source = cases[i].faces_win ? cases[i].faces[corner / 6] : cases[i].vertices[vertex];
            assert_int_equal(mesh->colors[4 * vertex], strtol(source, NULL, 10));
            assert_int_equal(mesh->colors[4 * vertex + 3], 255);
        }
        scree_mesh_destroy(mesh);
    }
}

static void test_concave_face_keeps_its_corner_uvs(void **state)
{
    scree_mesh *mesh = read_text(*state, TEXT FACES(1) "property list uchar float texcoord\n" VERTICES(4) END
                                 "4 0 1 2 3 8 0 0 2 1 4 0 2 3\n0 0 0\n2 1 0\n4 0 0\n2 3 0\n");
    assert_int_equal(mesh->vertex_count, 6);
    for (size_t triangle = 0; triangle < 2; triangle++) {
        const float *p = mesh->positions + 9 * triangle;
        CHECK((p[3] - p[0]) * (p[7] - p[1]) - (p[4] - p[1]) * (p[6] - p[0]) == 4, "triangle %zu", triangle);
    }
    for (size_t vertex = 0; vertex < 6; vertex++)
        assert_memory_equal(mesh->uvs[0] + 2 * vertex, mesh->positions + 3 * vertex, 2 * sizeof(float));
    scree_mesh_destroy(mesh);
}

static void test_empty_texcoord_lists_add_no_uvs(void **state)
{
    scree_mesh *mesh =
        read_text(*state, TEXT VERTICES(3) FACES(1) "property list uchar float texcoord\n" END CORNERS "3 0 1 2 0\n");
    assert_null(mesh->uvs[0]);
    scree_mesh_destroy(mesh);
}

static void test_strips_alternate_and_restart(void **state)
{
    scree_mesh *mesh =
        read_text(*state, TEXT VERTICES(6) STRIPS(2) END CORNERS CORNERS "11\n0 1 2 3 4 -1\n5 -1\n5 4 3\n4 0 1 2 -1\n");
    assert_int_equal(mesh->triangle_count, 5);
    CHECK_ARRAY(mesh->indices, uint32_t, 0, 1, 2, 2, 1, 3, 2, 3, 4, 5, 4, 3, 0, 1, 2);
    scree_mesh_destroy(mesh);
}

static void test_materials(void **state)
{
    scree_mesh *mesh = read_text(
        *state,
        TEXT VERTICES(3) STRIPS(1) FACES(
            3) "property int material_index\n"
               "element material 2\n" RGB(uchar) "property float metallic\n" END CORNERS
                                                 "3 0 1 2\n4 0 1 2 2 1\n3 0 1 2 -1\n3 0 1 2 0\n255 0 188 1\n0 0 0 0\n");
    assert_int_equal(mesh->material_count, 3);
    CHECK_ARRAY(mesh->triangle_materials, uint16_t, 2, 1, 1, 2, 0);
    const float *color = mesh->materials[0].base_color;
    CHECK(color[0] == 1 && color[1] == 0 && fabs(color[2] - 0.5029) < 1e-4, "%g %g %g", color[0], color[1], color[2]);
    assert_true(mesh->materials[0].metallic == 1);
    scree_mesh_destroy(mesh);

    mesh = read_text(*state, TEXT VERTICES(3) FACES(1) "property uchar material_index\n" END CORNERS "3 0 1 2 4\n");
    assert_int_equal(mesh->material_count, 5);
    CHECK_ARRAY(mesh->triangle_materials, uint16_t, 4);
    scree_mesh_destroy(mesh);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_spelling_and_layout_do_not_matter),
        cmocka_unit_test(test_binary_data_may_begin_with_a_line_feed),
        cmocka_unit_test(test_bad_geometry_passes_through),
        cmocka_unit_test(test_normals_and_uv_sets),
        cmocka_unit_test(test_colour_ranges),
        cmocka_unit_test(test_placeholder_colours_never_hide_painted_ones),
        cmocka_unit_test(test_concave_face_keeps_its_corner_uvs),
        cmocka_unit_test(test_empty_texcoord_lists_add_no_uvs),
        cmocka_unit_test(test_strips_alternate_and_restart),
        cmocka_unit_test(test_materials),
    };
    return cmocka_run_group_tests(tests, context_set_up, context_tear_down);
}
