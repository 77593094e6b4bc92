/* Draws a finished frame: runs the passes until the queues hold everything and the pages are there, for each sample. */
#include "base/context.h"
#include "base/error.h"
#include "base/log.h"
#include "base/system.h"
#include "render/renderer.h"

enum {
    LEAST_QUEUE_ITEMS = 1 << 13,
    PAGES_PER_FRAME = 1 << 14,
    /* Looking ahead reads every page's need, so with more pages than this it skips frames. */
};
/* When the visible clusters do not fit, the error rises to at least this, and then doubles. */
#define LEAST_COARSENED_ERROR_PX 0.125f
#define MOST_COARSENED_ERROR_PX 1e6f

_Static_assert(SHOW_OVERDRAW == SCREE_SHOW_OVERDRAW && OUTPUT_IDS == SCREE_OUTPUT_IDS &&
                   WORK_COUNT == SCREE_WORK_PAGES_LOADED,
               "kernels number these as the public headers do");

typedef struct drawing {
    scree_renderer *renderer;
    const scree_view *views;
    uint32_t view_count;
    camera cameras[SCREE_MAX_VIEWS];
    float least_error_px;
    bool real_time;
    scree_frame_stats stats;
} drawing;

scree_frame_options scree_frame_options_default(void)
{
    return (scree_frame_options){.samples = 1, .sun = true, .sky = true, .occlusion_culling = true};
}

static const char *options_fault(const scree_frame_options *options, uint32_t view_count)
{
    const double *sun = options->sun_direction;
    if (view_count - 1 >= SCREE_MAX_VIEWS) return "a frame takes from 1 to 256 views";
    if (options->samples - 1 >= SCREE_MAX_SAMPLES) return "a frame takes from 1 to 1024 samples";
    if ((unsigned)options->show > SCREE_SHOW_OVERDRAW || (unsigned)options->until > SCREE_STAGE_VISIBILITY)
        return "`show` or `until` has no such value";
    if (!isfinite(sun[0] + sun[1] + sun[2])) return "the sun's direction must be finite";
    return options->haze_distance >= 0 ? NULL : "the haze distance must not be negative";
}

static vec4 direction_of(const double v[3])
{
    double largest = fmax(fabs(v[0]), fmax(fabs(v[1]), fabs(v[2])));
    return largest > 0 ? vec_unit((vec4){(float)(v[0] / largest), (float)(v[1] / largest), (float)(v[2] / largest)})
                       : (vec4){0};
}

static void set_lighting(drawing *job, const scree_frame_options *options)
{
    frame_args *frame = &job->renderer->frame;
    vec4 up = direction_of(job->views->up), sun = direction_of(options->sun_direction);
    if (vec_dot(sun, sun) == 0)
        sun = vec_unit(0.75f * up - 0.6f * direction_of(job->cameras->axes[0]) -
                       0.6f * direction_of(job->cameras->axes[2]));
    vec_store3(frame->up, up);
    vec_store3(frame->sun, sun);
    frame->sun_strength = options->sun;
    frame->sky_strength = options->sky;
    frame->haze_per_length = options->haze_distance > 0 ? (float)fmin(1 / options->haze_distance, 1e30) : 0;
    frame->show = (int)options->show;
    frame->occlusion_culling = options->occlusion_culling;
}

static scree_status reserve_queue(scree_renderer *renderer, int queue, size_t items, scree_error *error)
{
    frame_args *frame = &renderer->frame;
    items = MIN(MAX(items, LEAST_QUEUE_ITEMS), MAX_VISIBLE);
    if (items <= (size_t)frame->capacities[queue]) return SCREE_OK;
    frame->capacities[queue] = 0;
    TRY(device_reserve(renderer->device, &renderer->queues[queue],
                       items * (size_t)queue_item_words(queue) * sizeof(int32_t), 0, error));
    frame->queues[queue] = buffer_words(&renderer->queues[queue]);
    frame->capacities[queue] = (int)items;
    return SCREE_OK;
}

/* A first guess, so that few frames are run twice. */
static scree_status reserve_queues(const drawing *job, scree_error *error)
{
    scree_renderer *renderer = job->renderer;
    size_t placements = power_of_two_at_least(MIN(renderer->scene->instance_count * job->view_count, 1 << 20));
    for (int queue = 0; queue < QUEUE_COUNT; queue++)
        TRY(reserve_queue(renderer, queue,
                          queue == QUEUE_PLACEMENTS || queue == QUEUE_VISIBLE ? placements : placements / PACKET,
                          error));
    return SCREE_OK;
}

/* The R2 sequence (Roberts, 2018), in 256ths of a pixel. Sample 0 is the pixel's centre. */
static int jitter(uint32_t sample, double step) { return (int)lrint(SUBPIXELS * (fmod(0.5 + sample * step, 1) - 0.5)); }

static void send_views(drawing *job, uint32_t sample)
{
    scree_renderer *renderer = job->renderer;
    view_entry entries[SCREE_MAX_VIEWS];
    for (uint32_t i = 0; i < job->view_count; i++) {
        scree_view view = job->views[i];
        view.error_px = MAX(view.error_px, job->least_error_px);
        entries[i] = camera_entry(&job->cameras[i], renderer->has_history ? &renderer->cameras[i] : &job->cameras[i],
                                  &view, renderer->target.places[i].left, renderer->target.places[i].top);
        entries[i].centre_x += jitter(sample, 0.7548776662466927);
        entries[i].centre_y += jitter(sample, 0.5698402909980532);
        renderer->cameras[i] = job->cameras[i];
    }
    device_write(renderer->device, &renderer->views, 0, entries, job->view_count * sizeof *entries);
}

static scree_status relieve_queues(drawing *job, const int32_t *counters, scree_error *error)
{
    bool at_limit = false;
    for (int queue = 0; queue < QUEUE_COUNT; queue++) {
        size_t needed = (size_t)counters[COUNTER_NEEDED + queue];
        if (needed == 0) continue;

        job->renderer->has_history = false;
        at_limit |= needed > MAX_VISIBLE;
        if (needed <= MAX_VISIBLE) TRY(reserve_queue(job->renderer, queue, 2 * needed, error));
    }
    if (!at_limit) return SCREE_OK;
    job->least_error_px = MAX(2 * job->least_error_px, LEAST_COARSENED_ERROR_PX);
    if (job->least_error_px <= MOST_COARSENED_ERROR_PX) return SCREE_OK;
    return fail(error, SCREE_ERROR_LIMIT, "more than %d instances are visible at once", MAX_VISIBLE);
}

static scree_status serve_pages(drawing *job, bool missed, scree_error *error)
{
    scree_renderer *renderer = job->renderer;
    page_pool *pool = &renderer->pool;
    bool looks_ahead = pool->pages.count && pool->stamp % (1 + pool->pages.count / PAGES_PER_FRAME) == 0;
    if (!missed) renderer->coarsening = 1;
    if (job->real_time ? missed || (looks_ahead && job->stats.pages_pending == 0)
                       : missed && renderer->frame.waits_for_pages) {
        double start = system_milliseconds();
        page_outlook outlook = {.coming = job->stats.pages_pending, .coarsening = 1};
        TRY(page_pool_serve(pool, !job->real_time, &outlook, error));
        /* When no more fits, the frame is finished with what there is. */
        if (outlook.loaded == 0) renderer->frame.waits_for_pages = false;
        if (missed) renderer->coarsening = outlook.coarsening;
        job->stats.work[SCREE_WORK_PAGES_LOADED] += outlook.loaded;
        job->stats.pages_pending = outlook.coming;
        job->stats.pass_ms[SCREE_PASS_STREAM] += system_milliseconds() - start;
    }
    job->stats.coarsening = renderer->coarsening;
    return SCREE_OK;
}

/* The centred sample comes last, and stays in the visibility buffer for depth, normals and ids. */
static scree_status draw_sample(drawing *job, uint32_t done, uint32_t samples, bool shaded, scree_error *error)
{
    scree_renderer *renderer = job->renderer;
    device *owner = renderer->device;
    renderer->frame.waits_for_pages = !job->real_time;
    for (bool again = true; again;) {
        send_views(job, samples - 1 - done);
        page_pool_bind(&renderer->pool, &renderer->frame);
        renderer->frame.has_history = renderer->has_history && renderer->frame.occlusion_culling;
        owner->set_frame(owner, &renderer->frame, renderer->target.is_new);
        pass_visibility(renderer);
        for (int view = 0; view < (int)job->view_count && shaded; view++)
            pass_pixels(renderer, KERNEL_shade_pixels, (pass_args){.view = view, .samples_before = (int)done});
        if (shaded) owner->mark(owner, SCREE_PASS_SHADE);
        int32_t counters[COUNTER_COUNT] = {0};
        owner->fetch(owner, &renderer->counters, 0, sizeof counters, counters);
        TRY(owner->finish(owner, job->stats.pass_ms, error));
        renderer->target.is_new = false;
        renderer->has_history = renderer->frame.occlusion_culling;
        for (int work = 0; work < WORK_COUNT; work++)
            job->stats.work[work] = (uint32_t)counters[COUNTER_WORK + work];

        again = counters[COUNTER_INCOMPLETE];
        TRY(relieve_queues(job, counters, error));
        TRY(serve_pages(job, counters[COUNTER_PAGES_MISSED], error));
    }
    return SCREE_OK;
}

static scree_status draw_samples(drawing *job, const scree_frame_options *options, scree_error *error)
{
    const scree_context *context = job->renderer->scene->context;
    bool shaded = options->until == SCREE_STAGE_FINAL;
    uint32_t samples = shaded ? options->samples : 1;
    for (uint32_t done = 0; done < samples; done++) {
        if (samples > 1) TRY(context_progress(context, "Rendering", (double)done / samples, error));
        TRY(draw_sample(job, done, samples, shaded, error));
    }
    if (job->least_error_px > 0)
        context_log(context, "more than %d clusters are visible, so the error was raised to %g pixels", MAX_VISIBLE,
                    job->least_error_px);
    return samples > 1 ? context_progress(context, "Rendering", 1, error) : SCREE_OK;
}

static scree_status draw(drawing *job, const scree_frame_options *options, scree_error *error)
{
    scree_renderer *renderer = job->renderer;
    const char *fault = options_fault(options, job->view_count);
    if (fault) return fail(error, SCREE_ERROR_ARGUMENT, "%s", fault);
    double start = system_milliseconds();
    for (uint32_t i = 0; i < job->view_count; i++)
        TRY(camera_make(&job->views[i], i, &job->cameras[i], error));
    TRY(target_prepare(renderer, job->views, job->view_count, options, error));
    TRY(reserve_queues(job, error));
    TRY(mirror_scene(renderer, error));
    set_lighting(job, options);
    job->stats.pass_ms[SCREE_PASS_SCENE] = system_milliseconds() - start;
    page_outlook arrived = {0};
    job->real_time = options->real_time;
    page_pool_receive(&renderer->pool, !options->real_time, &arrived);
    job->stats.work[SCREE_WORK_PAGES_LOADED] = arrived.loaded;
    job->stats.pages_pending = arrived.coming;
    job->stats.pass_ms[SCREE_PASS_STREAM] = system_milliseconds() - start - job->stats.pass_ms[SCREE_PASS_SCENE];
    TRY(draw_samples(job, options, error));
    job->stats.frame_ms = system_milliseconds() - start;
    return SCREE_OK;
}

scree_status scree_renderer_draw(scree_renderer *renderer, const scree_view *views, uint32_t view_count,
                                 const scree_frame_options *options, scree_frame_stats *stats, scree_error *error)
{
    scree_frame_options chosen = options ? *options : scree_frame_options_default();
    drawing job;
    job.renderer = renderer, job.views = views, job.view_count = view_count;
    job.least_error_px = 0;
    job.stats = (scree_frame_stats){0};
    scree_status status = draw(&job, &chosen, error);
    renderer->has_frame = status == SCREE_OK;
    renderer->has_history &= status == SCREE_OK;
    renderer->target.is_new |= status != SCREE_OK;
    renderer->has_color = chosen.until == SCREE_STAGE_FINAL;
    renderer->drawn_edit_count = renderer->scene->edit_count;
    if (stats) *stats = job.stats;
    return status;
}
