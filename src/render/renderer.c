/* Creating and destroying a renderer, and reading its last frame. */
#include "render/renderer.h"

#include "base/error.h"
#include "base/jobs.h"

typedef struct packing {
    const uint8_t *from; /* Four bytes a pixel. */
    uint8_t *to;
} packing;

const char *scree_pass_name(scree_pass pass)
{
    static const char *const names[SCREE_PASS_COUNT] = {"scene",         "stream",    "cull_instances", "cull_groups",
                                                        "cull_clusters", "rasterize", "depth_pyramid",  "shade"};
    return (unsigned)pass < SCREE_PASS_COUNT ? names[pass] : "";
}

const char *scree_work_name(scree_work work)
{
    static const char *const names[SCREE_WORK_COUNT] = {
        "instances_tested",    "instances_visible",    "nodes_tested",     "clusters_tested",
        "clusters_first_pass", "clusters_second_pass", "triangles_set_up", "triangles_drawn",
        "triangles_large",     "triangles_hardware",   "pages_loaded"};
    return (unsigned)work < SCREE_WORK_COUNT ? names[work] : "";
}

static scree_status start(scree_renderer *renderer, const scree_device_options *options, scree_error *error)
{
    TRY(device_create(renderer->scene->context, options, &renderer->device, error));
    page_pool_open(&renderer->pool, renderer->device);
    TRY(device_reserve(renderer->device, &renderer->views, sizeof(view_entry[SCREE_MAX_VIEWS]), 0, error));
    TRY(device_reserve(renderer->device, &renderer->counters, sizeof(int32_t[COUNTER_COUNT]), 0, error));
    renderer->frame.views.at = renderer->views.address;
    renderer->frame.counters = buffer_words(&renderer->counters);
    return SCREE_OK;
}

scree_status scree_renderer_create(scree_scene *scene, const scree_device_options *options, scree_renderer **out,
                                   scree_error *error)
{
    *out = NULL;
    scree_renderer *renderer = memory_take_zeroed(scene->context, 1, sizeof *renderer);
    if (!renderer) return fail_memory(error);
    renderer->scene = scene;
    scree_device_options chosen = options ? *options : scree_device_options_default();
    scree_status status = start(renderer, &chosen, error);
    if (status == SCREE_OK)
        *out = renderer;
    else
        scree_renderer_destroy(renderer);
    return status;
}

scree_device_info scree_renderer_device(const scree_renderer *renderer) { return renderer->device->info; }

void scree_renderer_wait(scree_renderer *renderer) { loader_join(&renderer->pool.loader); }

void scree_renderer_destroy(scree_renderer *renderer)
{
    if (!renderer) return;
    device *owner = renderer->device;
    if (owner) {
        render_target *target = &renderer->target;
        device_buffer *buffers[] = {&target->visibility, &target->pyramid,     &target->radiance, &target->overdraw,
                                    &renderer->branches, &renderer->instances, &renderer->views,  &renderer->counters};
        for (size_t i = 0; i < sizeof buffers / sizeof(device_buffer *); i++)
            owner->destroy_buffer(owner, buffers[i]);
        for (int queue = 0; queue < QUEUE_COUNT; queue++)
            owner->destroy_buffer(owner, &renderer->queues[queue]);
        page_pool_release(&renderer->pool);
        owner->destroy(owner);
    }
    memory_release(renderer->scene->context, renderer);
}

static scree_status read_words(scree_renderer *renderer, uint32_t view, scree_output output, void *into, size_t bytes,
                               scree_error *error)
{
    device *owner = renderer->device;
    device_buffer pixels;
    TRY(owner->create_buffer(owner, bytes, into, &pixels, error));
    renderer->frame.output_pixels = buffer_words(&pixels);
    owner->set_frame(owner, &renderer->frame, false);
    pass_pixels(renderer, KERNEL_write_output, (pass_args){.view = (int)view, .output_kind = (int)output});
    owner->fetch(owner, &pixels, 0, bytes, into);
    scree_status status = owner->finish(owner, NULL, error);
    owner->destroy_buffer(owner, &pixels);
    return status;
}

static void drop_fourth_bytes(void *argument, size_t begin, size_t end, uint32_t worker)
{
    (void)worker;
    const packing job = *(const packing *)argument;
    for (size_t pixel = begin; pixel < end; pixel++)
        memcpy(job.to + 3 * pixel, job.from + 4 * pixel, 3);
}

scree_status scree_renderer_read(scree_renderer *renderer, uint32_t view, scree_output output, void *pixels,
                                 scree_error *error)
{
    static const size_t words_per_pixel[] = {[SCREE_OUTPUT_COLOR] = 3,
                                             [SCREE_OUTPUT_DISPLAY] = 1,
                                             [SCREE_OUTPUT_DEPTH] = 1,
                                             [SCREE_OUTPUT_NORMALS] = 3,
                                             [SCREE_OUTPUT_IDS] = 2};
    const scree_context *context = renderer->scene->context;
    if (!renderer->has_frame || renderer->drawn_edit_count != renderer->scene->edit_count)
        return fail(error, SCREE_ERROR_ARGUMENT, "no frame has been drawn since the scene last changed");
    if (view >= renderer->target.view_count || (unsigned)output > SCREE_OUTPUT_IDS)
        return fail(error, SCREE_ERROR_ARGUMENT, "the last frame has no view %u with output %d", view, (int)output);
    if (output <= SCREE_OUTPUT_DISPLAY && !renderer->has_color)
        return fail(error, SCREE_ERROR_ARGUMENT, "the last frame stopped at visibility, so it has no colour");

    size_t count = (size_t)renderer->target.places[view].width * renderer->target.places[view].height;
    size_t bytes = count * words_per_pixel[output] * sizeof(int32_t);
    if (output != SCREE_OUTPUT_DISPLAY) return read_words(renderer, view, output, pixels, bytes, error);
    uint8_t *padded = memory_take(context, bytes, 1);
    scree_status status = padded ? read_words(renderer, view, output, padded, bytes, error) : fail_memory(error);
    if (status == SCREE_OK) jobs_for(context, count, 1 << 16, drop_fourth_bytes, &(packing){padded, pixels});
    memory_release(context, padded);
    return status;
}
