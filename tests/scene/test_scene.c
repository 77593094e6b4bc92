/* A scene's ids, counts and bounds. Its pictures are tested with the renderer. */
#include "support/studio.h"

static model box;

static int set_up(void **state)
{
    if (context_set_up(state)) return 1;
    scree_mesh shape = {0};
    shape_add_part(&shape, shape_box(2), placed(xyz(5, -3, 1), 0.5));
    box = model_build(*state, shape);
    return 0;
}

static int tear_down(void **state)
{
    model_release(&box);
    return context_tear_down(state);
}

static void check_description(const studio *set, uint32_t step)
{
    uint64_t count = 0;
    vector low = {0}, high = {0};
    for (const studio_instance *instance = set->instances; instance < set->instances + set->instance_count;
         instance++) {
        if (!instance->of) continue;
        if (count++ == 0) low = high = transformed(&instance->transform, mesh_position(&box.mesh, 0));
        for (uint32_t v = 0; v < box.mesh.vertex_count; v++) {
            vector corner = transformed(&instance->transform, mesh_position(&box.mesh, v));
            low = least(low, corner), high = greatest(high, corner);
        }
    }
    scree_scene_info info = scree_scene_describe(set->scene);
    assert_int_equal(info.instances, count);
    assert_int_equal(info.triangles, count * box.mesh.triangle_count);
    double off = gap(of_doubles(info.bounds[0]), low) + gap(of_doubles(info.bounds[1]), high);
    CHECK(off < 1e-4, "step %u: the bounds are %g off", step, off);
}

static void counts_and_bounds_follow_edits(void **state)
{
    studio set = studio_open(*state);
    uint64_t seed = 1;
    studio_scatter(&set, &box, 300, 1e8, 1, &seed);
    for (uint32_t id = 0; id < 400; id++) {
        if (id % 3 == 0) check_description(&set, id);
        if (id < 100) studio_scatter(&set, &box, 1, 1e6 * id, 2, &seed);
        if (id % 2) studio_move(&set, set.instance_count - 1, placed(random_point(&seed, 2e8), -3));
        studio_remove(&set, id);
    }
    check_description(&set, 400);
    studio_close(&set);
}

static void bad_transforms_change_nothing(void **state)
{
    const double bad[] = {NAN, INFINITY, -1e300, 1e30};
    studio set = studio_open(*state);
    studio_add(&set, &box, scree_transform_identity());
    for (uint32_t i = 0; i < 12 * COUNT_OF(bad); i++) {
        scree_transform batch[40];
        for (size_t k = 0; k < COUNT_OF(batch); k++)
            batch[k] = placed(xyz(100, 0, 0), 1);
        batch[35].m[i % 3][i / 3 % 4] = batch[21].m[i % 3][i / 3 % 4] = bad[i / 12];
        CHECK_REFUSED(scree_scene_add(set.scene, box.asset, batch, COUNT_OF(batch), NULL, &error), SCREE_ERROR_ARGUMENT,
                      "matrix 21");
        CHECK_REFUSED(scree_scene_move(set.scene, 0, &batch[21], &error), SCREE_ERROR_ARGUMENT, "instance 0");
        check_description(&set, i);
    }
    assert_int_equal(studio_add(&set, &box, placed(xyz(9, 0, 0), 1)), 1);
    check_description(&set, 0);
    studio_close(&set);
}

static void unknown_ids_and_too_many_instances_are_refused(void **state)
{
    studio set = studio_open(*state);
    scree_transform identity = scree_transform_identity();
    studio_remove(&set, studio_add(&set, &box, identity));
    CHECK_REFUSED(scree_scene_remove(set.scene, 0, &error), SCREE_ERROR_ARGUMENT, "no instance 0");
    CHECK_REFUSED(scree_scene_move(set.scene, 0, &identity, &error), SCREE_ERROR_ARGUMENT, "no instance 0");
    CHECK_REFUSED(scree_scene_remove(set.scene, 1, &error), SCREE_ERROR_ARGUMENT, "no instance 1");
    CHECK_REFUSED(scree_scene_add(set.scene, box.asset, &identity, SCREE_MAX_INSTANCES + 1, NULL, &error),
                  SCREE_ERROR_LIMIT, "limit");
    CHECK_REFUSED(scree_scene_add(set.scene, box.asset, &identity, SIZE_MAX, NULL, &error), SCREE_ERROR_LIMIT, "limit");
    CHECK_OK(scree_scene_add(set.scene, box.asset, NULL, 0, NULL, &error));
    assert_int_equal(studio_add(&set, &box, identity), 1);
    studio_close(&set);
}

static void an_asset_that_was_refused_may_be_destroyed(void **state)
{
    studio set = studio_open(*state);
    model passing = model_build(*state, shape_box(1));
    scree_transform bad = placed(xyz(NAN, 0, 0), 1);
    CHECK_REFUSED(scree_scene_add(set.scene, passing.asset, &bad, 1, NULL, &error), SCREE_ERROR_ARGUMENT, "matrix 0");
    model_release(&passing);
    studio_add(&set, &box, scree_transform_identity());
    picture image = studio_draw(&set, view_from(xyz(5, -3, 2), xyz(5, -3, 1), 4, 4));
    assert_int_equal(covered_pixels(&image), 16);
    picture_release(&image);
    studio_close(&set);
}

static void transforms_come_from_a_file(void **state)
{
    /* An image of 2 rows, 3 columns and 4 channels is saved with the shape (2, 3, 4). */
    const float matrices[2][12] = {{1, 0, 0, 10, 0, 1, 0, 0, 0, 0, 1, 0}, {0, 2, 0, 0, -2, 0, 0, 0, 0, 0, 2, 7}};
    scratch_path good = scratch("instances.npy"), bad = scratch("wrong shape.npy");
    CHECK_OK(scree_image_write(*state, &(scree_image){3, 2, 4, SCREE_SAMPLE_FLOAT, matrices}, good.text, &error));
    CHECK_OK(scree_image_write(*state, &(scree_image){4, 2, 3, SCREE_SAMPLE_FLOAT, matrices}, bad.text, &error));
    studio set = studio_open(*state);
    CHECK_REFUSED(scree_scene_add_file(set.scene, box.asset, bad.text, NULL, &error), SCREE_ERROR_FORMAT, "(2, 4, 3)");
    CHECK_OK(scree_scene_add_file(set.scene, box.asset, good.text, NULL, &error));
    scree_scene_info info = scree_scene_describe(set.scene);
    assert_int_equal(info.instances, 2);
    assert_true(gap(of_doubles(info.bounds[0]), xyz(-7, -11, 0.5)) +
                    gap(of_doubles(info.bounds[1]), xyz(15.5, -2.5, 10)) <
                1e-5);
    studio_close(&set);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(counts_and_bounds_follow_edits),
        cmocka_unit_test(bad_transforms_change_nothing),
        cmocka_unit_test(unknown_ids_and_too_many_instances_are_refused),
        cmocka_unit_test(an_asset_that_was_refused_may_be_destroyed),
        cmocka_unit_test(transforms_come_from_a_file),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
