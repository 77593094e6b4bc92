/* Reading with so little memory that everything goes through scratch files must change nothing. */
#include "samples.h"
#include "support/allocator.h"
#include "support/same_mesh.h"

#include <stdio.h>

enum { POINT_COUNT = 6000, FACE_COUNT = 15000, STRIP_LENGTH = 30000, TINY_MEMORY = 16 << 10 };

static void print_randoms(FILE *file, uint64_t *seed, int count, uint32_t limit)
{
    for (int i = 0; i < count; i++)
        fprintf(file, " %u", random_bits(seed) % limit);
}

/* Corners are picked at random, so most polygons are concave and use vertices from all over the file. */
static scratch_path save_ply(void)
{
    scratch_path path = scratch("large.ply");
    FILE *file = fopen(path.text, "w");
    assert_non_null(file);
    fputs(TEXT STRIPS(1) FACES(15000) RGB(float) "property list uchar float texcoord\nproperty int material_index\n"
                                                 "element extra 1\nproperty list int int values\n" VERTICES(6000) END,
          file);
    uint64_t seed = 1;
    fprintf(file, "%d", STRIP_LENGTH);
    for (int i = 0; i < STRIP_LENGTH; i++)
        fprintf(file, " %d", i % POINT_COUNT);
    for (int face = 0; face < FACE_COUNT; face++) {
        int corners = 3 + (int)(random_bits(&seed) % 4), uv_count = face % 7 ? 2 * corners : 0;
        fprintf(file, "\n%d", corners);
        print_randoms(file, &seed, corners, POINT_COUNT);
        print_randoms(file, &seed, 3, 256);
        fprintf(file, " %d", uv_count);
        print_randoms(file, &seed, uv_count + 1, 9);
    }
    fprintf(file, "\n%d", STRIP_LENGTH);
    print_randoms(file, &seed, STRIP_LENGTH, 9);
    for (int point = 0; point < POINT_COUNT; point++) {
        fputs("\n", file);
        print_randoms(file, &seed, 3, 1000);
    }
    fclose(file);
    return path;
}

static scratch_path save_obj(const char *last_line)
{
    scratch_path path = scratch("large.obj");
    FILE *file = fopen(path.text, "w");
    assert_non_null(file);
    uint64_t seed = 2;
    for (uint32_t face = 1; face <= FACE_COUNT; face++) {
        fputs("v", file);
        print_randoms(file, &seed, face / 1000 % 2 ? 6 : 3, 200);
        fprintf(file, "\r\nvn 0 %u 1\rvt %u 0\nusemtl %u\nf", face, face, face / 100 % 90);
        for (uint32_t corner = 3 + random_bits(&seed) % 4; corner; corner--) {
            fprintf(file, " -%u", 1 + random_bits(&seed) % face);
            if (face / 500 % 2) fprintf(file, "/-1/%u", 1 + random_bits(&seed) % FACE_COUNT);
            if (corner == 2) fputs(" \\\r\n", file);
        }
        fputs("\r\n", file);
    }
    fputs(last_line, file);
    fclose(file);
    return path;
}

static void check_memory_does_not_matter(scree_context *roomy, scratch_path path)
{
    scree_mesh *expected = read_path(roomy, path);
    for (uint32_t threads = 1; threads <= 3; threads += 2) {
        scree_context *tight = cramped_context(threads * TINY_MEMORY, threads, (scree_hooks){0});
        scree_mesh *mesh = read_path(tight, path);
        check_same_mesh(mesh, expected, path.text);
        scree_mesh_destroy(mesh);
        scree_context_destroy(tight);
    }
    scree_mesh_destroy(expected);
}

static void test_ply(void **state) { check_memory_does_not_matter(*state, save_ply()); }
static void test_obj(void **state) { check_memory_does_not_matter(*state, save_obj("")); }

static void test_a_long_strip_is_not_broken_where_its_parts_meet(void **state)
{
    scree_mesh *mesh = read_path(*state, save_ply());
    for (size_t triangle = 0; triangle < STRIP_LENGTH - 2; triangle++) {
        const float *first = mesh->positions + 9 * triangle + 3 * (triangle % 2);
        if (triangle >= 2) assert_memory_equal(first, mesh->positions + 9 * (triangle - 2) + 6, 3 * sizeof *first);
    }
    scree_mesh_destroy(mesh);
}

static void test_lines_are_counted_across_pieces(void **state)
{
    (void)state;
    scree_context *tight = cramped_context(TINY_MEMORY, 2, (scree_hooks){0});
    CHECK_REFUSED(read_and_drop(tight, save_obj("v\n").text, &error), SCREE_ERROR_FORMAT, "line 90001: ");
    scree_context_destroy(tight);
}

static void test_a_polygon_beyond_the_memory_is_refused(void **state)
{
    const char *starts[] = {
        "v 0 0 0\nf", TEXT VERTICES(3) "element face 1\nproperty list int int vertex_indices\n" END CORNERS "20000"};
    scree_context *tight = cramped_context(TINY_MEMORY, 1, (scree_hooks){0});
    for (size_t i = 0; i < sizeof starts / sizeof *starts; i++) {
        scratch_path path = save_text("polygon", starts[i]);
        FILE *file = fopen(path.text, "a");
        assert_non_null(file);
        for (int corner = 0; corner < 20000; corner++)
            fputs(" 1", file);
        fclose(file);
        CHECK_REFUSED(read_and_drop(tight, path.text, &error), SCREE_ERROR_LIMIT, "too long to read in the memory");
        CHECK_OK(read_and_drop(*state, path.text, &error));
    }
    scree_context_destroy(tight);
}

static void test_failures_while_spilling_leak_nothing(void **state)
{
    (void)state;
    scratch_path path = save_text("small.obj", "v 0 0 0\nv 2 1 0\nv 4 0 0\nv 2 3 0\nvt 0 0\nf 1/1 2 3 4\n");
    scree_status status = SCREE_ERROR_MEMORY;
    for (size_t nth = 1; status == SCREE_ERROR_MEMORY; nth++) {
        test_allocator allocator = {0};
        scree_context *context = cramped_context(1, 1, test_allocator_hooks(&allocator));
        if (nth == 1)
            CHECK_REFUSED(WITH_FILE_LIMIT(read_and_drop(context, path.text, &error)), SCREE_ERROR_IO, "scratch");
        allocator.refused_request = allocator.requests + nth;
        status = read_and_drop(context, path.text, &(scree_error){0});
        scree_context_destroy(context);
        assert_int_equal(allocator.live_blocks, 0);
    }
    assert_int_equal(status, SCREE_OK);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_ply),
        cmocka_unit_test(test_obj),
        cmocka_unit_test(test_a_long_strip_is_not_broken_where_its_parts_meet),
        cmocka_unit_test(test_lines_are_counted_across_pieces),
        cmocka_unit_test(test_a_polygon_beyond_the_memory_is_refused),
        cmocka_unit_test(test_failures_while_spilling_leak_nothing),
    };
    return cmocka_run_group_tests(tests, context_set_up, context_tear_down);
}
