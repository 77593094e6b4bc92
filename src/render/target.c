/* Places the views of a frame in the renderer's images. */
#include "base/error.h"
#include "render/renderer.h"

enum { MAX_TARGET_SIDE = 1 << 15, MAX_TARGET_PIXELS = 1 << 28 };

static bool same_layout(const render_target *target, const scree_view *views, uint32_t view_count)
{
    bool same = target->view_count == view_count;
    for (uint32_t i = 0; i < view_count && same; i++)
        same = target->places[i].width == views[i].width && target->places[i].height == views[i].height &&
               target->places[i].orthographic == views[i].orthographic;
    return same;
}

/* In shelves, to about a square. */
static void place_views(render_target *target, const scree_view *views, uint32_t view_count, frame_args *frame)
{
    double area = 0;
    for (uint32_t i = 0; i < view_count; i++)
        area += (double)views[i].width * views[i].height;
    int shelf_width = (int)fmin(1.25 * sqrt(area), MAX_TARGET_SIDE), left = 0, top = 0;
    frame->target_width = frame->target_height = 0;
    for (uint32_t i = 0; i < view_count; i++) {
        int width = ROUND_UP((int)views[i].width, 4), height = ROUND_UP((int)views[i].height, 4);
        if (left + width > shelf_width && left > 0) left = 0, top = frame->target_height;
        target->places[i].left = left, target->places[i].top = top;
        target->places[i].width = views[i].width, target->places[i].height = views[i].height;
        target->places[i].orthographic = views[i].orthographic;
        left += width;
        frame->target_width = MAX(frame->target_width, left);
        frame->target_height = MAX(frame->target_height, top + height);
    }
}

static scree_status lay_out(scree_renderer *renderer, const scree_view *views, uint32_t view_count, scree_error *error)
{
    render_target *target = &renderer->target;
    frame_args *frame = &renderer->frame;
    target->view_count = 0;
    renderer->has_history = false;
    place_views(target, views, view_count, frame);
    int width = frame->target_width, height = frame->target_height;
    if (height > MAX_TARGET_SIDE || (int64_t)width * height > MAX_TARGET_PIXELS)
        return fail(error, SCREE_ERROR_LIMIT,
                    "side by side the views take %dx%d pixels, past the limit of %d a side and %d in all", width,
                    height, MAX_TARGET_SIDE, MAX_TARGET_PIXELS);

    /* Odd numbers of cache lines, so that neighbouring strips and planes fall in different cache sets. */
    frame->strip_pixels = 4 * ROUND_UP(height, 64) + 9 * PACKET;
    frame->plane_pixels = ROUND_UP(width / 4 * frame->strip_pixels, 1024) + 33 * PACKET;
    frame->pyramid_columns = (int)power_of_two_at_least((size_t)width / 4);
    frame->pyramid_pitch = ROUND_UP(height / 4, 2 * PACKET) + PACKET;
    for (target->pyramid_levels = 1; pyramid_size(MAX(width, height), target->pyramid_levels - 1) > 1;)
        target->pyramid_levels++;
    size_t pyramid_bytes = (size_t)(pyramid_first_column(frame->pyramid_columns, target->pyramid_levels) + 2) *
                           (size_t)frame->pyramid_pitch * sizeof(float);
    TRY(device_reserve(renderer->device, &target->visibility, 2 * (size_t)frame->plane_pixels * sizeof(int32_t), 0,
                       error));
    TRY(device_reserve(renderer->device, &target->pyramid, pyramid_bytes, 0, error));
    renderer->device->fill(renderer->device, &target->pyramid, 0, pyramid_bytes, bits_of_float(1e30f));
    target->view_count = view_count;
    target->is_new = true;
    return SCREE_OK;
}

scree_status target_prepare(scree_renderer *renderer, const scree_view *views, uint32_t view_count,
                            const scree_frame_options *options, scree_error *error)
{
    render_target *target = &renderer->target;
    frame_args *frame = &renderer->frame;
    if (!same_layout(target, views, view_count)) TRY(lay_out(renderer, views, view_count, error));
    /* The rasterizer keeps the pyramid only while occlusion culling is on. */
    target->is_new |= frame->occlusion_culling != options->occlusion_culling;
    size_t plane_bytes = (size_t)frame->plane_pixels * sizeof(int32_t);
    if (options->until == SCREE_STAGE_FINAL)
        TRY(device_reserve(renderer->device, &target->radiance, 3 * plane_bytes, 0, error));
    if (options->show == SCREE_SHOW_OVERDRAW)
        TRY(device_reserve(renderer->device, &target->overdraw, plane_bytes, 0, error));
    frame->visibility = buffer_words(&target->visibility);
    frame->pyramid = buffer_words(&target->pyramid);
    frame->radiance = buffer_words(&target->radiance);
    frame->overdraw = buffer_words(&target->overdraw);
    return SCREE_OK;
}
