/* One mesh, written here in every format and type, must always read the same. */
#include "samples.h"

#include <stdio.h>
#include <zlib.h>

enum { ASCII, LITTLE, BIG, FORMAT_COUNT };

typedef struct scalar_type {
    const char *name;
    size_t bytes;
    char kind;
} scalar_type;

static const scalar_type types[] = {
    {"char", 1, 'i'},    {"uchar", 1, 'u'},  {"short", 2, 'i'},  {"ushort", 2, 'u'}, {"int", 4, 'i'},
    {"uint", 4, 'u'},    {"float", 4, 'f'},  {"double", 8, 'f'}, {"int8", 1, 'i'},   {"uint8", 1, 'u'},
    {"int16", 2, 'i'},   {"uint16", 2, 'u'}, {"int32", 4, 'i'},  {"uint32", 4, 'u'}, {"float32", 4, 'f'},
    {"float64", 8, 'f'}, {"int64", 8, 'i'},  {"uint64", 8, 'u'},
};
static const scalar_type *const int32 = &types[4];

typedef struct recipe {
    int format;
    bool gzipped;
    const scalar_type *type;
    uint32_t vertices, faces, padding; /* Padding is the length of a list that the reader must step over. */
} recipe;

static void put(gzFile file, const recipe *how, int value)
{
    if (how->format == ASCII) {
        gzprintf(file, "%d ", value);
        return;
    }
    union {
        int64_t whole;
        float single;
        double wide;
        unsigned char bytes[8];
    } stored = {.whole = value};
    if (how->type->kind == 'f' && how->type->bytes == 4) stored.single = (float)value;
    if (how->type->kind == 'f' && how->type->bytes == 8) stored.wide = value;
    for (size_t i = 0; i < how->type->bytes; i++)
        gzputc(file, stored.bytes[how->format == BIG ? how->type->bytes - 1 - i : i]);
}

static void end_row(gzFile file, const recipe *how, uint32_t padding)
{
    put(file, how, (int)padding);
    while (padding--)
        put(file, how, 1);
    if (how->format == ASCII) gzputs(file, "\r\n");
}

static int coordinate(const recipe *how, size_t i) { return (int)(i * 37 % 101) - (how->type->kind == 'u' ? 0 : 50); }
static uint32_t corner(const recipe *how, size_t i) { return (uint32_t)(i * 7919 % how->vertices); }

static scratch_path write_sample(const recipe *how)
{
    static const char *const formats[] = {"ascii", "binary_little_endian", "binary_big_endian"};
    scratch_path path = scratch("sample");
    gzFile file = gzopen(path.text, how->gzipped ? "wb1" : "wbT");
    gzprintf(file,
             "ply\nformat %2$s 1.0\nelement vertex %3$u\nproperty %1$s x\nproperty %1$s y\nproperty %1$s z\n"
             "property list %1$s %1$s extra\nelement face %4$u\nproperty list %1$s %1$s vertex_indices\n"
             "property list %1$s %1$s extra\nend_header\n",
             how->type->name, formats[how->format], how->vertices, how->faces);
    for (size_t i = 0; i < 3 * (size_t)how->vertices; i++) {
        put(file, how, coordinate(how, i));
        if (i % 3 == 2) end_row(file, how, i == 5 ? how->padding : 0);
    }
    for (size_t face = 0; face < how->faces; face++) {
        put(file, how, 3);
        for (size_t i = 0; i < 3; i++)
            put(file, how, (int)corner(how, 3 * face + i));
        end_row(file, how, face % 1000 < 10 ? face % 3 : 0);
    }
    assert_int_equal(gzclose(file), Z_OK);
    return path;
}

static void check_sample(scree_context *context, const recipe *how)
{
    scree_mesh *mesh = read_path(context, write_sample(how));
    CHECK(mesh->vertex_count == how->vertices && mesh->triangle_count == how->faces, "%s: counts", how->type->name);
    bool doubles = how->type->kind == 'f' && how->type->bytes == 8;
    for (size_t i = 0; i < 3 * (size_t)how->vertices; i++)
        CHECK((doubles ? mesh->positions_double[i] : mesh->positions[i]) == coordinate(how, i),
              "format %d, %s: coordinate %zu", how->format, how->type->name, i);
    for (size_t i = 0; i < 3 * (size_t)how->faces; i++)
        CHECK(mesh->indices[i] == corner(how, i), "format %d, %s: index %zu", how->format, how->type->name, i);
    scree_mesh_destroy(mesh);
}

static void test_every_type_in_every_format(void **state)
{
    for (int format = 0; format < FORMAT_COUNT; format++)
        for (size_t type = 0; type < sizeof types / sizeof *types; type++)
            check_sample(*state, &(recipe){format, type % 2, &types[type], 100, 30, 5});
}

static void test_files_and_rows_longer_than_the_buffers(void **state)
{
    for (int format = 0; format < FORMAT_COUNT; format++)
        check_sample(*state, &(recipe){format, format == BIG, int32, 50000, 100000, 200000});
}

static void test_lines_are_counted_across_buffers(void **state)
{
    scratch_path path = write_sample(&(recipe){ASCII, false, int32, 200000, 1, 0});
    file_content file = load_file(path.text);
    file.bytes[file.size - strlen("0 \r\n")] = 'x';
    path = save_bytes("sample", file.bytes, file.size);
    free(file.bytes);
    scree_mesh *mesh;
    CHECK_REFUSED(scree_mesh_read(*state, path.text, &mesh, &error), SCREE_ERROR_FORMAT, "line 200012: \"x\"");
}

static void test_damaged_binary_and_gzipped_files(void **state)
{
    (void)state;
    assert_int_equal(check_damage_is_survived(write_sample(&(recipe){BIG, false, int32, 4, 3, 1}).text, read_and_drop),
                     0);
    assert_int_equal(check_damage_is_survived(write_sample(&(recipe){ASCII, true, int32, 4, 3, 1}).text, read_and_drop),
                     0);
}

static void test_gzip_checksum_is_checked(void **state)
{
    file_content file = load_file(write_sample(&(recipe){LITTLE, true, int32, 30000, 3, 1}).text);
    file.bytes[file.size - 8] ^= 1;
    scratch_path path = save_bytes("sample", file.bytes, file.size);
    free(file.bytes);
    CHECK_REFUSED(read_and_drop(*state, path.text, &error), SCREE_ERROR_FORMAT, "gzip data is damaged");
}

static void note_progress(void *user, const char *stage, double fraction)
{
    CHECK(strcmp(stage, "Reading") == 0 && fraction >= *(double *)user && fraction <= 1, "%s at %g", stage, fraction);
    *(double *)user = fraction;
}

static bool is_past_half(void *user) { return *(double *)user > 0.5; }

static void test_reading_reports_progress_and_can_be_cancelled(void **state)
{
    (void)state;
    scratch_path path = write_sample(&(recipe){LITTLE, false, int32, 30000, 60000, 0});
    double fraction = 0;
    scree_context_options options = {
        .hooks = {.user = &fraction, .progress = note_progress, .cancelled = is_past_half}};
    scree_context *context;
    CHECK_OK(scree_context_create(&options, &context, &error));
    CHECK_REFUSED(read_and_drop(context, path.text, &error), SCREE_ERROR_CANCELLED, "cancelled");
    CHECK(fraction < 0.8, "reading went on to %g", fraction);
    scree_context_destroy(context);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_every_type_in_every_format),
        cmocka_unit_test(test_files_and_rows_longer_than_the_buffers),
        cmocka_unit_test(test_lines_are_counted_across_buffers),
        cmocka_unit_test(test_damaged_binary_and_gzipped_files),
        cmocka_unit_test(test_gzip_checksum_is_checked),
        cmocka_unit_test(test_reading_reports_progress_and_can_be_cancelled),
    };
    return cmocka_run_group_tests(tests, context_set_up, context_tear_down);
}
