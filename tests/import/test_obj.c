#include "samples.h"
#include "support/log_book.h"
#include "support/same_mesh.h"

#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#define POINTS "v 0 0 0\nv 1 0 0\nv 0 1 0\n"
#define FACE "f 1 2 3\n"

/* What the tests' context has logged since the last read_logging began. */
static log_book book;

static int set_up(void **state)
{
    *state = logging_context(&book, scree_context_options_default());
    return 0;
}

static scree_mesh *read_logging(scree_context *context, const char *name, const char *text)
{
    book = (log_book){0};
    return read_path(context, save_text(name, text));
}

static void test_spelling_and_layout_do_not_matter(void **state)
{
    const char *texts[] = {
        POINTS FACE,
        POINTS "f -3 -2 -1",
        FACE POINTS,
        "v 0 0 0\nv 1 0 0\nf 1 2\nv 0 1 0 1\nf -3// +2/0/0 3/ # last\n\x1a",
        "\xef\xbb\xbf# C:\\models\\\r\nV\t0 0 0\r\n\r\n  v 1e0 .0 0. \rg a b\nv 0 \\\r\n1\\ \n0\nf 1 \\\n 2 3\\\n",
        "o thing\ns off\nusemtl (null)\n" POINTS "vn 0 0 1\nvt 0\nl 1 \\\n2\np 1\n" FACE,
    };
    for (size_t i = 0; i < sizeof texts / sizeof *texts; i++)
        check_reads_as_plain_triangle(*state, texts[i]);
}

static void test_corners_have_their_own_uvs_and_normals(void **state)
{
    scree_mesh *mesh = read_text(*state, POINTS "vt 1 2\nvt 3 4 5\nvn 0 0 1\n" FACE "f 1/2/1 2/-2 3//-1\n");
    assert_int_equal(mesh->vertex_count, 6);
    CHECK_ARRAY(mesh->uvs[0], float, 0, 0, 0, 0, 0, 0, 3, 4, 1, 2, 0, 0);
    CHECK_ARRAY(mesh->normals, float, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 1);
    scree_mesh_destroy(mesh);

    mesh = read_text(*state, POINTS "vt 1 2\nvt 3 4\nvt 5 6\nf 1/1 2/2 3/3\nf 3/3 2/2 1/1\n");
    assert_int_equal(mesh->vertex_count, 3);
    CHECK_ARRAY(mesh->uvs[0], float, 1, 2, 3, 4, 5, 6);
    scree_mesh_destroy(mesh);
}

static void test_concave_face_keeps_its_corner_uvs(void **state)
{
    scree_mesh *mesh =
        read_text(*state, "v 0 0 0\nv 2 1 0\nv 4 0 0\nv 2 3 0\nvt 2 3\nvt 4 0\nvt 2 1\nvt 0 0\nf 1/4 2/3 3/2 4/1\n");
    for (size_t triangle = 0; triangle < 2; triangle++) {
        const float *p = mesh->positions + 9 * triangle;
        CHECK((p[3] - p[0]) * (p[7] - p[1]) - (p[4] - p[1]) * (p[6] - p[0]) == 4, "triangle %zu", triangle);
    }
    for (size_t vertex = 0; vertex < 6; vertex++)
        assert_memory_equal(mesh->uvs[0] + 2 * vertex, mesh->positions + 3 * vertex, 2 * sizeof(float));
    scree_mesh_destroy(mesh);
}

static void test_vertex_colours(void **state)
{
    const char *texts[] = {
        "v 0 0 0\nv 1 0 0 1 0.2 0\nv 0 1 0\n" FACE,
        "v 0 0 0 255 255 255 1\nv 1 0 0 255 51 0\nv 0 1 0\n" FACE,
        POINTS "# The MRGB block\n#MRGB 00ffffff80FF3300\n#MRGB ffffffff\n" FACE,
    };
    for (size_t i = 0; i < sizeof texts / sizeof *texts; i++) {
        scree_mesh *mesh = read_text(*state, texts[i]);
        CHECK_ARRAY(mesh->colors, uint8_t, 255, 255, 255, 255, 255, 51, 0, 255, 255, 255, 255, 255);
        scree_mesh_destroy(mesh);
    }
}

static void test_doubles_only_where_floats_lose_digits(void **state)
{
    scree_mesh *mesh = read_text(*state, "v 500000.001 4100000.002 0\nv 900000 0 0\nv 0 1 0\n" FACE);
    CHECK_ARRAY(mesh->positions_double, double, 500000.001, 4100000.002);
    scree_mesh_destroy(mesh);
    mesh = read_text(*state, "v 100.000001 0 0\nv 100.01 0 0\nv 100 0.01 0\n" FACE);
    assert_non_null(mesh->positions_double);
    scree_mesh_destroy(mesh);
    mesh = read_text(*state, "v 0.1234567890123 nan 0\nv 100.7 0 0\nv 0 1 0\n" FACE);
    CHECK_ARRAY(mesh->positions, float, 0.1234567890123f);
    scree_mesh_destroy(mesh);
}

static void test_materials(void **state)
{
    save_text("first one.mtl", "newmtl unused\nKd 0 0 0\nnewmtl  red paint \r\n\tkd 1 0 0.5 # pink\rNs 30\n");
    save_text("second.MTL", "newmtl red paint\nKd 0 1 0\nnewmtl steel\nPr 0.25\nNs 900\nPm 1\nKd 0.5\nKd 0,1 0 0");
    scree_mesh *mesh = read_logging(
        *state, "model.obj",
        "mtllib first one.mtl D:\\work\\second.MTL\nmtllib \"gone.mtl\" gone.mtl\n" POINTS FACE
        "usemtl unused\nusemtl steel\nf 1 2 3 1\nusemtl red paint\n" FACE "usemtl lost\n" FACE "usemtl steel\n" FACE);
    assert_int_equal(mesh->material_count, 4);
    CHECK_ARRAY(mesh->triangle_materials, uint16_t, 0, 1, 1, 2, 3, 1);
    assert_memory_equal(&mesh->materials[1], (&(scree_material){{0.5f, 0.5f, 0.5f}, 0.25f, 1}), sizeof(scree_material));
    assert_memory_equal(&mesh->materials[2], (&(scree_material){{1, 0, 0.5f}, 0.5f, 0}), sizeof(scree_material));
    check_logged(&book, "model.obj: the material library gone.mtl is missing");
    check_logged(&book, "\"lost\" is not defined");
    check_logged(&book, "second.MTL: line 8: ignoring \"Kd 0,1 0 0\"");
    assert_int_equal(book.messages, 3);
    scree_mesh_destroy(mesh);
}

static bool finds_library(scree_context *context, const char *name)
{
    char text[1024];
    snprintf(text, sizeof text, "mtllib %s\nusemtl red\n" POINTS FACE, name);
    scree_mesh *mesh = read_logging(context, "models/model.obj", text);
    bool found = mesh->material_count == 1;
    scree_mesh_destroy(mesh);
    return found;
}

static void test_libraries_stay_under_the_model_or_the_working_directory(void **state)
{
    const char *folders[] = {"models", "models/inner", "models-other", "elsewhere"};
    for (size_t i = 0; i < sizeof folders / sizeof *folders; i++)
        assert_int_equal(mkdir(scratch(folders[i]).text, S_IRWXU), 0);
    save_text("models/inner/near.mtl", "newmtl red\n");
    scratch_path far = save_text("models-other/far.mtl", "newmtl red\n");
    assert_int_equal(symlink(far.text, scratch("models/link.mtl").text), 0);
    char home[PATH_MAX];
    assert_non_null(getcwd(home, sizeof home));

    const char *outside[] = {"../models-other/far.mtl", far.text, "link.mtl"};
    for (size_t i = 0; i < sizeof outside / sizeof *outside; i++) {
        assert_int_equal(chdir(scratch("elsewhere").text), 0);
        assert_true(finds_library(*state, ".\\inner\\near.mtl"));
        assert_false(finds_library(*state, outside[i]));
        check_logged(&book, "outside the model's folder");
        assert_int_equal(chdir(scratch("").text), 0);
        assert_true(finds_library(*state, outside[i]));
    }
    assert_false(finds_library(*state, "inner"));
    check_logged(&book, "is a directory");
    assert_int_equal(chdir(home), 0);
}

static void test_what_is_left_out_is_logged(void **state)
{
    scree_mesh_destroy(
        read_logging(*state, "odd.obj", POINTS "#MRGB ffffffff\nsurf 0 1\nwho\nwhat\nf 1//1 2//1 3//1\n"));
    check_logged(&book, "1 colours for 3 vertices");
    check_logged(&book, "line 5: ignoring free-form surfaces");
    check_logged(&book, "line 6: ignoring \"who\"");
    check_logged(&book, "the file has no normals");
    assert_int_equal(book.messages, 4);
}

static void test_refusals_name_place_and_cause(void **state)
{
    const char *refusals[][2] = {
        {POINTS, "no triangles, only 3 points"},
        {POINTS "f 1 2 4\n" FACE, "line 4: vertex 4 does not exist: the file has 3"},
        {POINTS "f 0 1 2\n", "line 4: vertex 0 does not exist"},
        {POINTS "f 1 \\\n2 -4\n", "line 5: vertex -4 does not exist"},
        {POINTS "f 1 2 99999999999999999999999\n", "is not a corner"},
        {POINTS "vt 0 0\nf 1/1 2/2 3/1\n", "line 5: UV 2 does not exist"},
        {POINTS "f 1 2 3.5\n", "\"3.5\" is not a corner"},
        {"v 0,5 0 0\n", "line 1: \"0,5\" is not a number; write a decimal point"},
        {"v 0 0\n", "has 2 values"},
        {POINTS "vn 0 0\n", "vn needs three"},
        {POINTS "v\xc2\xa0z 0 0\n", "line 4: byte 0xc2"},
        {POINTS "1 2 3\n", "line 4: \"1\" is not an OBJ statement"},
        {POINTS "#MRGB ffff\n", "eight hex digits"},
    };
    for (size_t i = 0; i < sizeof refusals / sizeof *refusals; i++)
        CHECK_REFUSED(read_and_drop(*state, save_text("bad.obj", refusals[i][0]).text, &error), SCREE_ERROR_FORMAT,
                      refusals[i][1]);
    static const char ended[] = POINTS FACE "\0\n";
    CHECK_OK(read_and_drop(*state, save_bytes("good.obj", ended, sizeof ended - 1).text, &error));
    static const char holed[] = POINTS "\0\0" FACE;
    CHECK_REFUSED(read_and_drop(*state, save_bytes("bad.obj", holed, sizeof holed - 1).text, &error),
                  SCREE_ERROR_FORMAT, "line 4: holds a zero byte");
}

static scree_status read_beside_library(scree_context *context, const char *path, scree_error *error)
{
    (void)path;
    scratch_path model = save_text("user.obj", "mtllib damaged\nusemtl a\n" POINTS FACE);
    return read_and_drop(context, model.text, error);
}

static void test_damage_and_failing_allocations(void **state)
{
    (void)state;
    scratch_path library = save_text("a.mtl", "newmtl a\nKd 1 0 0\nNs 9\nPr 1\nPm 0\n");
    scratch_path path =
        save_text("rich.obj", "mtllib a.mtl \"b\"\nv 0 0 0 1 1 1\nv 2 1 0\nv 4 0 \\\n0\nv 2 3 0\n"
                              "#MRGB ffffffff\nvt 0 1\nvn 0 0 1\n" FACE "usemtl a\nf 1/1/1 2 -2 4//1\n");
    check_damage_is_survived(path.text, read_and_drop);
    check_damage_is_survived(library.text, read_beside_library);
    check_reading_with_allocations_failing(path.text, read_and_drop);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_spelling_and_layout_do_not_matter),
        cmocka_unit_test(test_corners_have_their_own_uvs_and_normals),
        cmocka_unit_test(test_concave_face_keeps_its_corner_uvs),
        cmocka_unit_test(test_vertex_colours),
        cmocka_unit_test(test_doubles_only_where_floats_lose_digits),
        cmocka_unit_test(test_materials),
        cmocka_unit_test(test_libraries_stay_under_the_model_or_the_working_directory),
        cmocka_unit_test(test_what_is_left_out_is_logged),
        cmocka_unit_test(test_refusals_name_place_and_cause),
        cmocka_unit_test(test_damage_and_failing_allocations),
    };
    return cmocka_run_group_tests(tests, set_up, context_tear_down);
}
