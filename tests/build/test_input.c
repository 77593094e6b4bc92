/* Awkward and invalid meshes, limits, cancelling and failed allocations. */
#include "support/allocator.h"
#include "support/model.h"

#include <stdio.h>

/* Any of these that took quadratic time would run for minutes. */
static void check_builds(scree_context *context, scree_mesh shape, uint32_t most_root_triangles)
{
    model built = model_build(context, shape);
    scree_mesh *source = take_cut(built.asset, scree_cut_options_default(), NULL);
    scree_mesh *root = take_cut(built.asset, (scree_cut_options){.error = INFINITY}, NULL);
    assert_int_equal(source->triangle_count, shape.triangle_count);
    assert_in_range(root->triangle_count, 1, most_root_triangles);
    scree_mesh_destroy(source);
    scree_mesh_destroy(root);
    model_release(&built);
}

static vector on_circle(uint32_t i, uint32_t count)
{
    return xyz(cos(2 * M_PI * i / count), sin(2 * M_PI * i / count), 0);
}

static void a_fan_of_50000_triangles(void **state)
{
    enum { COUNT = 50000 };
    scree_mesh fan = {0};
    for (uint32_t i = 0; i < COUNT; i++)
        shape_add_triangle(&fan, xyz(0, 0, 0.3), on_circle(i, COUNT), on_circle((i + 1) % COUNT, COUNT));
    check_builds(*state, with_shared_vertices(fan), 128);
}

static void many_triangles_on_one_edge(void **state)
{
    enum { COUNT = 10000 };
    scree_mesh book = {0};
    for (uint32_t i = 0; i < COUNT; i++)
        shape_add_triangle(&book, xyz(0, 0, -1), xyz(0, 0, 1), on_circle(i, COUNT));
    check_builds(*state, book, 128);
}

static void duplicated_triangles(void **state)
{
    scree_mesh stack = {0}, tripled = {0};
    for (int i = 0; i < 10000; i++)
        shape_add_triangle(&stack, xyz(0, 0, 0), xyz(i % 2, 1 - i % 2, 0), xyz(1 - i % 2, i % 2, 0));
    /* Every vertex is on every border, so nothing need go. */
    check_builds(*state, stack, stack.triangle_count);
    for (int i = 0; i < 3; i++)
        shape_add_part(&tripled, shape_ball(12, 0.1), scree_transform_identity());
    check_builds(*state, tripled, 128);
}

static void random_soup(void **state)
{
    check_builds(*state, shape_soup(5000, 1, 1), 128);
    scree_mesh tangle = with_shared_vertices(shape_soup(5000, 1, 2));
    uint64_t seed = 3;
    for (uint32_t corner = 0; corner < 3 * tangle.triangle_count; corner++)
        ((uint32_t *)tangle.indices)[corner] = random_bits(&seed) % 500 * 3 + corner % 3;
    check_builds(*state, tangle, tangle.triangle_count / 4);
}

static void one_triangle_and_triangles_without_area(void **state)
{
    check_builds(*state, shape_soup(1, 1, 1), 1);
    scree_mesh line = {0};
    for (int i = 0; i < 1000; i++)
        shape_add_triangle(&line, xyz(i, 0, 0), xyz(i + 1, 0, 0), xyz(i + 2, 0, 0));
    check_builds(*state, line, 128);
}

static void fine_detail_on_a_vast_ground(void **state)
{
    scree_mesh shape = shape_ball(12, 0.1);
    shape_add_part(&shape, shape_plate(2, 0), placed(xyz(0, 0, -2), 1e5));
    check_builds(*state, shape, 128);
}

static void count_vanishing(void *user, const char *message) { *(int *)user += strstr(message, "vanish") != NULL; }

static void a_part_thinner_than_the_grid_is_logged(void **state)
{
    (void)state;
    scree_mesh shape = shape_box(4);
    shape_add_triangle(&shape, xyz(3, 0, 0), xyz(3.001, 0, 0), xyz(3, 1, 0));
    int messages = 0;
    scree_context *context;
    scree_asset *asset;
    CHECK_OK(
        scree_context_create(&(scree_context_options){.hooks = {&messages, .log = count_vanishing}}, &context, &error));
    CHECK_OK(scree_asset_build(context, &shape, &(scree_build_options){.precision = 0.125}, &asset, &error));
    assert_int_equal(messages, 1);
    scree_asset_destroy(asset);
    scree_context_destroy(context);
    shape_release(&shape);
}

static void degenerate_triangles_are_dropped_and_counted(void **state)
{
    const vector bad[] = {{NAN, 0, 0}, {0, INFINITY, 0}, {0, 0, -INFINITY}, {50, 50, 50}};
    scree_mesh shape = shape_box(4);
    for (size_t i = 0; i < COUNT_OF(bad); i++)
        shape_add_triangle(&shape, xyz(1, 1, 1), xyz(50, 50, 50), bad[i]);
    model built = model_build(*state, shape);
    scree_asset_info info = scree_asset_describe(built.asset);
    assert_int_equal(info.triangles, shape.triangle_count);
    assert_int_equal(info.dropped_triangles, COUNT_OF(bad));
    assert_int_equal(info.levels[0].triangles, shape.triangle_count - COUNT_OF(bad));
    assert_true(gap(of_doubles(info.bounds[0]), xyz(-1, -1, -1)) + gap(of_doubles(info.bounds[1]), xyz(1, 1, 1)) == 0);
    model_release(&built);
}

static void non_finite_attributes_do_not_spread(void **state)
{
    const float bad[] = {NAN, INFINITY, 0, -3e38f, 1e-40f};
    scree_mesh shape = with_every_attribute(with_shared_vertices(shape_ball(12, 0.1)));
    for (uint32_t v = 0; v < shape.vertex_count; v += 37) {
        to_floats((float *)shape.normals + 3 * v, times(xyz(1, 1, 1), bad[v % COUNT_OF(bad)]));
        ((float *)shape.uvs[1])[2 * v] = bad[v % COUNT_OF(bad)];
    }
    model built = model_build(*state, shape);
    double distance;
    scree_mesh *cut = take_cut(built.asset, (scree_cut_options){.max_triangles = 300}, &distance);
    CHECK(distance < 0.5, "300 triangles lie %g from the source", distance);
    for (uint32_t v = 0; v < cut->vertex_count; v++)
        CHECK(fabs(length(of_floats(cut->normals + 3 * v)) - 1) < 1e-3 && isfinite(cut->uvs[0][2 * v]) &&
                  length(mesh_position(cut, v)) < 2,
              "vertex %u is spoilt", v);
    scree_mesh_destroy(cut);
    model_release(&built);
}

static void check_refused(scree_context *context, const scree_mesh *mesh, double precision, scree_status status,
                          const char *words)
{
    scree_asset *asset = (scree_asset *)&asset;
    CHECK_REFUSED(scree_asset_build(context, mesh, &(scree_build_options){precision}, &asset, &error), status, words);
    assert_null(asset);
}

/* `change` is made to a copy of `good`, which is named `mesh`. */
#define CHECK_MESH_REFUSED(change, status, words)                                                                      \
    do {                                                                                                               \
        scree_mesh mesh = good;                                                                                        \
        change;                                                                                                        \
        check_refused(*state, &mesh, 0, status, words);                                                                \
    } while (0)

static void invalid_meshes_are_refused(void **state)
{
    scree_mesh good = with_materials(shape_soup(2, 1, 1), 2, 1);
    good.name = "pair";
    const uint32_t points[6] = {0};
    const float floats[18] = {0};
    const scree_material unknown[2] = {{{0}, 0, 0}, {{0, NAN, 0}, 0, 0}}, bright[2] = {{{0}, 0, 2}};
    CHECK_MESH_REFUSED(mesh.triangle_count = 0, SCREE_ERROR_FORMAT, "pair: it has no triangles");
    CHECK_MESH_REFUSED(mesh.indices = points, SCREE_ERROR_FORMAT, "pair: every triangle");
    CHECK_MESH_REFUSED(mesh.indices = NULL, SCREE_ERROR_ARGUMENT, "indices");
    CHECK_MESH_REFUSED(mesh.positions_double = NULL, SCREE_ERROR_ARGUMENT, "positions");
    CHECK_MESH_REFUSED(mesh.positions = floats, SCREE_ERROR_ARGUMENT, "positions");
    CHECK_MESH_REFUSED(mesh.vertex_count = 5, SCREE_ERROR_ARGUMENT, "triangle 1 uses vertex 5");
    CHECK_MESH_REFUSED(mesh.material_count = 1, SCREE_ERROR_ARGUMENT, "triangle 1 uses material 1");
    CHECK_MESH_REFUSED(mesh.materials = NULL, SCREE_ERROR_ARGUMENT, "materials");
    CHECK_MESH_REFUSED(mesh.materials = unknown, SCREE_ERROR_ARGUMENT, "material 1");
    CHECK_MESH_REFUSED(mesh.materials = bright, SCREE_ERROR_ARGUMENT, "material 0");
    CHECK_MESH_REFUSED(mesh.material_count = SCREE_MAX_MATERIALS + 1, SCREE_ERROR_LIMIT, "materials");
    CHECK_MESH_REFUSED(mesh.triangle_count = SCREE_MAX_TRIANGLES + 1, SCREE_ERROR_LIMIT, "triangles");
    CHECK_MESH_REFUSED(mesh.vertex_count = SCREE_MAX_VERTICES + 1, SCREE_ERROR_LIMIT, "vertices");
    check_refused(*state, &good, -1, SCREE_ERROR_ARGUMENT, "precision");
    check_refused(*state, &good, NAN, SCREE_ERROR_ARGUMENT, "precision");
    check_refused(*state, &good, 1e-12, SCREE_ERROR_LIMIT, "too fine");
    check_refused(*state, &good, 100, SCREE_ERROR_ARGUMENT, "precision");
    check_refused(*state, &good, 1e308, SCREE_ERROR_ARGUMENT, "precision");
    shape_release(&good);
}

static void sizes_up_to_the_limits(void **state)
{
    const double scales[] = {1e-14, 1e14, 1e-17, 1e16};
    for (size_t i = 0; i < COUNT_OF(scales); i++) {
        scree_mesh shape = {0};
        shape_add_part(&shape, shape_ball(6, 0.1), placed(xyz(0, 0, 0), scales[i]));
        if (i < 2) {
            check_builds(*state, shape, 8);
            continue;
        }
        check_refused(*state, &shape, 0, SCREE_ERROR_LIMIT, "limit");
        shape_release(&shape);
    }
}

typedef struct watcher {
    test_allocator allocator; /* First, so that the allocator's hooks can share the pointer. */
    uint32_t polls_left;
    char stage[64];
    double fraction;
} watcher;

static bool runs_out_of_patience(void *user)
{
    watcher *watch = user;
    return watch->polls_left == 0 || --watch->polls_left == 0;
}

static void check_progress(void *user, const char *stage, double fraction)
{
    watcher *watch = user;
    double least = strcmp(stage, watch->stage) == 0 ? watch->fraction : 0;
    CHECK(fraction >= least && fraction <= 1, "%s goes from %g to %g", stage, least, fraction);
    snprintf(watch->stage, sizeof watch->stage, "%s", stage);
    watch->fraction = fraction;
}

static void cancelling_at_any_poll(void **state)
{
    (void)state;
    scree_mesh shape = shape_ball(8, 0.1);
    uint32_t polls = 0;
    for (scree_asset *asset = NULL; !asset;) {
        watcher watch = {.polls_left = ++polls};
        scree_context_options options = {.threads = 1, .hooks = test_allocator_hooks(&watch.allocator)};
        options.hooks.cancelled = runs_out_of_patience, options.hooks.progress = check_progress;
        scree_context *context;
        CHECK_OK(scree_context_create(&options, &context, &error));
        scree_status status = scree_asset_build(context, &shape, NULL, &asset, NULL);
        assert_int_equal(status, watch.polls_left ? SCREE_OK : SCREE_ERROR_CANCELLED);
        scree_asset_destroy(asset);
        scree_context_destroy(context);
        assert_int_equal(watch.allocator.live_blocks, 0);
    }
    CHECK(polls > 10, "a build polls only %u times", polls);
    shape_release(&shape);
}

static scree_status build_and_destroy(scree_context *context, void *mesh, scree_error *error)
{
    scree_asset *asset;
    scree_status status = scree_asset_build(context, mesh, NULL, &asset, error);
    scree_asset_destroy(asset);
    return status;
}

static void every_allocation_can_fail(void **state)
{
    (void)state;
    scree_mesh shapes[] = {shape_ball(14, 0.1), with_every_attribute(shape_soup(200, 0.1, 1))};
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        check_each_allocation_failing(build_and_destroy, &shapes[i]);
        shape_release(&shapes[i]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_fan_of_50000_triangles),
        cmocka_unit_test(many_triangles_on_one_edge),
        cmocka_unit_test(duplicated_triangles),
        cmocka_unit_test(random_soup),
        cmocka_unit_test(one_triangle_and_triangles_without_area),
        cmocka_unit_test(fine_detail_on_a_vast_ground),
        cmocka_unit_test(a_part_thinner_than_the_grid_is_logged),
        cmocka_unit_test(degenerate_triangles_are_dropped_and_counted),
        cmocka_unit_test(non_finite_attributes_do_not_spread),
        cmocka_unit_test(invalid_meshes_are_refused),
        cmocka_unit_test(sizes_up_to_the_limits),
        cmocka_unit_test(cancelling_at_any_poll),
        cmocka_unit_test(every_allocation_can_fail),
    };
    return cmocka_run_group_tests(tests, context_set_up, context_tear_down);
}
