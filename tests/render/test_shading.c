/* Lit colour against the same model in doubles, and the debug views. */
#include "support/crowd.h"
#include "support/truth.h"

static const vector sun_color = {1.2, 1.08, 0.9}, white = {1, 1, 1};
static const vector zenith = {0.13, 0.26, 0.58}, horizon = {0.56, 0.64, 0.74}, nadir = {0.06, 0.06, 0.07};

static vector sky_at(double height) { return mix(height > 0 ? zenith : nadir, horizon, pow(1 - fabs(height), 4)); }

static vector sky_around(double height)
{
    return mix(mix(nadir, zenith, (height + 1) / 2), horizon, (1 - height * height) / 4 + height * height / 15);
}

static double smith_lambda(double cosine, double alpha)
{
    return (sqrt(1 + alpha * alpha * (1 / (cosine * cosine) - 1)) - 1) / 2;
}

/* GGX with height-correlated masking, in the textbook's form: D G / (4 cos cos). */
static double microfacet_brdf(double n_h, double n_l, double n_v, double alpha)
{
    double tangent_squared = 1 / (n_h * n_h) - 1;
    double density = 1 / (M_PI * pow(alpha * n_h * n_h * (1 + tangent_squared / (alpha * alpha)), 2));
    return density / (1 + smith_lambda(n_l, alpha) + smith_lambda(n_v, alpha)) / (4 * n_l * n_v);
}

static vector lit_color(const scree_frame_options *options, const scree_material *material, const pixel_truth *truth)
{
    vector n = truth->normal, to_eye = times(truth->sight, -1), sun = unit(of_doubles(options->sun_direction));
    vector albedo = product(of_floats(material->base_color), truth->color), sum = {0};
    vector head_on = mix(times(white, 0.04), albedo, material->metallic);
    vector diffuse = times(albedo, 0.96 * (1 - material->metallic));
    double n_l = dot(n, sun), n_v = dot(n, to_eye), roughness = material->roughness;
    if (options->sun && n_l > 0) {
        vector halfway = unit(plus(sun, to_eye)), fresnel = mix(head_on, white, pow(1 - dot(halfway, sun), 5));
        double specular = M_PI * microfacet_brdf(dot(n, halfway), n_l, n_v, roughness * roughness);
        sum = times(product(plus(diffuse, times(fresnel, specular)), sun_color), n_l);
    }
    if (!options->sky) return sum;
    double grazing = pow(1 - n_v, 5) * (1 - roughness);
    vector mirrored = mix(sky_at(2 * n_v * n.y - to_eye.y), sky_around(n.y), roughness);
    sum = plus(sum, times(product(diffuse, sky_around(n.y)), 1 - grazing));
    return plus(sum, product(mix(head_on, white, grazing), mirrored));
}

static vector expected_color(const studio *set, const scree_view *view, const pixel_truth *truth)
{
    const scree_frame_options *options = &set->options;
    if (truth->instance == SCREE_NO_ID) return times(sky_at(truth->sight.y), options->sky);
    vector lit = lit_color(options, &set->instances[truth->instance].of->mesh.materials[truth->material], truth);
    if (options->haze_distance == 0) return lit;
    vector ahead = unit(minus(of_doubles(view->focal_point), of_doubles(view->position)));
    double clear = exp(-truth->depth / dot(truth->sight, ahead) / options->haze_distance);
    return mix(times(sky_at(fmax(truth->sight.y, 0)), options->sky), lit, clear);
}

/* The Khronos PBR Neutral tone mapper, from its specification. */
static vector displayed(vector color)
{
    double low = fmin(color.x, fmin(color.y, color.z));
    color = minus(color, times(white, low < 0.08 ? low - 6.25 * low * low : 0.04));
    double peak = fmax(color.x, fmax(color.y, color.z)), new_peak = 1 - 0.24 * 0.24 / (peak - 0.52);
    if (peak <= 0.76) return color;
    return mix(times(color, new_peak / peak), times(white, new_peak), 1 - 1 / (0.15 * (peak - new_peak) + 1));
}

static void check_display(const picture *image, uint32_t pixel)
{
    double expected[3];
    to_doubles(expected, displayed(of_floats(image->color[pixel])));
    for (int c = 0; c < 3; c++) {
        double byte = image->display[pixel][c];
        CHECK(srgb_decoded((byte - 0.52) / 255) <= expected[c] && expected[c] <= srgb_decoded((byte + 0.52) / 255),
              "pixel %u, %u: %g is displayed as %g", PIXEL_PLACE(image, pixel), expected[c], byte);
    }
}

static void lit_color_matches_the_model(void **state)
{
    const crowd *cast = *state;
    model ball = model_build(cast->context, with_every_attribute(with_shared_vertices(shape_ball(4, 0))));
    model ring = model_build(cast->context, with_materials(with_face_normals(shape_torus(6)), 9, 2));
    studio set = studio_open(cast->context);
    studio_add(&set, &ball, placed(xyz(0, 0, 0), 1));
    studio_add(&set, &ring, from_axes(xyz(-2, 0, 0), xyz(0, 2, 1), xyz(0, 0, 1), xyz(0, 0, 0)));
    uint64_t seed = 1;
    for (uint32_t i = 0; i < 12; i++) {
        set.options.sun = i % 4 != 1, set.options.sky = i % 4 != 2, set.options.haze_distance = i % 3 ? 0 : 6;
        to_doubles(set.options.sun_direction, random_point(&seed, 100));
        scree_view view = view_from(times(random_direction(&seed), 3.5), xyz(0, 0, 0), 62, 50);
        view.error_px = 0, view.orthographic = i % 5 == 0;
        picture image = studio_draw(&set, view);
        uint32_t wrong = 0;
        for (uint32_t pixel = 0; pixel < image.pixel_count; pixel++) {
            check_display(&image, pixel);
            pixel_truth truth = cast_pixel(&set, &view, pixel, 0, 0);
            vector expected = expected_color(&set, &view, &truth);
            wrong += !truth.grazing && !(gap(of_floats(image.color[pixel]), expected) <= 2e-3 * (1 + length(expected)));
        }
        /* A pixel centre within the snapping distance of an edge may show the other side. */
        CHECK(wrong <= 12 && covered_pixels(&image) > 400, "view %u: %u pixels are wrong", i, wrong);
        picture_release(&image);
    }
    studio_close(&set);
    model_release(&ball);
    model_release(&ring);
}

static void samples_smooth_edges_and_leave_depth_alone(void **state)
{
    const crowd *cast = *state;
    studio set = studio_open(cast->context);
    /* A unit is a pixel, and the wall's right edge takes three quarters of column 8. */
    studio_add(&set, &cast->wall, placed(xyz(-19.25, 0, 0), 20));
    scree_view view = view_from(xyz(0, 0, 8), xyz(0, 0, 0), 16, 16);
    view.view_angle_degrees = 90, view.orthographic = true, set.options.sky = false;
    picture single = studio_draw(&set, view);
    set.options.samples = 64;
    picture smooth = studio_draw(&set, view);
    for (uint32_t pixel = 0; pixel < smooth.pixel_count; pixel++) {
        double share = smooth.color[pixel][1] / single.color[0][1], expected = fmin(fmax(8.75 - pixel % 16, 0), 1);
        CHECK(fabs(share - expected) < (pixel % 16 == 8 ? 0.04 : 1e-4) && smooth.depth[pixel] == single.depth[pixel],
              "pixel %u, %u is %g covered", PIXEL_PLACE(&smooth, pixel), share);
    }
    picture_release(&single);
    picture_release(&smooth);
    studio_close(&set);
}

/* Debug colours are dimmed by the slope, so labels are told apart by their proportions. */
static uint32_t count_labels(const picture *image)
{
    vector *labels = new_array(image->pixel_count, sizeof *labels);
    uint32_t count = 0;
    for (uint32_t pixel = 0; pixel < image->pixel_count; pixel++) {
        vector color = of_floats(image->color[pixel]);
        CHECK((length(color) > 0) == (image->depth[pixel] > 0), "pixel %u, %u", PIXEL_PLACE(image, pixel));
        if (image->depth[pixel] == 0) continue;
        labels[count] = unit(color);
        uint32_t match = 0;
        while (gap(labels[match], labels[count]) > 1e-5)
            match++;
        count += match == count;
    }
    free(labels);
    return count;
}

static void debug_views_give_each_thing_a_color(void **state)
{
    const crowd *cast = *state;
    model plate = model_build(cast->context, with_shared_vertices(shape_plate(16, 0.02)));
    studio set = studio_open(cast->context);
    studio_add(&set, &plate, placed(xyz(-1.1, 0, 0), 1));
    studio_add(&set, &plate, placed(xyz(1.1, 0, 0), 1));
    scree_level_info source = scree_asset_describe(plate.asset).levels[0];
    const uint64_t expected[] = {[SCREE_SHOW_TRIANGLES] = 2 * source.triangles,
                                 [SCREE_SHOW_CLUSTERS] = 2 * source.clusters,
                                 [SCREE_SHOW_GROUPS] = 2 * source.groups,
                                 [SCREE_SHOW_LEVEL] = 1,
                                 [SCREE_SHOW_INSTANCES] = 2,
                                 [SCREE_SHOW_OVERDRAW] = 1};
    scree_view view = view_from(xyz(0, 0, 2), xyz(0, 0, 0), 128, 64);
    view.error_px = 0;
    for (scree_show show = SCREE_SHOW_TRIANGLES; show <= SCREE_SHOW_OVERDRAW; show++) {
        set.options.show = show;
        picture image = studio_draw(&set, view);
        uint32_t labels = count_labels(&image);
        /* Two of a thousand random colours may be alike. */
        CHECK(labels <= expected[show] && labels >= 0.99 * expected[show], "mode %d has %u colours", show, labels);
        picture_release(&image);
    }
    studio_close(&set);
    model_release(&plate);
}

static void debug_views_tell_levels_and_layers_apart(void **state)
{
    const crowd *cast = *state;
    studio set = studio_open(cast->context);
    set.options.occlusion_culling = false;
    /* Each wall is nearer and smaller than the last. */
    for (int layer = 0; layer < 5; layer++)
        studio_add(&set, &cast->wall, placed(xyz(0, 0, 0.01 * layer), 1 - 0.18 * layer));
    scree_view view = view_from(xyz(0, 0, 2), xyz(0, 0, 0), 64, 64);
    set.options.show = SCREE_SHOW_OVERDRAW;
    picture layers = studio_draw(&set, view);
    /* A rasterizer may skip a layer that it can tell is hidden. */
    assert_in_range(count_labels(&layers), 2, 5);

    for (uint32_t id = 0; id < 5; id++) {
        studio_remove(&set, id);
        studio_add(&set, &cast->rock, placed(xyz(0.3 * id - 0.6, 0, 0), ldexp(0.25, -(int)id)));
    }
    set.options.show = SCREE_SHOW_LEVEL;
    picture levels = studio_draw(&set, view);
    assert_in_range(count_labels(&levels), 2, 7);
    picture_release(&layers);
    picture_release(&levels);
    studio_close(&set);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lit_color_matches_the_model),
        cmocka_unit_test(samples_smooth_edges_and_leave_depth_alone),
        cmocka_unit_test(debug_views_give_each_thing_a_color),
        cmocka_unit_test(debug_views_tell_levels_and_layers_apart),
    };
    return cmocka_run_group_tests(tests, crowd_set_up, crowd_tear_down);
}
