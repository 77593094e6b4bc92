/* Every cut of a closed mesh is closed, and the hierarchy above it is in order. */
#include "support/closed.h"
#include "support/model.h"

static void check_cuts_by_error(const model *built, bool positions_only)
{
    uint32_t last_count = built->mesh.triangle_count;
    for (int step = 0; step < 12; step++) {
        double allowed = 1e-3 * pow(2.1, step), achieved;
        scree_mesh *cut = take_cut(built->asset, (scree_cut_options){allowed, 0, positions_only}, &achieved);
        check_closed(cut, "error", allowed);
        CHECK(achieved <= allowed && cut->triangle_count <= last_count, "error %g: %u triangles after %u, within %g",
              allowed, cut->triangle_count, last_count, achieved);
        last_count = cut->triangle_count;
        scree_mesh_destroy(cut);
    }
}

static void check_cuts_by_budget(const model *built, bool positions_only, uint32_t root_triangles)
{
    double last_achieved = 0;
    for (uint32_t budget = built->mesh.triangle_count; budget >= root_triangles; budget = budget * 5 / 9) {
        double achieved;
        scree_mesh *cut = take_cut(built->asset, (scree_cut_options){0, budget, positions_only}, &achieved);
        check_closed(cut, "budget", budget);
        CHECK(cut->triangle_count <= budget && cut->triangle_count >= budget / 3, "a budget of %u gives %u triangles",
              budget, cut->triangle_count);
        CHECK(achieved >= last_achieved, "a budget of %u lowers the error to %g", budget, achieved);
        last_achieved = achieved;
        scree_mesh_destroy(cut);
    }
}

static void check_hierarchy(scree_context *context, scree_mesh shape, uint32_t most_root_triangles)
{
    model built = model_build(context, shape);
    scree_asset_info info = scree_asset_describe(built.asset);
    CHECK(info.level_count > 4, "%u levels are too few to prove anything", info.level_count);
    for (uint32_t i = 0; i < info.level_count; i++)
        CHECK(info.levels[i].triangles <= 128 * (uint64_t)info.levels[i].clusters, "level %u is overfull", i);
    scree_mesh *root = take_cut(built.asset, (scree_cut_options){.error = INFINITY}, NULL);
    CHECK(root->triangle_count <= most_root_triangles, "the root has %u triangles", root->triangle_count);
    check_closed(root, "error", INFINITY);
    for (int positions_only = 0; positions_only < 2; positions_only++) {
        check_cuts_by_error(&built, positions_only);
        check_cuts_by_budget(&built, positions_only, root->triangle_count);
    }
    scree_mesh_destroy(root);
    model_release(&built);
}

static void bare_ball(void **state) { check_hierarchy(*state, with_shared_vertices(shape_ball(40, 0.1)), 8); }
static void torus(void **state) { check_hierarchy(*state, with_shared_vertices(shape_torus(45)), 24); }
static void flat_shaded_ball(void **state) { check_hierarchy(*state, with_face_normals(shape_ball(24, 0.2)), 8); }
static void box_with_flat_sides(void **state) { check_hierarchy(*state, shape_box(24), 12); }

static void ball_with_every_attribute(void **state)
{
    check_hierarchy(*state, with_every_attribute(with_shared_vertices(shape_ball(24, 0.1))), 8);
}

static void a_material_for_each_triangle(void **state)
{
    check_hierarchy(*state, with_materials(with_shared_vertices(shape_ball(24, 0.1)), 5000, 1), 8);
}

static void a_uv_chart_for_each_triangle(void **state)
{
    scree_mesh shape = with_linear_uvs(shape_ball(24, 0.1), 1);
    uint64_t seed = 1;
    for (uint32_t i = 0; i < 2 * shape.vertex_count; i++)
        ((float *)shape.uvs[0])[i] = (float)random_between(&seed, 0, 1);
    check_hierarchy(*state, shape, 8);
}

static void several_parts(void **state)
{
    scree_mesh shape = {0};
    uint64_t seed = 2;
    for (uint32_t i = 0; i < 60; i++) {
        vector origin = random_point(&seed, 2), scales = times(xyz(1, 1, 0.5), i % 10 ? 0.1 : 0.8);
        shape_add_part(&shape, i % 10 ? shape_ball(1 + i % 3, 0) : shape_torus(15),
                       randomly_turned(&seed, origin, scales));
    }
    check_hierarchy(*state, shape, 128);
}

static void boxes_that_share_edges_and_corners(void **state)
{
    scree_mesh shape = {0};
    for (int i = 0; i < 27; i += 2) {
        int row = i / 3 % 3, layer = i / 9;
        shape_add_part(&shape, shape_box(6), placed(xyz(i % 3, row, layer), 0.5));
    }
    check_hierarchy(*state, shape, 128);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bare_ball),
        cmocka_unit_test(torus),
        cmocka_unit_test(flat_shaded_ball),
        cmocka_unit_test(box_with_flat_sides),
        cmocka_unit_test(ball_with_every_attribute),
        cmocka_unit_test(a_material_for_each_triangle),
        cmocka_unit_test(a_uv_chart_for_each_triangle),
        cmocka_unit_test(several_parts),
        cmocka_unit_test(boxes_that_share_edges_and_corners),
    };
    return cmocka_run_group_tests(tests, context_set_up, context_tear_down);
}
