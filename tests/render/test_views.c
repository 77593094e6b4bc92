/* Several views in one pass, level of detail, framing, and frames that outgrow the queues. */
#include "support/crowd.h"
#include "support/truth.h"

static void check_views_match_alone(const crowd *cast, uint32_t count, uint32_t largest_side, uint32_t frames)
{
    studio together = crowd_studio(cast), alone = crowd_studio(cast);
    scree_view views[SCREE_MAX_VIEWS];
    uint64_t seed = count;
    for (uint32_t frame = 0; frame < frames; frame++) {
        for (uint32_t i = 0; i < count; i++) {
            /* The layout lasts from frame to frame, so that the depth history is used. */
            views[i] = crowd_view(&seed, 1 + i * 37 % largest_side, largest_side - i * 23 % largest_side);
            views[i].orthographic = i % 3 == 1;
        }
        studio_draw_views(&together, views, count);
        for (uint32_t i = 0; i < count; i++)
            check_same_picture(studio_read(&together, views, i), studio_draw(&alone, views[i]), "view", i);
    }
    studio_close(&together);
    studio_close(&alone);
}

static void views_in_one_pass_equal_views_alone(void **state)
{
    check_views_match_alone(*state, 7, 150, 3);
    check_views_match_alone(*state, SCREE_MAX_VIEWS, 21, 1);
}

/* On a smooth ball, depth errs along the normal by no more than the drawn surface strays. */
static void drawn_surface_stays_within_the_error(void **state)
{
    const crowd *cast = *state;
    model ball = model_build(cast->context, with_shared_vertices(shape_ball(32, 0)));
    studio set = studio_open(cast->context);
    studio_add(&set, &ball, placed(xyz(0, 0, 0), 100));
    uint64_t last_triangles = UINT64_MAX;
    for (uint32_t i = 0; i < 3; i++) {
        scree_view view = view_from(xyz(50, 100, 250), xyz(0, 0, 0), 64, 64);
        view.error_px = ldexpf(0.125f, 2 * (int)i);
        picture image = studio_draw(&set, view);
        for (uint32_t pixel = 0; pixel < image.pixel_count; pixel++) {
            if (image.depth[pixel] == 0) continue;
            vector eye = of_doubles(view.position), sight = cast_pixel(&set, &view, pixel, 0, 0).sight;
            double radius = length(plus(eye, times(sight, -image.depth[pixel] / dot(sight, unit(eye)))));
            double strayed_px = fabs(radius - 100) / image.depth[pixel] * 32 / tan(M_PI / 6);
            CHECK(strayed_px < 1.05 * view.error_px + 0.04, "%g pixels off, with %g allowed", strayed_px,
                  view.error_px);
        }
        uint64_t triangles = set.stats.work[SCREE_WORK_TRIANGLES_SET_UP];
        CHECK(covered_pixels(&image) > 1000 && triangles < last_triangles, "error %g is no cheaper", view.error_px);
        last_triangles = triangles;
        picture_release(&image);
    }
    studio_close(&set);
    model_release(&ball);
}

static void a_framed_scene_fills_the_picture(void **state)
{
    const crowd *cast = *state;
    model box = model_build(cast->context, shape_box(1));
    studio set = studio_open(cast->context);
    studio_add(&set, &box, from_axes(xyz(3, 0, 0), xyz(0, 1, 0), xyz(0, 0, 5), xyz(1e5, -20, 7)));
    uint64_t seed = 1;
    for (uint32_t i = 0; i < 12; i++) {
        scree_view view = random_view(&seed, 1, i % 3 ? 120 : 60, 80);
        view.orthographic = i % 2;
        if (i < 2) view = view_from(xyz(0, i ? 1 : -1, 0), xyz(0, 0, 0), 120, 80); /* Along `up`. */
        scree_view_frame(&view, set.scene);
        picture image = studio_draw(&set, view);
        double reach = 0;
        for (uint32_t pixel = 0; pixel < image.pixel_count; pixel++) {
            uint32_t x = pixel % view.width, y = pixel / view.width;
            double out = fmax(fabs((2.0 * x + 1) / view.width - 1), fabs((2.0 * y + 1) / view.height - 1));
            if (image.depth[pixel] > 0) reach = fmax(reach, out);
        }
        CHECK(reach > 0.8 && reach < 0.97, "view %u: the box reaches %g of the way to the edge", i, reach);
        picture_release(&image);
    }
    studio_close(&set);
    model_release(&box);
}

/* Tiles that fill the view, with more clusters than the queues start with. */
static void overflowing_queues_lose_nothing(void **state)
{
    enum { SIDE = 56, PIXELS_EACH = 8, WIDTH = SIDE * PIXELS_EACH };
    const crowd *cast = *state;
    model tile = model_build(cast->context, with_shared_vertices(shape_plate(32, 0.01)));
    studio set = studio_open(cast->context);
    for (int row = 0; row < SIDE; row++)
        for (int column = 0; column < SIDE; column++)
            studio_add(&set, &tile, placed(xyz(2 * column + 1 - SIDE, SIDE - 1 - 2 * row, 0), 1));
    scree_view view = view_from(xyz(0, 0, SIDE), xyz(0, 0, 0), WIDTH, WIDTH);
    view.view_angle_degrees = 90, view.orthographic = true, view.error_px = 0;
    set.options.until = SCREE_STAGE_VISIBILITY;
    picture image = studio_draw(&set, view);
    uint64_t clusters =
        set.stats.work[SCREE_WORK_CLUSTERS_FIRST_PASS] + set.stats.work[SCREE_WORK_CLUSTERS_SECOND_PASS];
    CHECK(clusters > 40000, "%d clusters are too few to overflow", (int)clusters);
    for (uint32_t pixel = 0; pixel < image.pixel_count; pixel++) {
        uint32_t id = pixel / view.width / PIXELS_EACH * SIDE + pixel % view.width / PIXELS_EACH;
        CHECK(image.ids[pixel][0] == id, "pixel %u, %u: instance %d", PIXEL_PLACE(&image, pixel),
              (int)image.ids[pixel][0]);
    }
    picture_release(&image);
    studio_close(&set);
    model_release(&tile);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(views_in_one_pass_equal_views_alone),
        cmocka_unit_test(drawn_surface_stays_within_the_error),
        cmocka_unit_test(a_framed_scene_fills_the_picture),
        cmocka_unit_test(overflowing_queues_lose_nothing),
    };
    return cmocka_run_group_tests(tests, crowd_set_up, crowd_tear_down);
}
