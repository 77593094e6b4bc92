#include "support/studio.h"

#include <string.h>

scree_device_options device_under_test(void)
{
    const char *path = getenv("SCREE_TEST_VULKAN");
    if (!path) return (scree_device_options){.device = SCREE_DEVICE_CPU};
    bool hardware = strcmp(path, "hardware") == 0;
    return (scree_device_options){SCREE_DEVICE_VULKAN, 0,
                                  hardware ? SCREE_LARGE_TRIANGLES_HARDWARE : SCREE_LARGE_TRIANGLES_COMPUTE};
}

scree_status create_renderer(scree_scene *scene, scree_renderer **out, scree_error *error)
{
    scree_device_options options = device_under_test();
    return scree_renderer_create(scene, &options, out, error);
}

/* How many pixels may show another surface at the same depth. The CPU breaks such ties by stable ids. */
static uint32_t allowed_ties(const picture *image)
{
    return device_under_test().device == SCREE_DEVICE_CPU ? 0 : 1 + image->pixel_count / 2000;
}

void studio_use_device(studio *set, scree_device_options options)
{
    scree_renderer_destroy(set->renderer);
    CHECK_OK(scree_renderer_create(set->scene, &options, &set->renderer, &error));
}

studio studio_open(scree_context *context)
{
    studio set = {.options = scree_frame_options_default()};
    to_doubles(set.options.sun_direction, xyz(-1, 3, 2));
    CHECK_OK(scree_scene_create(context, &set.scene, &error));
    CHECK_OK(create_renderer(set.scene, &set.renderer, &error));
    return set;
}

studio studio_copy(scree_context *context, const studio *original)
{
    studio set = studio_open(context);
    set.options = original->options;
    const model *any = NULL;
    for (uint32_t id = 0; id < original->instance_count && !any; id++)
        any = original->instances[id].of;
    for (uint32_t id = 0; id < original->instance_count && any; id++) {
        const studio_instance *instance = &original->instances[id];
        studio_add(&set, instance->of ? instance->of : any, instance->transform);
        if (!instance->of) studio_remove(&set, id);
    }
    return set;
}

void studio_close(studio *set)
{
    scree_renderer_destroy(set->renderer);
    scree_scene_destroy(set->scene);
    free(set->instances);
}

uint32_t studio_add(studio *set, const model *of, scree_transform transform)
{
    uint32_t id;
    CHECK_OK(scree_scene_add(set->scene, of->asset, &transform, 1, &id, &error));
    CHECK(id == set->instance_count, "instance %u got the id %u", set->instance_count, id);
    set->instances = with_room(set->instances, set->instance_count++, sizeof *set->instances);
    set->instances[id] = (studio_instance){of, transform};
    return id;
}

void studio_move(studio *set, uint32_t id, scree_transform transform)
{
    CHECK_OK(scree_scene_move(set->scene, id, &transform, &error));
    set->instances[id].transform = transform;
}

void studio_remove(studio *set, uint32_t id)
{
    CHECK_OK(scree_scene_remove(set->scene, id, &error));
    set->instances[id].of = NULL;
}

void studio_scatter(studio *set, const model *of, uint32_t count, double reach, double size, uint64_t *seed)
{
    for (uint32_t i = 0; i < count; i++) {
        vector origin = random_point(seed, reach), scales = plus(xyz(1, 1, i % 4 ? 1 : -1), random_point(seed, 0.4));
        studio_add(set, of, randomly_turned(seed, origin, times(scales, size)));
    }
}

scree_view view_from(vector position, vector focal_point, uint32_t width, uint32_t height)
{
    scree_view view = scree_view_default();
    to_doubles(view.position, position);
    to_doubles(view.focal_point, focal_point);
    view.view_angle_degrees = 60;
    view.width = width, view.height = height;
    return view;
}

scree_view random_view(uint64_t *seed, double reach, uint32_t width, uint32_t height)
{
    vector position = random_point(seed, reach);
    return view_from(position, random_point(seed, reach / 4), width, height);
}

void studio_draw_views(studio *set, const scree_view *views, uint32_t count)
{
    CHECK_OK(scree_renderer_draw(set->renderer, views, count, &set->options, &set->stats, &error));
}

static void *read_output(studio *set, uint32_t view, scree_output output, uint32_t count, size_t pixel_bytes)
{
    /* Of the exact size, so that the sanitizer sees a write past the end. */
    void *pixels = calloc(count, pixel_bytes);
    CHECK(pixels, "no memory for %u pixels", count);
    if (set->options.until == SCREE_STAGE_FINAL || output > SCREE_OUTPUT_DISPLAY)
        CHECK_OK(scree_renderer_read(set->renderer, view, output, pixels, &error));
    return pixels;
}

picture studio_read(studio *set, const scree_view *views, uint32_t number)
{
    uint32_t count = views[number].width * views[number].height;
    picture image = {.width = views[number].width, .pixel_count = count};
    image.depth = read_output(set, number, SCREE_OUTPUT_DEPTH, count, sizeof *image.depth);
    image.normals = read_output(set, number, SCREE_OUTPUT_NORMALS, count, sizeof *image.normals);
    image.color = read_output(set, number, SCREE_OUTPUT_COLOR, count, sizeof *image.color);
    image.ids = read_output(set, number, SCREE_OUTPUT_IDS, count, sizeof *image.ids);
    image.display = read_output(set, number, SCREE_OUTPUT_DISPLAY, count, sizeof *image.display);
    return image;
}

picture studio_draw(studio *set, scree_view view)
{
    studio_draw_views(set, &view, 1);
    return studio_read(set, &view, 0);
}

void picture_release(picture *image)
{
    void *arrays[] = {image->depth, image->normals, image->color, image->ids, image->display};
    for (size_t i = 0; i < COUNT_OF(arrays); i++)
        free(arrays[i]);
}

uint32_t covered_pixels(const picture *image)
{
    uint32_t count = 0;
    for (uint32_t pixel = 0; pixel < image->pixel_count; pixel++)
        count += image->depth[pixel] > 0;
    return count;
}

static bool same_surface(const picture *a, const picture *b, uint32_t pixel)
{
    return gap(of_floats(a->normals[pixel]), of_floats(b->normals[pixel])) == 0 &&
           gap(of_floats(a->color[pixel]), of_floats(b->color[pixel])) == 0 &&
           memcmp(a->ids[pixel], b->ids[pixel], sizeof *a->ids) == 0 &&
           memcmp(a->display[pixel], b->display[pixel], sizeof *a->display) == 0;
}

void check_same_picture(picture found, picture expected, const char *label, uint32_t number)
{
    uint32_t ties = 0;
    for (uint32_t pixel = 0; pixel < expected.pixel_count; pixel++) {
        ties += !same_surface(&found, &expected, pixel);
        CHECK(found.depth[pixel] == expected.depth[pixel] && ties <= allowed_ties(&expected),
              "%s %u, pixel %u, %u: instance %d at %.9g with red %.9g, not instance %d at %.9g with red %.9g", label,
              number, PIXEL_PLACE(&found, pixel), (int)found.ids[pixel][0], found.depth[pixel], found.color[pixel][0],
              (int)expected.ids[pixel][0], expected.depth[pixel], expected.color[pixel][0]);
    }
    picture_release(&found);
    picture_release(&expected);
}
