/* Depth, normals and ids against ray casting. */
#include "support/truth.h"

static model ball, box, torus, hills, sheet;

static int set_up(void **state)
{
    if (context_set_up(state)) return 1;
    ball = model_build(*state, with_every_attribute(with_shared_vertices(shape_ball(7, 0.15))));
    box = model_build(*state, shape_box(1));
    torus = model_build(*state, with_materials(with_face_normals(shape_torus(10)), 7, 3));
    hills = model_build(*state, with_face_normals(shape_plate(14, 0.2)));
    sheet = model_build(*state, shape_plate(1, 0));
    return 0;
}

static int tear_down(void **state)
{
    model *all[] = {&ball, &box, &torus, &hills, &sheet};
    for (size_t i = 0; i < COUNT_OF(all); i++)
        model_release(all[i]);
    return context_tear_down(state);
}

/* Plain, mirrored, sheared and stretched instances that cut through one another. */
static studio still_life(scree_context *context, vector centre, double scale)
{
    const studio_instance instances[] = {
        {&ball, placed(xyz(0, 0, 0), 1)},
        {&ball, from_axes(xyz(-0.8, 0, 0), xyz(0, 0.8, 0), xyz(0, 0, 0.8), xyz(1.4, 0.3, 0))},
        {&ball, from_axes(xyz(0.2, 0, 0), xyz(0, 2, 0), xyz(0, 0, 0.5), xyz(-1.3, 0, 0.6))},
        {&torus, from_axes(xyz(1.5, 0.3, 0), xyz(0.9, 1, 0.4), xyz(0, 0.6, -1), xyz(0, 1, 0.3))},
        {&box, from_axes(xyz(0.5, 0.1, 0), xyz(0.4, 0.5, 0), xyz(0, 0.1, 0.6), xyz(0.2, -0.9, -1.2))},
        {&hills, from_axes(xyz(2.5, 0, 0), xyz(0, 0, -2.5), xyz(0, 1, 0), xyz(0, -0.9, 0))},
    };
    studio set = studio_open(context);
    for (size_t i = 0; i < COUNT_OF(instances); i++) {
        const scree_transform *t = &instances[i].transform;
        studio_add(&set, instances[i].of,
                   from_axes(times(column_of(t, 0), scale), times(column_of(t, 1), scale),
                             times(column_of(t, 2), scale), plus(centre, times(column_of(t, 3), scale))));
    }
    return set;
}

static void check_still_life(scree_context *context, vector centre, double scale, uint32_t views, const char *label)
{
    studio set = still_life(context, centre, scale);
    uint64_t seed = 1;
    for (uint32_t i = 0; i < views; i++) {
        scree_view view = view_from(plus(centre, times(random_direction(&seed), 4 * scale)), centre, 61, 47);
        view.orthographic = i % 2;
        CHECK(check_against_rays(&set, view, label, i) > 0.1, "%s %u shows too little", label, i);
    }
    studio_close(&set);
}

static void perspective_and_orthographic_views(void **state) { check_still_life(*state, xyz(0, 0, 0), 1, 8, "view"); }

static void far_from_the_origin(void **state)
{
    check_still_life(*state, xyz(6378137.1, -1234567.8, 3e6 + 0.3), 1, 2, "on the Earth");
    check_still_life(*state, xyz(1e10 + 0.37, 3e9, -7e9), 1, 2, "at 1e10");
}

static void tiny_and_huge_scales(void **state)
{
    check_still_life(*state, xyz(0, 0, 0), 1e-6, 2, "at 1e-6");
    check_still_life(*state, xyz(0, 0, 0), 1e-12, 2, "at 1e-12");
    check_still_life(*state, xyz(0, 0, 0), 1e9, 2, "at 1e9");
    check_still_life(*state, xyz(0, 0, 0), 1e16, 2, "at 1e16");
}

static void odd_sizes_and_angles(void **state)
{
    const struct {
        uint32_t width, height;
        double degrees;
    } shots[] = {{1, 1, 30}, {2, 3, 30}, {1, 131, 50}, {259, 1, 0.2}, {130, 67, 170}, {33, 35, 0.5}, {16384, 1, 0.005}};
    studio set = still_life(*state, xyz(0, 0, 0), 1);
    for (uint32_t i = 0; i < COUNT_OF(shots); i++) {
        scree_view view = view_from(xyz(0.5, 1, 3), xyz(0, 0, 0), shots[i].width, shots[i].height);
        view.view_angle_degrees = shots[i].degrees;
        to_doubles(view.up, xyz(0.3, 2, 0));
        CHECK(check_against_rays(&set, view, "shot", i) > 0, "shot %u shows nothing", i);
    }
    studio_close(&set);
}

static void camera_inside_a_room(void **state)
{
    studio set = still_life(*state, xyz(0, 0, 0), 1);
    studio_add(&set, &box, placed(xyz(0, 0, 0), 3));
    uint64_t seed = 2;
    for (uint32_t i = 0; i < 10; i++) {
        scree_view view = random_view(&seed, i % 2 ? 2.99 : 1, 53, 41);
        view.view_angle_degrees = 110;
        CHECK(check_against_rays(&set, view, "view", i) == 1, "view %u sees out of the room", i);
    }
    studio_close(&set);
}

static void eye_plane_cuts_through_instances(void **state)
{
    studio set = still_life(*state, xyz(0, 0, 0), 1);
    uint64_t seed = 3;
    for (uint32_t i = 0; i < 6; i++) {
        scree_view view = random_view(&seed, 1.2, 53, 41);
        view.orthographic = true;
        view.view_angle_degrees = 120;
        CHECK(check_against_rays(&set, view, "view", i) > 0.05, "view %u shows too little", i);
    }
    studio_close(&set);
}

static void check_ground(scree_context *context, double reach, bool orthographic)
{
    studio set = studio_open(context);
    studio_add(&set, &sheet, from_axes(xyz(reach, 0, 0), xyz(0, 0, -reach), xyz(0, 1, 0), xyz(0, 0, 0)));
    studio_add(&set, &ball, placed(xyz(0, 0.5, 0), 1));
    uint64_t seed = 4;
    for (uint32_t i = 0; i < 3; i++) {
        vector eye = plus(xyz(0, 2, 4), random_point(&seed, 1));
        scree_view view = view_from(eye, xyz(0, i * 0.5, 0), 64, 48);
        view.orthographic = orthographic;
        CHECK(check_against_rays(&set, view, "ground of size", (uint32_t)reach) > 0.2, "view %u shows too little", i);
    }
    studio_close(&set);
}

static void ground_past_the_guard_band(void **state)
{
    check_ground(*state, 500, false);
    check_ground(*state, 500, true);
}

/* Past this, the rounding of the far corners to floats moves the plane under the eye by more than the tolerance. */
static void huge_ground_plane(void **state) { check_ground(*state, 1e4, false); }

static void distant_instance_costs_no_depth_precision(void **state)
{
    studio set = still_life(*state, xyz(0, 0, 0), 1);
    studio_add(&set, &box, placed(xyz(0, 0, -1e6), 1));
    scree_view view = view_from(xyz(0.5, 1, 4), xyz(0, 0, 0), 61, 47);
    check_against_rays(&set, view, "perspective view", 0);
    view.orthographic = true;
    check_against_rays(&set, view, "orthographic view", 0);
    studio_close(&set);
}

static void many_instances(void **state)
{
    studio set = studio_open(*state);
    uint64_t seed = 5;
    studio_scatter(&set, &box, 300, 10, 0.5, &seed);
    studio_scatter(&set, &torus, 20, 10, 2, &seed);
    for (uint32_t i = 0; i < 3; i++)
        CHECK(check_against_rays(&set, random_view(&seed, 12, 48, 36), "view", i) > 0.1, "view %u is too empty", i);
    studio_close(&set);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(perspective_and_orthographic_views),
        cmocka_unit_test(far_from_the_origin),
        cmocka_unit_test(tiny_and_huge_scales),
        cmocka_unit_test(odd_sizes_and_angles),
        cmocka_unit_test(camera_inside_a_room),
        cmocka_unit_test(eye_plane_cuts_through_instances),
        cmocka_unit_test(ground_past_the_guard_band),
        cmocka_unit_test(huge_ground_plane),
        cmocka_unit_test(distant_instance_costs_no_depth_precision),
        cmocka_unit_test(many_instances),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
