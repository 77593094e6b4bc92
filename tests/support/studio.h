/* The fixture of the rendering tests: a scene, its renderer, and our own record of what the scene should hold. */
#ifndef SCREE_TESTS_STUDIO_H
#define SCREE_TESTS_STUDIO_H

#include "support/model.h"

typedef struct studio_instance {
    const model *of; /* NULL once removed. */
    scree_transform transform;
} studio_instance;

typedef struct studio {
    scree_scene *scene;
    scree_renderer *renderer;
    scree_frame_options options;
    scree_frame_stats stats; /* Of the last frame. */
    uint32_t instance_count;
    studio_instance *instances; /* By id. */
} studio;

/* Colour and display are zeros when the frame stopped at visibility. */
typedef struct picture {
    uint32_t width, pixel_count;
    float *depth, (*normals)[3], (*color)[3];
    uint32_t (*ids)[2];
    uint8_t (*display)[3];
} picture;

/* The CPU, unless SCREE_TEST_VULKAN is "hardware" or "compute". */
scree_device_options device_under_test(void);
scree_status create_renderer(scree_scene *scene, scree_renderer **out, scree_error *error);

/* The sun is fixed, so that lighting does not follow the camera. */
studio studio_open(scree_context *context);
/* A studio built afresh, with the same options, instances and ids. */
studio studio_copy(scree_context *context, const studio *original);
/* Replaces the renderer. */
void studio_use_device(studio *set, scree_device_options options);
void studio_close(studio *set);

uint32_t studio_add(studio *set, const model *of, scree_transform transform);
void studio_move(studio *set, uint32_t id, scree_transform transform);
void studio_remove(studio *set, uint32_t id);
/* Turned and stretched at random, within `reach` of the origin. */
void studio_scatter(studio *set, const model *of, uint32_t count, double reach, double size, uint64_t *seed);

/* 60 degrees high, with one pixel of error. */
scree_view view_from(vector position, vector focal_point, uint32_t width, uint32_t height);
scree_view random_view(uint64_t *seed, double reach, uint32_t width, uint32_t height);

void studio_draw_views(studio *set, const scree_view *views, uint32_t count);
picture studio_read(studio *set, const scree_view *views, uint32_t number);
picture studio_draw(studio *set, scree_view view);
void picture_release(picture *image);

/* For a message: "%u, %u". */
#define PIXEL_PLACE(image, pixel) (pixel) % (image)->width, (pixel) / (image)->width

uint32_t covered_pixels(const picture *image);

/* Releases both. They must match bit for bit, but for what the device may do at exactly equal depths. */
void check_same_picture(picture found, picture expected, const char *label, uint32_t number);

#endif
