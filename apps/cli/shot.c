#include "shot.h"

#include "camera.h"
#include "failure.h"
#include "pictures.h"
#include "stopwatch.h"
#include "terminal.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static scree_status settle_stage(request *asked, scree_error *error)
{
    bool wants_color = asked->outputs[OUTPUT_MAIN] != NULL;
    if (!asked->until.given && !wants_color && pictures_any(asked)) asked->until.index = SCREE_STAGE_VISIBILITY;
    if (asked->until.index != SCREE_STAGE_VISIBILITY) return SCREE_OK;

    if (wants_color) return FAIL_USAGE(error, "--until visibility shades nothing, so there is no colour for -o");
    if (asked->show.given || asked->samples || asked->sun.given || asked->no_sky.given || asked->haze.given)
        terminal_say("scree: no colour is drawn, so --show, --samples, --sun, --sky and --haze have no effect");
    asked->samples = 1;
    return SCREE_OK;
}

scree_status shot_prepare(request *asked, scree_error *error)
{
    if (asked->device.index == SCREE_DEVICE_CPU && (asked->gpu || asked->large_triangles.given))
        return FAIL_USAGE(error, "--gpu and --large-triangles are for Vulkan, and do not go with --device cpu");
    TRY(camera_check(asked, error));
    TRY(pictures_check(asked, 0, error));
    TRY(settle_stage(asked, error));
    asked->picture_bytes = pictures_bytes(asked);
    /* The instances are read only after the mesh has been built, which can take long. */
    if (asked->instances && access(asked->instances, R_OK) != 0)
        return FAIL(error, SCREE_ERROR_IO, "%s: %s", asked->instances, strerror(errno));
    return SCREE_OK;
}

static void apply_frame_flags(const request *asked, scree_frame_options *frame)
{
    frame->until = (scree_stage)asked->until.index;
    frame->show = (scree_show)asked->show.index;
    frame->sun = !asked->sun.none;
    frame->sky = !asked->no_sky.given;
    frame->occlusion_culling = !asked->no_occlusion;
    if (asked->samples) frame->samples = (uint32_t)asked->samples;
    if (asked->sun.given) memcpy(frame->sun_direction, asked->sun.value, sizeof frame->sun_direction);
    if (asked->haze.given) frame->haze_distance = asked->haze.value;
}

static scree_status load_input(shot *take, scree_view *view, scree_error *error)
{
    const request *asked = take->asked;
    TRY(scree_asset_load(take->context, asked->input, NULL, &take->asset, error));
    scree_transform identity = scree_transform_identity();
    TRY(asked->instances ? scree_scene_add_file(take->scene, take->asset, asked->instances, NULL, error)
                         : scree_scene_add(take->scene, take->asset, &identity, 1, NULL, error));
    if (!asked->camera_path) camera_frame(asked, take->scene, view);
    return SCREE_OK;
}

static scree_status load_demo(shot *take, scree_view *view, scree_error *error)
{
    const demo *built = &take->built;
    TRY(demo_build(take->context, take->asked->demo, take->scene, &take->built, error));
    vector_store(built->position, view->position);
    vector_store(built->focal_point, view->focal_point);
    if (!take->asked->view_angle.given) view->view_angle_degrees = built->view_angle_degrees;
    vector_store(built->sun_direction, take->frame.sun_direction);
    take->frame.haze_distance = built->haze_distance;
    return SCREE_OK;
}

static scree_status open_device(shot *take, scree_error *error)
{
    const request *asked = take->asked;
    scree_device_options options = scree_device_options_default();
    options.device = asked->gpu ? SCREE_DEVICE_VULKAN : (scree_device)asked->device.index;
    options.number = (uint32_t)asked->gpu;
    options.large_triangles = (scree_large_triangles)asked->large_triangles.index;
    TRY(scree_renderer_create(take->scene, &options, &take->renderer, error));
    if (options.device != SCREE_DEVICE_CPU) terminal_say("device: %s", scree_renderer_device(take->renderer).name);
    return SCREE_OK;
}

static scree_status set_up(shot *take, scree_error *error)
{
    const request *asked = take->asked;
    scree_view view = scree_view_default();
    camera_apply_settings(asked, &view);
    if (asked->camera_path) TRY(camera_path_read(&take->path, asked->camera_path, &view, error));

    TRY(scree_scene_create(take->context, &take->scene, error));
    TRY(open_device(take, error));
    TRY(asked->demo ? load_demo(take, &view, error) : load_input(take, &view, error));
    apply_frame_flags(asked, &take->frame);
    if (!asked->camera_path) {
        camera_apply_placement(asked, &view);
        TRY(camera_path_append(&take->path, &view, error));
    }
    return SCREE_OK;
}

scree_status shot_run(scree_context *context, const request *asked, shot_action *action, scree_error *error)
{
    shot take = {.context = context, .asked = asked, .frame = scree_frame_options_default()};
    scree_status status = set_up(&take, error);
    if (status == SCREE_OK) status = action(&take, error);
    scree_renderer_destroy(take.renderer);
    scree_scene_destroy(take.scene);
    scree_asset_destroy(take.asset);
    demo_release(&take.built);
    free(take.path.views);
    return status;
}

scree_status shot_draw(shot *take, size_t frame, scree_frame_stats *stats, scree_error *error)
{
    stopwatch start = stopwatch_start();
    TRY(scree_renderer_draw(take->renderer, &take->path.views[frame], 1, &take->frame, stats, error));
    stats->frame_ms = stopwatch_ms(start);
    return SCREE_OK;
}
