#include "samples.h"
#include "support/allocator.h"

#define TRIANGLE_HEADER TEXT VERTICES(3) FACES(1) END
#define BINARY "ply\nformat binary_little_endian 1.0\n"
#define BYTE_VERTEX "element vertex 1\nproperty char x\nproperty char y\nproperty char z\n"

/* Uses every kind of array that the reader allocates. */
static const char rich_sample[] = TEXT STRIPS(1) VERTICES(4) RGB(float) "property float s\nproperty float t\n" FACES(2)
    RGB(uchar) "property list uchar float texcoord\nproperty int material_index\nelement material 1\n" RGB(uchar) END
    "4 0 1 2 3\n0 0 0 1 1 1 0 0\n2 1 0 1 1 1 0 0\n4 0 0 1 1 1 0 0\n2 3 0 1 1 1 0 0\n"
    "4 0 1 2 3 9 9 9 8 0 0 1 1 2 2 3 3 0\n3 0 1 2 8 8 8 0 -1\n1 2 3";

static const char *const refusals[][2] = {
    {"", "is empty"},
    {"solid cube\n", "is not a PLY file"},
    {"\xff\xfep", "UTF-16"},
    {"ply\nformat binary 1.0\n", "line 2: format \"binary\" is not"},
    {"ply\n" VERTICES(3) END, "no format line"},
    {TEXT VERTICES(3), "no end_header"},
    {TEXT VERTICES(3) CORNERS, "line 7: \"0\" is not format"},
    {TEXT "element\xc2\xa0vertex 3\n", "no-break spaces"},
    {TEXT "element vertex 1,000\n", "line 3: the count of vertex is \"1,000\""},
    {TEXT "element vertex -1\n", "plain digits"},
    {TEXT "property float x\n", "before any element"},
    {TEXT "element vertex 1\nproperty long x\n", "line 4: \"long\" is not a PLY type"},
    {TEXT "element face 1\nproperty list int vertex_indices\n", "property list TYPE TYPE NAME"},
    {TEXT VERTICES(1) VERTICES(1), "declared twice"},
    {TEXT END, "no triangles"},
    {TEXT VERTICES(3) END CORNERS, "no triangles, only 3 points"},
    {TEXT VERTICES(3) FACES(0) END CORNERS, "no triangles, only 3 points"},
    {TRIANGLE_HEADER CORNERS "2 0 1\n", "no face has three corners"},
    {TEXT "element vertex 1\nproperty float x\n" FACES(1) END "0\n3 0 0 0\n", "x, y and z"},
    {TEXT VERTICES(3) "element face 1\nproperty int a\n" END CORNERS "0\n", "no list named vertex_indices"},
    {TRIANGLE_HEADER CORNERS "\n3 1 2 3\n", "face 0 at line 14: vertex 3 does not exist: they are numbered 0 to 2"},
    {TRIANGLE_HEADER CORNERS "3 0 1 -1\n", "vertex -1 does not exist"},
    {TRIANGLE_HEADER CORNERS "3 0 1 1.5\n", "vertex 1.5 does not exist"},
    {TRIANGLE_HEADER CORNERS "-3 0 1 2\n", "cannot have -3 items"},
    {TRIANGLE_HEADER CORNERS "3 0 1", "face 0 at line 13: the file ends here"},
    {TRIANGLE_HEADER "0 0 0\n0,5 0 0\n0 1 0\n3 0 1 2\n", "line 11: \"0,5\" is not a number; write a decimal point"},
    {TRIANGLE_HEADER "0 0 0\n1\xc2\xa0"
                     "0 0\n0 1 0\n3 0 1 2\n",
     "line 11: byte 0xc2"},
    {TRIANGLE_HEADER "0 0 0\n1 0\n0 1 0\n3 0 1 2\n", "vertex 1 at line 11: expected 3 values on the line but found 2"},
    {TEXT VERTICES(2) FACES(1) END "0 0 0 1\n1 0 0 1\n3 0 1 1\n", "vertex 0 at line 10: expected 3 values"},
    {TEXT VERTICES(1) RGB(uchar) FACES(1) END "0 0 0 1 0.5 1\n3 0 0 0\n", "green is 0.5, not a whole number"},
    {TEXT VERTICES(3) STRIPS(1) END CORNERS "3\n0 1\n7\n", "tristrips 0 at line 15: vertex 7"},
    {TEXT VERTICES(3) FACES(1) "property list uchar float texcoord\n" END CORNERS "3 0 1 2 2 0 0\n", "need 6 texcoord"},
    {TEXT VERTICES(3) FACES(1) "property int material_index\nelement material 1\n" END CORNERS "3 0 1 2 1\n",
     "material 1 does not exist"},
    {BINARY BYTE_VERTEX "element face 2\nproperty list char char vertex_indices\n" END "xyz\1\1\3\1\1\1",
     "face 1 at byte 172: vertex 1 does not exist"},
    {BINARY VERTICES(1900000000) FACES(1) END, "declares 1900000000 of element vertex, more than a file of"},
    {TEXT VERTICES(3) FACES(99999999999999999999999) END CORNERS, "cut short"},
    {BINARY BYTE_VERTEX STRIPS(1) END "xyz\x7f\x7f\x7f\x7f", "cannot have 2139062143 items"},
};

static void test_refusals_name_place_and_cause_and_allocate_little(void **state)
{
    (void)state;
    test_allocator allocator = {0};
    scree_context *context = counted_context(&allocator);
    for (size_t i = 0; i < sizeof refusals / sizeof *refusals; i++) {
        scree_error error = {SCREE_OK, ""};
        scree_status status = read_and_drop(context, save_text("bad.ply", refusals[i][0]).text, &error);
        CHECK(status != SCREE_OK && strstr(error.message, "bad.ply: ") && strstr(error.message, refusals[i][1]),
              "expected \"%s\" but got \"%s\"", refusals[i][1], error.message);
    }
    scree_context_destroy(context);
    assert_int_equal(allocator.live_blocks, 0);
    assert_in_range(allocator.largest_bytes, 0, 1 << 20);
}

static void count_message(void *user, const char *message) { *(int *)user += strstr(message, "too low") != NULL; }

static void test_undeclared_rows_are_logged(void **state)
{
    (void)state;
    int messages = 0;
    scree_context_options options = {.hooks = {.user = &messages, .log = count_message}};
    scree_context *context;
    CHECK_OK(scree_context_create(&options, &context, &error));
    scree_mesh_destroy(read_text(context, TRIANGLE_HEADER CORNERS "3 0 1 2\n\n"));
    assert_int_equal(messages, 0);
    scree_mesh_destroy(read_text(context, TRIANGLE_HEADER CORNERS "3 0 1 2\n3 2 1 0\n"));
    assert_int_equal(messages, 1);
    scree_context_destroy(context);
}

static void test_damaged_text(void **state)
{
    (void)state;
    assert_int_equal(check_damage_is_survived(save_text("rich.ply", rich_sample).text, read_and_drop), 0);
}

static void test_any_allocation_may_fail(void **state)
{
    (void)state;
    scratch_path path = save_text("rich.ply", rich_sample);
    check_reading_with_allocations_failing(path.text, read_and_drop);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_refusals_name_place_and_cause_and_allocate_little),
        cmocka_unit_test(test_undeclared_rows_are_logged),
        cmocka_unit_test(test_damaged_text),
        cmocka_unit_test(test_any_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
