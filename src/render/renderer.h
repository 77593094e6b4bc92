/* The inside of a renderer. */
#ifndef SCREE_RENDER_RENDERER_H
#define SCREE_RENDER_RENDERER_H

#include "scene/camera.h"
#include "stream/page_pool.h"

/* The views of a frame lie side by side in one set of images, so that each pass serves them all. */
typedef struct render_target {
    device_buffer visibility, pyramid, radiance, overdraw;
    uint32_t view_count;
    struct {
        int left, top;
        uint32_t width, height;
        bool orthographic;
    } places[SCREE_MAX_VIEWS];
    int pyramid_levels;
    bool is_new;
} render_target;

struct scree_renderer {
    scree_scene *scene;
    device *device;
    frame_args frame;
    page_pool pool;
    render_target target;
    device_buffer branches, instances;
    uint64_t mirrored_commit;
    device_buffer views, counters, queues[QUEUE_COUNT];

    camera cameras[SCREE_MAX_VIEWS]; /* That the depth pyramid was drawn with. */
    bool has_history;
    float coarsening; /* At the last look at the pages. */
    bool has_frame, has_color;
    uint64_t drawn_edit_count;
};

/* Lays the views out and makes the images that the options need. */
scree_status target_prepare(scree_renderer *renderer, const scree_view *views, uint32_t view_count,
                            const scree_frame_options *options, scree_error *error);

/* Brings the device's copy of the scene up to date. */
scree_status mirror_scene(scree_renderer *renderer, scree_error *error);

/* Gives the commands that fill the visibility buffer. */
void pass_visibility(scree_renderer *renderer);
/* Runs a kernel over the pixels of the view `pass.view`. */
void pass_pixels(scree_renderer *renderer, kernel_id kernel, pass_args pass);

#endif
