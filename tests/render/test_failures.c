/* Bad arguments, awkward scenes and failed allocations. */
#include "support/allocator.h"
#include "support/crowd.h"
#include "support/files.h"

static void check_draw_refused(studio *set, scree_view view, scree_frame_options options, const char *words)
{
    CHECK_REFUSED(scree_renderer_draw(set->renderer, &view, 1, &options, NULL, &error), SCREE_ERROR_ARGUMENT, words);
}

/* `change` is made to a copy of `good`, which is named `view`, or to the default `options`. */
#define CHECK_DRAW_REFUSED(change, words)                                                                              \
    do {                                                                                                               \
        scree_view view = good;                                                                                        \
        scree_frame_options options = scree_frame_options_default();                                                   \
        change;                                                                                                        \
        check_draw_refused(&set, view, options, words);                                                                \
    } while (0)

static void bad_views_and_options_are_refused(void **state)
{
    studio set = crowd_studio(*state);
    const scree_view good = view_from(xyz(0, 0, 20), xyz(0, 0, 0), 40, 30);
    picture before = studio_draw(&set, good);
    CHECK_DRAW_REFUSED(view.width = 0, "width");
    CHECK_DRAW_REFUSED(view.height = SCREE_MAX_RESOLUTION + 1, "height");
    CHECK_DRAW_REFUSED(view.view_angle_degrees = 0, "angle");
    CHECK_DRAW_REFUSED(view.view_angle_degrees = 180, "angle");
    CHECK_DRAW_REFUSED(view.view_angle_degrees = NAN, "angle");
    CHECK_DRAW_REFUSED(view.error_px = -1, "error");
    CHECK_DRAW_REFUSED(view.error_px = NAN, "error");
    CHECK_DRAW_REFUSED(view.up[1] = 0, "up direction");
    CHECK_DRAW_REFUSED(view.position[0] = NAN, "position");
    CHECK_DRAW_REFUSED(view.focal_point[1] = 1e19, "focal point");
    CHECK_DRAW_REFUSED(view.focal_point[2] = 20, "the same");
    CHECK_DRAW_REFUSED(options.samples = 0, "samples");
    CHECK_DRAW_REFUSED(options.samples = SCREE_MAX_SAMPLES + 1, "samples");
    CHECK_DRAW_REFUSED(options.show = (scree_show)99, "show");
    CHECK_DRAW_REFUSED(options.until = (scree_stage)99, "until");
    CHECK_DRAW_REFUSED(options.sun_direction[0] = INFINITY, "sun");
    CHECK_DRAW_REFUSED(options.haze_distance = -1, "haze");

    scree_view views[SCREE_MAX_VIEWS + 1] = {good, good};
    CHECK_REFUSED(scree_renderer_draw(set.renderer, views, 0, NULL, NULL, &error), SCREE_ERROR_ARGUMENT, "views");
    CHECK_REFUSED(scree_renderer_draw(set.renderer, views, COUNT_OF(views), NULL, NULL, &error), SCREE_ERROR_ARGUMENT,
                  "views");
    CHECK_REFUSED(scree_renderer_draw(set.renderer, views, 3, NULL, NULL, &error), SCREE_ERROR_ARGUMENT, "view 2");
    views[0].width = views[0].height = SCREE_MAX_RESOLUTION;
    CHECK_REFUSED(scree_renderer_draw(set.renderer, views, 2, NULL, NULL, &error), SCREE_ERROR_LIMIT, "limit");
    check_same_picture(studio_draw(&set, good), before, "frame after the refusals", 0);
    studio_close(&set);
}

static void check_read_refused(studio *set, uint32_t view, scree_output output, const char *words)
{
    float pixel[3];
    CHECK_REFUSED(scree_renderer_read(set->renderer, view, output, pixel, &error), SCREE_ERROR_ARGUMENT, words);
}

static void only_what_was_drawn_can_be_read(void **state)
{
    studio set = crowd_studio(*state);
    scree_view view = view_from(xyz(0, 0, 20), xyz(0, 0, 0), 1, 1);
    check_read_refused(&set, 0, SCREE_OUTPUT_DEPTH, "no frame");
    set.options.until = SCREE_STAGE_VISIBILITY;
    studio_draw_views(&set, &view, 1);
    check_read_refused(&set, 1, SCREE_OUTPUT_DEPTH, "no view 1");
    check_read_refused(&set, 0, (scree_output)99, "output 99");
    check_read_refused(&set, 0, SCREE_OUTPUT_COLOR, "no colour");
    check_read_refused(&set, 0, SCREE_OUTPUT_DISPLAY, "no colour");
    studio_remove(&set, 0);
    check_read_refused(&set, 0, SCREE_OUTPUT_IDS, "changed");
    studio_close(&set);
}

static void check_finite(picture image, uint32_t number)
{
    for (uint32_t pixel = 0; pixel < image.pixel_count; pixel++) {
        double normal = length(of_floats(image.normals[pixel]));
        CHECK(isfinite(image.depth[pixel] + length(of_floats(image.color[pixel]))) &&
                  fabs(normal - (image.depth[pixel] > 0)) < 1e-3,
              "case %u, pixel %u, %u: depth %g, red %g, a normal %g long", number, PIXEL_PLACE(&image, pixel),
              image.depth[pixel], image.color[pixel][0], normal);
    }
    picture_release(&image);
}

static void flattened_instances_give_finite_pixels(void **state)
{
    const crowd *cast = *state;
    const vector scales[] = {{1, 1, 0}, {1, 0, 0}, {0, 0, 0}, {1, 1, 1e-20}, {1e-30, 1e-30, 1e-30}, {1e12, 1, 1}};
    studio set = studio_open(cast->context);
    studio_add(&set, &cast->ring, scree_transform_identity());
    uint64_t seed = 1;
    for (uint32_t i = 0; i < 4 * COUNT_OF(scales); i++) {
        studio_move(&set, 0, randomly_turned(&seed, xyz(0, 0, 0), scales[i / 4]));
        scree_view view = random_view(&seed, 2, 33, 33);
        view.orthographic = i % 2, view.error_px = (float)(i & 2);
        check_finite(studio_draw(&set, view), i);
    }
    studio_close(&set);
}

static void extreme_views_give_finite_pixels(void **state)
{
    const double angles[] = {1e-30, 1e-9, 179.9999, 60}, distances[] = {1e-19, 1e-6, 20, 1e17};
    const crowd *cast = *state;
    studio set = studio_open(cast->context);
    uint64_t seed = 1;
    studio_add(&set, &cast->rock, scree_transform_identity());
    studio_scatter(&set, &cast->ring, 3, 2, 1, &seed);
    for (uint32_t i = 0; i < 32; i++) {
        scree_view view = view_from(xyz(0, 0, distances[i % 4]), xyz(0, 0, 0), 9, 7);
        view.view_angle_degrees = angles[i / 4 % 4], view.orthographic = i / 16;
        scree_status status = scree_renderer_draw(set.renderer, &view, 1, NULL, NULL, NULL);
        CHECK(status == SCREE_OK || (status == SCREE_ERROR_ARGUMENT && view.view_angle_degrees != 60), "case %u", i);
        if (status == SCREE_OK) check_finite(studio_read(&set, &view, 0), i);
    }
    studio_close(&set);
}

/* A call that fails for want of memory must work when it is made again. Sets *first_error. */
#define PERSIST(call)                                                                                                  \
    do {                                                                                                               \
        scree_error error;                                                                                             \
        if ((call) == SCREE_OK) break;                                                                                 \
        *first_error = error;                                                                                          \
        CHECK((call) == SCREE_OK, "at the second try: %s", error.message);                                             \
    } while (0)

typedef struct small_frame {
    const crowd *cast;
    bool drawn;
    uint8_t display[24 * 24 * 3];
} small_frame;

static scree_status draw_small_frame(scree_context *context, void *argument, scree_error *first_error)
{
    small_frame *frame = argument;
    scree_scene *scene;
    scree_renderer *renderer;
    scree_transform transforms[40];
    for (size_t i = 0; i < COUNT_OF(transforms); i++)
        transforms[i] = placed(xyz(0.1 * i - 2, 0, -0.5 * i), 1);
    scree_view view = view_from(xyz(0, 1, 3), xyz(0, 0, 0), 24, 24);
    view.error_px = 0.1f;
    uint8_t display[sizeof frame->display];
    PERSIST(scree_scene_create(context, &scene, &error));
    PERSIST(create_renderer(scene, &renderer, &error));
    PERSIST(scree_scene_add(scene, frame->cast->ring.asset, transforms, 1, NULL, &error));
    PERSIST(scree_renderer_draw(renderer, &view, 1, NULL, NULL, &error));
    PERSIST(scree_scene_add(scene, frame->cast->rock.asset, transforms, COUNT_OF(transforms), NULL, &error));
    PERSIST(scree_renderer_draw(renderer, &view, 1, NULL, NULL, &error));
    PERSIST(scree_renderer_read(renderer, 0, SCREE_OUTPUT_DISPLAY, display, &error));
    scree_renderer_destroy(renderer);
    scree_scene_destroy(scene);
    if (frame->drawn) assert_memory_equal(display, frame->display, sizeof display);
    memcpy(frame->display, display, sizeof display);
    frame->drawn = true;
    return first_error->status;
}

static void every_allocation_can_fail_and_be_retried(void **state)
{
    /* A GPU that cannot stage a transfer has lost commands, and does not recover. tests/device covers that. */
    if (device_under_test().device != SCREE_DEVICE_CPU) skip();
    check_each_allocation_failing(draw_small_frame, &(small_frame){.cast = *state});
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bad_views_and_options_are_refused),        cmocka_unit_test(only_what_was_drawn_can_be_read),
        cmocka_unit_test(flattened_instances_give_finite_pixels),   cmocka_unit_test(extreme_views_give_finite_pixels),
        cmocka_unit_test(every_allocation_can_fail_and_be_retried),
    };
    return cmocka_run_group_tests(tests, crowd_set_up, crowd_tear_down);
}
