/* Cuts as plain meshes: what they hold, and which one is chosen. */
#include "support/allocator.h"
#include "support/model.h"

static bool same_corner(const scree_mesh *cut, uint32_t own, const scree_mesh *source, uint32_t vertex, double snap)
{
    bool same = gap(mesh_position(cut, own), mesh_position(source, vertex)) <= snap;
    if (same && source->normals)
        same = gap(of_floats(cut->normals + 3 * own), of_floats(source->normals + 3 * vertex)) < 2.2e-3;
    if (same && source->colors) same = memcmp(cut->colors + 4 * own, source->colors + 4 * vertex, 4) == 0;
    for (int set = 0; same && set < SCREE_MAX_UV_SETS && source->uvs[set]; set++)
        same = fabsf(cut->uvs[set][2 * own] - source->uvs[set][2 * vertex]) <= 0x1p-19f &&
               fabsf(cut->uvs[set][2 * own + 1] - source->uvs[set][2 * vertex + 1]) <= 0x1p-19f;
    return same;
}

/* The corners may start anywhere, but must keep their winding. */
static bool same_triangle(const scree_mesh *cut, uint32_t own, const scree_mesh *source, uint32_t t, double snap)
{
    if (source->triangle_materials && cut->triangle_materials[own] != source->triangle_materials[t]) return false;
    for (uint32_t start = 0; start < 3; start++) {
        uint32_t k = 0;
        while (k < 3 &&
               same_corner(cut, cut->indices[3 * own + (start + k) % 3], source, source->indices[3 * t + k], snap))
            k++;
        if (k == 3) return true;
    }
    return false;
}

static void check_gives_the_source(scree_context *context, scree_mesh shape, bool needs_doubles)
{
    model built = model_build(context, shape);
    double snap;
    scree_mesh *cut = take_cut(built.asset, scree_cut_options_default(), &snap);
    assert_true(snap <= scree_asset_describe(built.asset).precision);
    assert_int_equal(cut->triangle_count, shape.triangle_count);
    assert_true(cut->vertex_count <= shape.vertex_count);
    assert_true(!cut->positions == needs_doubles && !cut->positions_double != needs_doubles);
    assert_true(!cut->normals == !shape.normals && !cut->colors == !shape.colors);
    for (int set = 0; set < SCREE_MAX_UV_SETS; set++)
        assert_true(!cut->uvs[set] == !shape.uvs[set]);
    if (shape.materials)
        assert_memory_equal(cut->materials, shape.materials, shape.material_count * sizeof(scree_material));
    for (uint32_t t = 0; t < shape.triangle_count; t++) {
        uint32_t own = 0;
        while (own < cut->triangle_count && !same_triangle(cut, own, &shape, t, 1.0001 * snap))
            own++;
        CHECK(own < cut->triangle_count, "source triangle %u is not in the cut", t);
    }
    scree_mesh_destroy(cut);
    model_release(&built);
}

static void error_zero_gives_the_source(void **state)
{
    check_gives_the_source(*state, with_shared_vertices(shape_box(8)), false);
    check_gives_the_source(*state, with_every_attribute(with_shared_vertices(shape_ball(10, 0.1))), false);
    check_gives_the_source(*state, with_random_colors(shape_torus(12)), false);
    check_gives_the_source(*state, with_materials(shape_plate(20, 0), SCREE_MAX_MATERIALS, 1), false);
    check_gives_the_source(*state, with_linear_uvs(with_face_normals(shape_soup(500, 0.2, 1)), SCREE_MAX_UV_SETS),
                           false);
}

static void doubles_come_back_where_floats_lose_detail(void **state)
{
    scree_mesh far = {0};
    shape_add_part(&far, shape_ball(6, 0.1), placed(xyz(1e9, 0, -6378137), 1));
    check_gives_the_source(*state, far, true);
}

static void positions_only_joins_the_seams(void **state)
{
    model ball = model_build(*state, with_every_attribute(shape_ball(10, 0.1)));
    scree_mesh *cut = take_cut(ball.asset, (scree_cut_options){.positions_only = true}, NULL);
    assert_false(cut->normals || cut->colors || cut->uvs[0] || cut->triangle_materials || cut->material_count);
    /* Euler's formula for a sphere. */
    assert_int_equal(cut->vertex_count, ball.mesh.triangle_count / 2 + 2);
    scree_mesh_destroy(cut);
    model_release(&ball);
}

static void a_lone_material_is_kept(void **state)
{
    model ball = model_build(*state, with_materials(shape_ball(2, 0), 1, 1));
    scree_mesh *cut = take_cut(ball.asset, scree_cut_options_default(), NULL);
    assert_int_equal(cut->material_count, 1);
    assert_memory_equal(cut->materials, ball.mesh.materials, sizeof(scree_material));
    scree_mesh_destroy(cut);
    model_release(&ball);
}

static uint32_t triangles_in(const model *built, scree_cut_options options, double *achieved)
{
    scree_mesh *cut = take_cut(built->asset, options, achieved);
    uint32_t count = cut->triangle_count;
    scree_mesh_destroy(cut);
    return count;
}

static void a_budget_gives_the_finest_cut_that_fits(void **state)
{
    model ball = model_build(*state, shape_ball(24, 0.1));
    assert_int_equal(triangles_in(&ball, (scree_cut_options){1, UINT64_MAX, false}, NULL), ball.mesh.triangle_count);
    for (int step = 0; step < 12; step++) {
        double by_error, by_budget;
        uint32_t count = triangles_in(&ball, (scree_cut_options){.error = 2e-3 * pow(1.5, step)}, &by_error);
        assert_int_equal(triangles_in(&ball, (scree_cut_options){.max_triangles = count}, &by_budget), count);
        assert_true(by_error == by_budget);
        assert_true(triangles_in(&ball, (scree_cut_options){.max_triangles = count - 1}, NULL) < count);
        /* The bound that a cut states is enough to ask for it again. */
        assert_int_equal(triangles_in(&ball, (scree_cut_options){.error = by_error}, NULL), count);
    }
    model_release(&ball);
}

static void impossible_requests_are_refused(void **state)
{
    model ball = model_build(*state, shape_ball(4, 0));
    const scree_cut_options requests[] = {{.error = -1}, {.error = NAN}, {.max_triangles = 1}};
    for (size_t i = 0; i < COUNT_OF(requests); i++) {
        scree_mesh *cut = &ball.mesh;
        CHECK_REFUSED(scree_asset_cut(ball.asset, &requests[i], &cut, NULL, &error), SCREE_ERROR_ARGUMENT,
                      requests[i].max_triangles ? "coarsest cut" : "error");
        assert_null(cut);
    }
    model_release(&ball);
}

static scree_status open_and_cut(scree_context *context, const char *path, scree_error *error)
{
    scree_asset *asset;
    scree_mesh *cut = NULL;
    scree_status status = scree_asset_open(context, path, &asset, error);
    if (status == SCREE_OK) status = scree_asset_cut(asset, NULL, &cut, NULL, error);
    scree_mesh_destroy(cut);
    scree_asset_destroy(asset);
    return status;
}

static void every_allocation_can_fail(void **state)
{
    model ball = model_build(*state, with_every_attribute(shape_ball(6, 0.1)));
    scratch_path path = scratch("ball.scree");
    CHECK_OK(scree_asset_save(ball.asset, path.text, &error));
    check_reading_with_allocations_failing(path.text, open_and_cut);
    model_release(&ball);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(error_zero_gives_the_source),
        cmocka_unit_test(doubles_come_back_where_floats_lose_detail),
        cmocka_unit_test(positions_only_joins_the_seams),
        cmocka_unit_test(a_lone_material_is_kept),
        cmocka_unit_test(a_budget_gives_the_finest_cut_that_fits),
        cmocka_unit_test(impossible_requests_are_refused),
        cmocka_unit_test(every_allocation_can_fail),
    };
    return cmocka_run_group_tests(tests, context_set_up, context_tear_down);
}
