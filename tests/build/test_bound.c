/* The stated error bounds the distance between a cut and the source, both ways, at vertices and triangle centres. */
#include "support/model.h"

#define TOLERANCE 1.05

static void check_cut(const model *built, scree_cut_options options, double *loosest)
{
    double stated;
    scree_mesh *cut = take_cut(built->asset, options, &stated);
    reference surface = reference_make(cut);
    double measured = two_way_distance(&built->surface, &surface);
    CHECK(measured <= TOLERANCE * stated + 1e-12, "a cut of %u triangles lies %g away but states %g",
          cut->triangle_count, measured, stated);
    /* Until it is well above the grid, the bound is mostly the allowance for snapping. */
    if (stated > 16 * scree_asset_describe(built->asset).precision) *loosest = fmax(*loosest, stated / measured);
    reference_release(&surface);
    scree_mesh_destroy(cut);
}

static void check_bound(scree_context *context, scree_mesh shape)
{
    model built = model_build(context, shape);
    scree_mesh *root = take_cut(built.asset, (scree_cut_options){.error = INFINITY}, NULL);
    CHECK(root->triangle_count < shape.triangle_count / 8, "%u triangles are left", root->triangle_count);
    double loosest = 0;
    check_cut(&built, (scree_cut_options){.error = INFINITY}, &loosest);
    for (uint32_t budget = shape.triangle_count * 2 / 3; budget > root->triangle_count; budget = budget * 2 / 5)
        check_cut(&built, (scree_cut_options){.max_triangles = budget}, &loosest);
    CHECK(loosest > 0 && loosest < 4, "the bound is up to %g times the true distance", loosest);
    scree_mesh_destroy(root);
    model_release(&built);
}

static void deep_hierarchy(void **state) { check_bound(*state, with_shared_vertices(shape_ball(56, 0.1))); }
static void open_hills(void **state) { check_bound(*state, with_shared_vertices(shape_plate(50, 0.2))); }
static void loose_triangles(void **state) { check_bound(*state, shape_soup(1200, 0.05, 1)); }

static void with_attributes(void **state)
{
    check_bound(*state, with_every_attribute(with_shared_vertices(shape_torus(30))));
}

static void spikes(void **state)
{
    scree_mesh shape = with_shared_vertices(shape_ball(22, 0));
    uint64_t seed = 1;
    for (uint32_t v = 0; v < shape.vertex_count; v++)
        if (random_bits(&seed) % 40 == 0)
            to_doubles((double *)shape.positions_double + 3 * v,
                       times(mesh_position(&shape, v), random_between(&seed, 0.5, 2)));
    check_bound(*state, shape);
}

static void thin_slab_and_wire(void **state)
{
    scree_mesh shape = {0};
    shape_add_part(&shape, shape_ball(16, 0.1), from_axes(xyz(1, 0, 0), xyz(0, 1, 0), xyz(0, 0, 0.003), xyz(0, 0, 0)));
    shape_add_part(&shape, shape_ball(10, 0),
                   from_axes(xyz(0.004, 0, 0), xyz(0, 0.004, 0), xyz(0, 0, 2), xyz(0, 0, 0)));
    check_bound(*state, shape);
}

/* Closing a hole moves no source point, so only the distance from the cut to the source shows it. */
static void flat_plate_with_holes(void **state)
{
    scree_mesh whole = shape_plate(64, 0), shape = {0};
    for (uint32_t t = 0; t < whole.triangle_count; t++) {
        vector p[3];
        mesh_triangle(&whole, t, p);
        if (sin(9 * p[0].x) * sin(7 * p[0].y) < 0.55 + 0.4 * p[0].x) shape_add_triangle(&shape, p[0], p[1], p[2]);
    }
    shape_release(&whole);
    check_bound(*state, shape);
}

static void far_off_doubles(void **state)
{
    scree_mesh shape = {0};
    shape_add_part(&shape, shape_ball(14, 0.1), placed(xyz(6378137.25, -4e8, 1e9 + 0.1), 1));
    check_bound(*state, shape);
}

static void a_coarse_grid_counts_toward_the_bound(void **state)
{
    model built = {.mesh = shape_ball(14, 0.1)};
    built.surface = reference_make(&built.mesh);
    CHECK_OK(scree_asset_build(*state, &built.mesh, &(scree_build_options){.precision = 0.2}, &built.asset, &error));
    assert_true(scree_asset_describe(built.asset).precision == 0.125);
    double loosest = 0;
    for (uint32_t budget = 4000; budget > 20; budget /= 3)
        check_cut(&built, (scree_cut_options){.max_triangles = budget}, &loosest);
    model_release(&built);
}

static void count_warnings(void *user, const char *message) { *(int *)user += strstr(message, "vanish") != NULL; }

/* The one exception to the bound. Counting a stray speck would keep the whole mesh from ever being coarsened. */
static void parts_that_vanish_on_the_grid_are_logged(void **state)
{
    (void)state;
    int warnings = 0;
    scree_context *context;
    CHECK_OK(
        scree_context_create(&(scree_context_options){.hooks = {&warnings, .log = count_warnings}}, &context, &error));
    for (int stray = 0; stray < 2; stray++) {
        scree_mesh shape = shape_box(2);
        vector corner = stray ? xyz(3, 0, 0) : xyz(1, 0, 0);
        shape_add_triangle(&shape, corner, plus(corner, xyz(0, 1e-7, 0)), plus(corner, xyz(0, 0, 1e-7)));
        shape_add_triangle(&shape, xyz(2, 0, 0), xyz(2, 0, 0), xyz(NAN, 0, 0));
        model built = model_build(context, shape);
        assert_int_equal(warnings, stray);
        model_release(&built);
    }
    scree_context_destroy(context);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(deep_hierarchy),
        cmocka_unit_test(open_hills),
        cmocka_unit_test(loose_triangles),
        cmocka_unit_test(with_attributes),
        cmocka_unit_test(spikes),
        cmocka_unit_test(thin_slab_and_wire),
        cmocka_unit_test(flat_plate_with_holes),
        cmocka_unit_test(far_off_doubles),
        cmocka_unit_test(a_coarse_grid_counts_toward_the_bound),
        cmocka_unit_test(parts_that_vanish_on_the_grid_are_logged),
    };
    return cmocka_run_group_tests(tests, context_set_up, context_tear_down);
}
