/* Saving and opening .scree files, whole and damaged. */
#include "support/allocator.h"
#include "support/same_mesh.h"
#include "support/studio.h"

#include <unistd.h>

static void a_saved_asset_opens_the_same(void **state)
{
    model built = model_build(*state, with_every_attribute(with_shared_vertices(shape_ball(30, 0.1))));
    file_content saved = asset_bytes(built.asset);
    scratch_path path = save_bytes("no extension", saved.bytes, saved.size);
    model opened = {0};
    CHECK_OK(scree_asset_load(*state, path.text, NULL, &opened.asset, &error));
    CHECK_OK(scree_asset_verify(opened.asset, &error));
    check_same_bytes(asset_bytes(opened.asset), saved);

    scree_asset_info info = scree_asset_describe(opened.asset);
    assert_true(info.groups > 2 && info.file_bytes == saved.size && info.triangles == built.mesh.triangle_count);
    assert_true(info.has_normals && info.has_colors && info.uv_sets == 2 && info.materials == 3);
    scree_mesh *cuts[2];
    picture images[2];
    for (int i = 0; i < 2; i++) {
        const model *own = i ? &opened : &built;
        cuts[i] = take_cut(own->asset, (scree_cut_options){.max_triangles = 3000}, NULL);
        studio set = studio_open(*state);
        studio_add(&set, own, scree_transform_identity());
        images[i] = studio_draw(&set, view_from(xyz(0, 1, 2), xyz(0, 0, 0), 64, 64));
        studio_close(&set);
    }
    check_same_mesh(cuts[1], cuts[0], "the opened asset's cut");
    check_same_picture(images[1], images[0], "the opened asset's picture", 0);

    /* Pages are read late, so this would go wrong if the file were overwritten in place. */
    CHECK_OK(scree_asset_save(opened.asset, path.text, &error));
    check_same_bytes(load_file(path.text), saved);
    scree_mesh_destroy(cuts[0]);
    scree_mesh_destroy(cuts[1]);
    free(saved.bytes);
    model_release(&opened);
    model_release(&built);
}

static file_content small_file(scree_context *context)
{
    model built = model_build(context, with_materials(shape_ball(4, 0.1), 2, 9));
    file_content file = asset_bytes(built.asset);
    model_release(&built);
    return file;
}

static scree_status open_and_verify(scree_context *context, const char *path, scree_error *error)
{
    scree_asset *asset;
    scree_status status = scree_asset_open(context, path, &asset, error);
    if (status == SCREE_OK) status = scree_asset_verify(asset, error);
    scree_asset_destroy(asset);
    return status;
}

static void every_truncation_is_refused_on_opening(void **state)
{
    file_content file = small_file(*state);
    /* One byte too many, to start with. */
    scratch_path path = save_bytes("short.scree", file.bytes, file.size + 1);
    for (size_t size = file.size + 2; size-- > 0;) {
        assert_int_equal(truncate(path.text, (off_t)size), 0);
        scree_asset *asset;
        if (size != file.size)
            CHECK_REFUSED(scree_asset_open(*state, path.text, &asset, &error), SCREE_ERROR_FORMAT, path.text);
    }
    free(file.bytes);
}

static void every_byte_edit_is_refused(void **state)
{
    file_content file = small_file(*state);
    for (size_t at = 0; at < file.size; at++) {
        char original = file.bytes[at];
        file.bytes[at] = (char)(original ^ 1 << at % 8);
        scratch_path path = save_bytes("edited.scree", file.bytes, file.size);
        file.bytes[at] = original;
        bool in_version = at >= 8 && at < 12;
        CHECK_REFUSED(open_and_verify(*state, path.text, &error),
                      in_version ? SCREE_ERROR_UNSUPPORTED : SCREE_ERROR_FORMAT, path.text);
    }
    free(file.bytes);
}

static void a_damaged_page_stops_only_what_needs_it(void **state)
{
    model built = model_build(*state, with_every_attribute(shape_ball(20, 0.1))), opened = {0};
    file_content file = asset_bytes(built.asset);
    file.bytes[file.size - 1] ^= 1;
    scratch_path path = save_bytes("finest page.scree", file.bytes, file.size), copy = scratch("copy.scree");
    CHECK_OK(scree_asset_open(*state, path.text, &opened.asset, &error));
    scree_mesh *cut;
    CHECK_REFUSED(scree_asset_cut(opened.asset, NULL, &cut, NULL, &error), SCREE_ERROR_FORMAT, "page");
    CHECK_REFUSED(scree_asset_save(opened.asset, copy.text, &error), SCREE_ERROR_FORMAT, "page");
    assert_int_not_equal(access(copy.text, F_OK), 0);
    scree_mesh_destroy(take_cut(opened.asset, (scree_cut_options){.max_triangles = 50}, NULL));

    studio set = studio_open(*state);
    studio_add(&set, &opened, scree_transform_identity());
    scree_view close_up = view_from(xyz(0, 0, 1.5), xyz(0, 0, 0), 512, 512),
               coarse = view_from(xyz(0, 0, 9), xyz(0, 0, 0), 16, 16);
    close_up.error_px = 0, close_up.view_angle_degrees = 120;
    CHECK_REFUSED(scree_renderer_draw(set.renderer, &close_up, 1, NULL, NULL, &error), SCREE_ERROR_FORMAT, path.text);
    coarse.error_px = 100;
    studio_draw_views(&set, &coarse, 1);
    studio_close(&set);
    free(file.bytes);
    model_release(&opened);
    model_release(&built);
}

static void files_that_cannot_be_read_or_written(void **state)
{
    scratch_path missing = scratch("no folder/ball.scree"), full = scratch("full.scree");
    CHECK_REFUSED(open_and_verify(*state, missing.text, &error), SCREE_ERROR_IO, missing.text);
    model built = model_build(*state, shape_ball(2, 0));
    CHECK_REFUSED(scree_asset_save(built.asset, missing.text, &error), SCREE_ERROR_IO, missing.text);
    CHECK_REFUSED(WITH_FILE_LIMIT(scree_asset_save(built.asset, full.text, &error)), SCREE_ERROR_IO, full.text);
    assert_int_not_equal(access(full.text, F_OK), 0);
    model_release(&built);
}

static void every_allocation_can_fail(void **state)
{
    file_content file = small_file(*state);
    check_reading_with_allocations_failing(save_bytes("whole.scree", file.bytes, file.size).text, open_and_verify);
    free(file.bytes);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_saved_asset_opens_the_same),
        cmocka_unit_test(every_truncation_is_refused_on_opening),
        cmocka_unit_test(every_byte_edit_is_refused),
        cmocka_unit_test(a_damaged_page_stops_only_what_needs_it),
        cmocka_unit_test(files_that_cannot_be_read_or_written),
        cmocka_unit_test(every_allocation_can_fail),
    };
    return cmocka_run_group_tests(tests, context_set_up, context_tear_down);
}
