#include "camera.h"
#include "commands/commands.h"
#include "failure.h"
#include "flags.h"
#include "frame_report.h"
#include "pictures.h"
#include "terminal.h"

#include <math.h>
#include <stdlib.h>

typedef struct timings {
    scree_frame_stats *frames;
    double *column; /* Scratch: one figure of every frame. */
    size_t count;
} timings;

static int ascending(const void *left, const void *right)
{
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

static double column_median(const timings *timed)
{
    qsort(timed->column, timed->count, sizeof *timed->column, ascending);
    return (timed->column[(timed->count - 1) / 2] + timed->column[timed->count / 2]) / 2;
}

/* Each figure's own median, so the passes need not add up to the frame; of streaming's shortfall, the worst. */
static scree_frame_stats median_stats(const timings *timed)
{
    scree_frame_stats median = {0};
    for (size_t i = 0; i < timed->count; i++) {
        const scree_frame_stats *frame = &timed->frames[i];
        if (frame->pages_pending > median.pages_pending) median.pages_pending = frame->pages_pending;
        median.coarsening = fmaxf(median.coarsening, frame->coarsening);
        timed->column[i] = frame->frame_ms;
    }
    median.frame_ms = column_median(timed);
    for (int pass = 0; pass < SCREE_PASS_COUNT; pass++) {
        for (size_t i = 0; i < timed->count; i++)
            timed->column[i] = timed->frames[i].pass_ms[pass];
        median.pass_ms[pass] = column_median(timed);
    }
    for (int kind = 0; kind < SCREE_WORK_COUNT; kind++) {
        for (size_t i = 0; i < timed->count; i++)
            timed->column[i] = (double)timed->frames[i].work[kind];
        median.work[kind] = (uint64_t)column_median(timed);
    }
    return median;
}

static scree_status report(const shot *take, const timings *timed, scree_error *error)
{
    scree_frame_stats median = median_stats(timed);
    double slowest_ms = 0;
    for (size_t i = 0; i < timed->count; i++)
        slowest_ms = fmax(slowest_ms, timed->frames[i].frame_ms);

    if (take->asked->json) {
        json_t *times = json_pack("{sI sf sf}", "frames", (json_int_t)timed->count, "frame_ms_median", median.frame_ms,
                                  "frame_ms_max", slowest_ms);
        return json_print(json_joined(times, frame_report_json(take, &median)), error);
    }
    frame_report_print_shot(take);
    printf("\n%-24s%14.3f\n%-24s%14.3f\n", "frame_ms_median", median.frame_ms, "frame_ms_max", slowest_ms);
    frame_report_print_costs(&median);
    return SCREE_OK;
}

/* Real-time frames also fetch what nearby views will need, which would otherwise arrive while they are timed. */
static scree_status warm_up(shot *take, size_t view, scree_error *error)
{
    scree_frame_stats stats;
    take->frame.real_time = false;
    TRY(shot_draw(take, view, &stats, error));
    take->frame.real_time = true;
    /* Each round can go a level deeper. The limit keeps a pool that never settles from holding up the run. */
    for (int round = 0; round < SCREE_MAX_LEVELS; round++) {
        TRY(shot_draw(take, view, &stats, error));
        if (stats.pages_pending == 0) break;
        scree_renderer_wait(take->renderer);
    }
    return SCREE_OK;
}

static scree_status play_twice_and_report(shot *take, const timings *timed, scree_error *error)
{
    for (size_t i = 0; i < timed->count; i++) {
        TRY(terminal_step("Warming up", i, timed->count, error));
        TRY(warm_up(take, i, error));
    }
    for (size_t i = 0; i < timed->count; i++) {
        TRY(terminal_step("Timing", i, timed->count, error));
        TRY(shot_draw(take, i, &timed->frames[i], error));
    }
    TRY(pictures_write(take, timed->count - 1, error));
    return report(take, timed, error);
}

static scree_status time_path(shot *take, scree_error *error)
{
    if (!take->asked->camera_path) TRY(camera_orbit(&take->path, error));
    size_t count = take->path.count;
    timings timed = {calloc(count, sizeof *timed.frames), calloc(count, sizeof *timed.column), count};
    scree_status status =
        timed.frames && timed.column ? play_twice_and_report(take, &timed, error) : FAIL_MEMORY(error);
    free(timed.frames);
    free(timed.column);
    return status;
}

static scree_status run(scree_context *context, const request *asked, scree_error *error)
{
    return shot_run(context, asked, time_path, error);
}

const command bench_command = {
    .name = "bench",
    .operands = "INPUT",
    .summary = "Time the frames of a camera path",
    .details = "Plays the path once to warm up, and once timed with frames that never wait for pages. Writes the\n"
               "last frame to any outputs named. With no --camera-path, the camera circles its focal point.",
    .examples = {"dragon.scree", "rock.scree --instances field.npy --camera-path flight.txt --until visibility --json"},
    .flag_groups = FLAGS_BENCH | FLAGS_INSTANCES | FLAGS_PICTURES | FLAGS_CAMERA | FLAGS_DRAWING | FLAGS_GENERAL,
    .prepare = shot_prepare,
    .run = run,
};
