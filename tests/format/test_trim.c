/* Trimming an asset, and accounting for its bytes. */
#include "support/closed.h"
#include "support/memory_file.h"
#include "support/studio.h"

static scree_context *context;
static model whole;

static int set_up(void **state)
{
    (void)state;
    context = context_with(2, SCREE_INSTRUCTIONS_BEST);
    whole = model_build(context, with_linear_uvs(with_shared_vertices(shape_ball(28, 0.1)), 1));
    return 0;
}

static int tear_down(void **state)
{
    (void)state;
    model_release(&whole);
    scree_context_destroy(context);
    return 0;
}

static scree_asset *trim(const scree_asset *asset, scree_trim_options options)
{
    scree_asset *trimmed;
    CHECK_OK(scree_asset_trim(asset, &options, &trimmed, &error));
    return trimmed;
}

/* Gives the bytes of each part. */
static scree_level_info check_breakdown(const scree_asset *asset, size_t file_bytes)
{
    scree_asset_info info = scree_asset_describe(asset);
    scree_level_info sums = {0};
    uint64_t bytes = info.table_bytes;
    for (const scree_level_info *level = info.levels; level < info.levels + info.level_count; level++) {
        sums.groups += level->groups, sums.clusters += level->clusters;
        for (int part = 0; part < SCREE_PART_COUNT; part++)
            sums.bytes[part] += level->bytes[part], bytes += level->bytes[part];
    }
    assert_true(bytes == file_bytes && info.file_bytes == file_bytes);
    assert_true(sums.groups == info.groups && sums.clusters == info.clusters);
    return sums;
}

static picture draw(scree_asset *asset, scree_view view)
{
    studio set = studio_open(context);
    studio_add(&set, &(model){.asset = asset}, scree_transform_identity());
    picture image = studio_draw(&set, view);
    studio_close(&set);
    return image;
}

static void check_finest_cut(const scree_asset *trimmed, scree_trim_options options)
{
    double bound;
    scree_mesh *finest = take_cut(trimmed, scree_cut_options_default(), &bound);
    check_closed(finest, "trimming to an error of", bound);
    assert_true(finest->triangle_count < whole.mesh.triangle_count);
    assert_true(!options.error || options.max_bytes || bound <= options.error);
    assert_true(!options.max_triangles || finest->triangle_count <= options.max_triangles);
    CHECK(finest->triangle_count >= options.max_triangles / 8, "only %u triangles remain", finest->triangle_count);
    reference surface = reference_make(finest);
    double distance = two_way_distance(&surface, &whole.surface);
    CHECK(distance <= bound, "it lies %g from the source but states %g", distance, bound);
    reference_release(&surface);
    scree_mesh_destroy(finest);
}

static void check_trim(scree_trim_options options)
{
    scree_asset *trimmed = trim(whole.asset, options), *opened;
    memory_file file = {.content = asset_bytes(trimmed)};
    CHECK_OK(memory_file_open(context, &file, &opened, &error));
    CHECK_OK(scree_asset_verify(opened, &error));
    check_breakdown(opened, file.content.size);
    assert_true(!options.max_bytes || file.content.size <= options.max_bytes);
    assert_true(file.content.size >= options.max_bytes / 8);
    check_finest_cut(opened, options);

    scree_view far = view_from(xyz(3, 4, 12), xyz(0, 0, 0), 64, 64);
    picture image = draw(opened, far);
    assert_true(covered_pixels(&image) > 20);
    check_same_picture(image, draw(whole.asset, far), "the far view", 0);

    scree_trim_options further = {.max_triangles = 300};
    scree_asset *twice = trim(opened, further), *once = trim(whole.asset, further);
    file_content expected = asset_bytes(once);
    check_same_bytes(asset_bytes(twice), expected);
    scree_asset *assets[] = {once, twice, opened, trimmed};
    for (size_t i = 0; i < COUNT_OF(assets); i++)
        scree_asset_destroy(assets[i]);
    free(expected.bytes);
    free(file.content.bytes);
}

static void by_error(void **state)
{
    (void)state;
    check_trim((scree_trim_options){.error = 0.06});
}

static void by_triangles(void **state)
{
    (void)state;
    check_trim((scree_trim_options){.max_triangles = 8000});
    check_trim((scree_trim_options){.max_triangles = 1500});
}

static void by_size(void **state)
{
    (void)state;
    check_trim((scree_trim_options){.max_bytes = scree_asset_describe(whole.asset).file_bytes - 1});
    check_trim((scree_trim_options){.error = 1e-9, .max_bytes = scree_asset_describe(whole.asset).file_bytes / 4});
}

static void budgets_that_fit_exactly_change_nothing(void **state)
{
    (void)state;
    file_content file = asset_bytes(whole.asset);
    scree_asset *same = trim(whole.asset, (scree_trim_options){0, whole.mesh.triangle_count, file.size});
    check_same_bytes(asset_bytes(same), file);
    scree_asset_destroy(same);
    free(file.bytes);
}

static void the_root_always_remains(void **state)
{
    (void)state;
    scree_asset *root = trim(whole.asset, (scree_trim_options){.error = INFINITY});
    CHECK_OK(scree_asset_verify(root, &error));
    assert_int_equal(scree_asset_describe(root).groups, 1);
    check_finest_cut(root, (scree_trim_options){0});
    scree_asset_destroy(root);
    const scree_trim_options impossible[] = {{.max_triangles = 1}, {.max_bytes = 200}, {.error = -1}, {.error = NAN}};
    const char *causes[] = {"triangles", "bytes", "error", "error"};
    for (size_t i = 0; i < COUNT_OF(impossible); i++)
        CHECK_REFUSED(scree_asset_trim(whole.asset, &impossible[i], &root, &error), SCREE_ERROR_ARGUMENT, causes[i]);
}

static void the_breakdown_adds_up_and_charges_only_what_is_there(void **state)
{
    (void)state;
    for (int attributes = 0; attributes < 2; attributes++) {
        model built = model_build(context, attributes ? with_every_attribute(shape_ball(8, 0.1)) : shape_ball(8, 0.1));
        file_content file = asset_bytes(built.asset);
        scree_level_info sums = check_breakdown(built.asset, file.size);
        for (int part = 0; part < SCREE_PART_COUNT; part++)
            assert_int_equal(sums.bytes[part] > 0, attributes || part <= SCREE_PART_NORMALS);
        free(file.bytes);
        model_release(&built);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(by_error),
        cmocka_unit_test(by_triangles),
        cmocka_unit_test(by_size),
        cmocka_unit_test(budgets_that_fit_exactly_change_nothing),
        cmocka_unit_test(the_root_always_remains),
        cmocka_unit_test(the_breakdown_adds_up_and_charges_only_what_is_there),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
