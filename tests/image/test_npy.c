#include "base/memory.h"
#include "image/npy.h"
#include "support/files.h"

#include <stdio.h>

#define HEADER(dtype, fortran, shape) "{'descr': " dtype ", 'fortran_order': " fortran ", 'shape': " shape ", }\n"

enum { COUNT = 2 * 3 * 4 };

static scratch_path save_npy(int version, const char *header, const void *values, size_t bytes)
{
    char file[512] = "\x93NUMPY";
    size_t start = version == 1 ? 10 : 12, length = strlen(header);
    file[6] = (char)version;
    file[8] = (char)length;
    snprintf(file + start, sizeof file - start, "%s", header);
    memcpy(file + start + length, values, bytes);
    return save_bytes("a.npy", file, start + length + bytes);
}

/* The value at [i][j][k] is its place in C order. */
static scratch_path save_sample(int version, bool doubles, bool big_endian, bool fortran)
{
    char header[128], values[8 * COUNT];
    size_t size = doubles ? 8 : 4;
    snprintf(header, sizeof header, HEADER("'%cf%zu'", "%s", "(2, 3, 4)"), big_endian ? '>' : '<', size,
             fortran ? "True" : "False");
    for (size_t place = 0; place < COUNT; place++) {
        size_t i = place / 12, j = place / 4 % 3, k = place % 4, stored = fortran ? i + 2 * j + 6 * k : place;
        float single = (float)place;
        double wide = single;
        const char *bytes = doubles ? (const char *)&wide : (const char *)&single;
        for (size_t byte = 0; byte < size; byte++)
            values[stored * size + byte] = bytes[big_endian ? size - 1 - byte : byte];
    }
    return save_npy(version, header, values, size * COUNT);
}

static void test_every_version_type_and_order(void **state)
{
    for (int mix = 0; mix < 3 * 8; mix++) {
        npy_array array;
        CHECK_OK(npy_read_floats(*state, save_sample(1 + mix / 8, mix & 1, mix & 2, mix & 4).text, &array, &error));
        assert_true(array.rank == 3 && array.shape[0] == 2 && array.shape[1] == 3 && array.shape[2] == 4);
        assert_int_equal(array.is_double, mix & 1);
        for (int i = 0; i < COUNT; i++)
            CHECK((array.is_double ? ((double *)array.values)[i] : ((float *)array.values)[i]) == i, "mix %d", mix);
        memory_release(*state, array.values);
    }
}

static void test_other_spellings_and_shapes(void **state)
{
    const struct {
        const char *header;
        uint32_t rank;
    } cases[] = {{HEADER("'<f4'", "False", "()"), 0},
                 {HEADER("'<f4'", "True", "(0, 3, 4)"), 3},
                 {HEADER("'=f4'", "False", "(1L,)"), 1},
                 {"{\"shape\":(1,1,1,1),\"fortran_order\":True,\"descr\":\"<f4\"}", 4}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        npy_array array;
        CHECK_OK(npy_read_floats(*state, save_npy(1, cases[i].header, &(float){1}, 4).text, &array, &error));
        assert_int_equal(array.rank, cases[i].rank);
        memory_release(*state, array.values);
    }
}

static scree_status read_and_drop(scree_context *context, const char *path, scree_error *error)
{
    npy_array array;
    scree_status status = npy_read_floats(context, path, &array, error);
    memory_release(context, array.values);
    return status;
}

static void test_refusals_name_the_cause(void **state)
{
    const struct {
        const char *header, *words;
        scree_status status;
    } cases[] = {
        {HEADER("'<i8'", "False", "(1,)"), "'<i8' (int64), not float32 or float64; save array.astype",
         SCREE_ERROR_UNSUPPORTED},
        {HEADER("'<f2'", "False", "(1,)"), "float16", SCREE_ERROR_UNSUPPORTED},
        {HEADER("'|O'", "False", "(1,)"), "object", SCREE_ERROR_UNSUPPORTED},
        {HEADER("[('x', '<f4')]", "False", "(1,)"), "structured", SCREE_ERROR_UNSUPPORTED},
        {HEADER("'<f4'", "False", "(1, 1, 1, 1, 1)"), "more than 4 axes", SCREE_ERROR_LIMIT},
        {HEADER("'<f4'", "False", "(-1,)"), "'shape'", SCREE_ERROR_FORMAT},
        {HEADER("'<f8'", "False", "(99999999999, 3, 4)"), "cut short", SCREE_ERROR_FORMAT},
        {HEADER("'<f4'", "False", "(4294967296, 4294967296)"), "cut short", SCREE_ERROR_FORMAT},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        CHECK_REFUSED(read_and_drop(*state, save_npy(1, cases[i].header, &(double){1}, 8).text, &error),
                      cases[i].status, cases[i].words);
    CHECK_REFUSED(read_and_drop(*state, save_text("a.npz", "PK\3\4").text, &error), SCREE_ERROR_UNSUPPORTED, "archive");
    CHECK_REFUSED(read_and_drop(*state, save_text("a.txt", "1 0 0").text, &error), SCREE_ERROR_FORMAT, "not a .npy");
}

static void test_damaged_files(void **state)
{
    (void)state;
    assert_int_equal(check_damage_is_survived(save_sample(2, false, true, true).text, read_and_drop), 0);
}

static void test_any_allocation_may_fail(void **state)
{
    (void)state;
    scratch_path path = save_sample(1, true, false, true);
    check_reading_with_allocations_failing(path.text, read_and_drop);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_every_version_type_and_order), cmocka_unit_test(test_other_spellings_and_shapes),
        cmocka_unit_test(test_refusals_name_the_cause),      cmocka_unit_test(test_damaged_files),
        cmocka_unit_test(test_any_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, context_set_up, context_tear_down);
}
