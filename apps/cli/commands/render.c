#include "commands/commands.h"
#include "destination.h"
#include "failure.h"
#include "flags.h"
#include "frame_report.h"
#include "pictures.h"
#include "terminal.h"

enum { LIT_SAMPLES = 4 };

static scree_status prepare(request *asked, scree_error *error)
{
    if (!pictures_any(asked)) destination_choose(asked, asked->demo ? "demo" : asked->input, ".png");
    TRY(shot_prepare(asked, error));
    if (!asked->samples && asked->show.index == SCREE_SHOW_LIT) asked->samples = LIT_SAMPLES;
    return SCREE_OK;
}

static scree_status prepare_demo(request *asked, scree_error *error)
{
    TRY(demo_check_name(&asked->demo, error));
    return prepare(asked, error);
}

static json_t *camera_json(const scree_view *view)
{
    const double *eye = view->position, *target = view->focal_point;
    return json_pack("{s[fff] s[fff] sf}", "position", eye[0], eye[1], eye[2], "focal_point", target[0], target[1],
                     target[2], "view_angle", view->view_angle_degrees);
}

static scree_status draw_and_write(shot *take, scree_error *error)
{
    const request *asked = take->asked;
    size_t frames = pictures_numbered(asked) ? take->path.count : 1, first = take->path.count - frames;
    scree_frame_stats stats = {0};
    for (size_t i = 0; i < frames; i++) {
        TRY(terminal_step("Drawing frames", i, frames, error));
        TRY(shot_draw(take, first + i, &stats, error));
        TRY(pictures_write(take, first + i, error));
    }
    if (asked->default_output[0]) terminal_say("wrote %s", asked->default_output);
    if (!asked->json) return SCREE_OK;

    json_t *frame = json_pack("{sI sf so}", "frames", (json_int_t)frames, "frame_ms", stats.frame_ms, "camera",
                              camera_json(&take->path.views[take->path.count - 1]));
    return json_print(json_joined(frame, frame_report_json(take, &stats)), error);
}

static scree_status run(scree_context *context, const request *asked, scree_error *error)
{
    return shot_run(context, asked, draw_and_write, error);
}

const command render_command = {
    .name = "render",
    .operands = "INPUT",
    .summary = "Draw a model, or many copies of it, to image files",
    .details = "INPUT is a .scree file, or a mesh file, which is built on the way. With no output named,\n"
               "writes INPUT's base name + .png. Of a camera path, the last view is written; put {frame} or\n"
               "{frame:4} in an output's name to write every view, numbered from 0.",
    .examples = {"dragon.ply.gz -o dragon.png", "dragon.scree --show clusters -o clusters.png",
                 "survey.scree --up +Z --depth depth.npy --normals normals.npy",
                 "rock.scree --instances field.npy --camera-path flight.txt -o 'shot-{frame:4}.jpg'"},
    .flag_groups = FLAGS_INSTANCES | FLAGS_PICTURES | FLAGS_CAMERA | FLAGS_DRAWING | FLAGS_GENERAL,
    .prepare = prepare,
    .run = run,
};

const command demo_command = {
    .name = "demo",
    .operands = "[NAME]",
    .summary = "Draw a built-in scene of over a billion triangles",
    .details = "The scene is generated, so it needs no files, and brings its own camera, sun and haze, which\n"
               "flags override. NAME is temple, or the quicker sketch. With no output named, writes demo.png.",
    .examples = {"-o demo.png", "--show clusters --resolution 1280x720 -o clusters.png"},
    .flag_groups = FLAGS_PICTURES | FLAGS_CAMERA | FLAGS_DRAWING | FLAGS_GENERAL,
    .operand_is_demo = true,
    .prepare = prepare_demo,
    .run = run,
};
