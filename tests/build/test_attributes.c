/* Colours, UVs, materials and creases survive simplification. */
#include "support/studio.h"

static bool in_pattern(vector p) { return (hypot(p.x - 0.2, p.y + 0.1) < 0.5) != (p.x + 0.3 * p.y < -0.5); }

typedef bool pattern_reader(const scree_mesh *cut, ray_hit hit);

static bool by_color(const scree_mesh *cut, ray_hit hit)
{
    const uint32_t *corner = cut->indices + 3 * hit.triangle;
    return dot(hit.weights, xyz(cut->colors[4 * corner[0]], cut->colors[4 * corner[1]], cut->colors[4 * corner[2]])) >
           127;
}

static bool by_material(const scree_mesh *cut, ray_hit hit) { return cut->triangle_materials[hit.triangle] == 1; }

/* The plate is flat, so only the pattern can keep triangles in it. */
static void check_pattern_survives(scree_context *context, scree_mesh plate, pattern_reader *shows_pattern)
{
    model built = model_build(context, plate);
    const scree_cut_options cuts[] = {{.error = 0.02}, {.max_triangles = plate.triangle_count / 10}};
    for (size_t i = 0; i < COUNT_OF(cuts); i++) {
        scree_mesh *cut = take_cut(built.asset, cuts[i], NULL);
        reference surface = reference_make(cut);
        uint64_t seed = 1;
        uint32_t wrong = 0;
        for (int ray = 0; ray < 2000; ray++) {
            vector p = product(random_point(&seed, 0.95), xyz(1, 1, 0));
            ray_hit hit = reference_cast(&surface, plus(p, xyz(0, 0, 1)), xyz(0, 0, -1));
            wrong += isinf(hit.distance) || shows_pattern(cut, hit) != in_pattern(p);
        }
        CHECK(wrong < 60 && cut->triangle_count <= plate.triangle_count / 3,
              "cut %zu, of %u triangles, is wrong at %u of 2000 points", i, cut->triangle_count, wrong);
        reference_release(&surface);
        scree_mesh_destroy(cut);
    }
    scree_mesh *bare = take_cut(built.asset, (scree_cut_options){.error = 0.02, .positions_only = true}, NULL);
    CHECK(bare->triangle_count < 300, "shape alone needs %u triangles", bare->triangle_count);
    scree_mesh_destroy(bare);
    model_release(&built);
}

static void color_edges_are_not_flattened_away(void **state)
{
    scree_mesh plate = with_random_colors(with_shared_vertices(shape_plate(64, 0)));
    for (uint32_t v = 0; v < plate.vertex_count; v++)
        ((uint32_t *)plate.colors)[v] = in_pattern(mesh_position(&plate, v)) ? 0xff2020ffu : 0xffff2000u;
    check_pattern_survives(*state, plate, by_color);
}

static void material_borders_are_not_flattened_away(void **state)
{
    scree_mesh plate = with_materials(with_shared_vertices(shape_plate(64, 0)), 2, 1);
    for (uint32_t t = 0; t < plate.triangle_count; t++) {
        vector p[3];
        mesh_triangle(&plate, t, p);
        ((uint16_t *)plate.triangle_materials)[t] = in_pattern(times(plus(p[0], plus(p[1], p[2])), 1.0 / 3));
    }
    check_pattern_survives(*state, plate, by_material);
}

/* Right of x = 0 the UVs jump by `seam`. Off a flat plate, a vertex's UV is that of a point within the error. */
static void check_linear_uvs(scree_context *context, double bumps, float seam)
{
    scree_mesh plate = with_linear_uvs(shape_plate(48, bumps), SCREE_MAX_UV_SETS);
    for (uint32_t v = 0; v < plate.vertex_count; v++)
        if (mesh_position(&plate, v / 6 * 6).x >= 0) ((float *)plate.uvs[0])[2 * v] += seam;
    model built = model_build(context, plate);
    for (uint32_t budget = 2000; budget > 50; budget /= 3) {
        double distance;
        scree_mesh *cut = take_cut(built.asset, (scree_cut_options){.max_triangles = budget}, &distance);
        for (uint32_t corner = 0; corner < 3 * cut->triangle_count; corner++) {
            vector p[3];
            mesh_triangle(cut, corner / 3, p);
            for (uint32_t set = 0; set < SCREE_MAX_UV_SETS; set++) {
                const float *uv = cut->uvs[set] + 2 * cut->indices[corner];
                double jump = set == 0 && p[0].x + p[1].x + p[2].x > 0 ? seam : 0;
                double off = gap(xyz(uv[0] - jump, uv[1], 0), linear_uv(p[corner % 3], set));
                CHECK(off <= 1e-3 + distance, "%u triangles, set %u: a UV at x = %g is %g off", cut->triangle_count,
                      set, p[corner % 3].x, off);
            }
        }
        scree_mesh_destroy(cut);
    }
    model_release(&built);
}

static void linear_uvs_stay_right(void **state)
{
    check_linear_uvs(*state, 0, 0);
    check_linear_uvs(*state, 0.1, 0);
}

static void uv_seams_stay_in_place(void **state) { check_linear_uvs(*state, 0, 3); }

/* Normals that the builder made show only in a picture. */
static void check_box_stays_crisp(scree_context *context, scree_mesh shape)
{
    model box = model_build(context, shape);
    studio set = studio_open(context);
    studio_add(&set, &box, scree_transform_identity());
    uint64_t seed = 2;
    for (uint32_t i = 0; i < 8; i++) {
        scree_view view = view_from(times(random_direction(&seed), 4), xyz(0, 0, 0), 80, 80);
        view.error_px = (float)(i % 2);
        picture image = studio_draw(&set, view);
        for (uint32_t pixel = 0; pixel < image.pixel_count; pixel++) {
            const float *n = image.normals[pixel];
            CHECK(image.depth[pixel] == 0 || fmaxf(fabsf(n[0]), fmaxf(fabsf(n[1]), fabsf(n[2]))) > 0.999f,
                  "view %u, pixel %u, %u: the normal is %g, %g, %g", i, PIXEL_PLACE(&image, pixel), n[0], n[1], n[2]);
        }
        uint64_t triangles = set.stats.work[SCREE_WORK_TRIANGLES_SET_UP];
        CHECK(covered_pixels(&image) > 1000 && (i % 2 == 0 || triangles < 200), "view %u: %d triangles", i,
              (int)triangles);
        picture_release(&image);
    }
    studio_close(&set);
    model_release(&box);
}

static void creases_stay_sharp(void **state)
{
    check_box_stays_crisp(*state, with_face_normals(shape_box(20)));
    check_box_stays_crisp(*state, with_shared_vertices(shape_box(20)));
}

static void made_normals_are_smooth_where_the_surface_is(void **state)
{
    model ball = model_build(*state, shape_ball(12, 0));
    studio set = studio_open(*state);
    studio_add(&set, &ball, scree_transform_identity());
    /* The picture spans the ball's diameter, so a pixel's place is the x and y of its true normal. */
    scree_view view = view_from(xyz(0, 0, 2), xyz(0, 0, 0), 64, 64);
    view.orthographic = true, view.view_angle_degrees = atan(0.5) * 360 / M_PI, view.error_px = 0;
    picture image = studio_draw(&set, view);
    for (uint32_t pixel = 0; pixel < image.pixel_count; pixel++) {
        uint32_t row = pixel / 64;
        double x = (pixel % 64 - 31.5) / 32, y = (31.5 - row) / 32;
        double off = hypot(image.normals[pixel][0] - x, image.normals[pixel][1] - y);
        CHECK(hypot(x, y) > 0.95 || off < 0.03, "pixel %u, %u: the normal is %g off", PIXEL_PLACE(&image, pixel), off);
    }
    picture_release(&image);
    studio_close(&set);
    model_release(&ball);
}

static void one_cluster_holds_several_materials(void **state)
{
    model plate = model_build(*state, with_materials(with_shared_vertices(shape_plate(7, 0.1)), 98, 1));
    scree_asset_info info = scree_asset_describe(plate.asset);
    assert_int_equal(info.materials, 98);
    assert_int_equal(info.levels[0].clusters, 1);
    model_release(&plate);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(color_edges_are_not_flattened_away),
        cmocka_unit_test(material_borders_are_not_flattened_away),
        cmocka_unit_test(linear_uvs_stay_right),
        cmocka_unit_test(uv_seams_stay_in_place),
        cmocka_unit_test(creases_stay_sharp),
        cmocka_unit_test(made_normals_are_smooth_where_the_surface_is),
        cmocka_unit_test(one_cluster_holds_several_materials),
    };
    return cmocka_run_group_tests(tests, context_set_up, context_tear_down);
}
