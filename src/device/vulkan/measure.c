/* Draws the same triangles with the raster hardware and with compute shaders, to learn whether the hardware follows
 * our fill rule, which Vulkan leaves open, and whether it is the faster. */
#include "base/error.h"
#include "base/maths.h"
#include "base/system.h"
#include "device/vulkan/gpu.h"

enum {
    SIDE = 512, /* Pixels. */
    PIXELS = SIDE * SIDE,
    CELL = 32, /* Each triangle lies in a square twice this size. */
    CHECKED_TRIANGLES = 256,
    MOST_TRIANGLES = 1 << 18,
    TIMED_RUNS = 3,
    ENOUGH_MS = 4, /* Well above the cost of submitting and waiting. */
};

typedef struct trial {
    gpu_device *gpu;
    device_buffer pieces, counters, visibility;
} trial;

/* Half of the corners lie on a coarse lattice of pixel centres, so that many edges pass through centres, level and
 * upright ones among them. */
static void make_piece(uint32_t number, int32_t piece[PIECE_WORDS])
{
    uint64_t random = hash_u64(number + 1);
    int left = (int)(random % (SIDE - 2 * CELL)), top = (int)((random >> 16) % (SIDE - 2 * CELL));
    for (int k = 0; k < 3; k++) {
        random = hash_u64(random);
        int keep = number % 2 ? -1 : -8 * SUBPIXELS;
        piece[PIECE_CORNERS + 3 * k] = left * SUBPIXELS + ((int)(random % (2 * CELL * SUBPIXELS)) & keep);
        piece[PIECE_CORNERS + 3 * k + 1] = top * SUBPIXELS + ((int)((random >> 32) % (2 * CELL * SUBPIXELS)) & keep);
        piece[PIECE_CORNERS + 3 * k + 2] = bits_of_float(1);
    }
    piece[PIECE_FIRST_PIXEL] = left | top << 16;
    piece[PIECE_LAST_PIXEL] = (left + 2 * CELL - 1) | (top + 2 * CELL - 1) << 16;
    piece[PIECE_HIT] = (int32_t)number;
}

/* Returns the milliseconds taken. */
static double draw(trial *run, bool hardware, int32_t triangles)
{
    gpu_device *gpu = run->gpu;
    int queue = hardware ? QUEUE_HARDWARE : QUEUE_TILES;
    frame_args frame = {.counters = buffer_words(&run->counters),
                        .visibility = buffer_words(&run->visibility),
                        .target_width = SIDE,
                        .target_height = SIDE,
                        .strip_pixels = 4 * SIDE};
    frame.queues[queue] = buffer_words(&run->pieces);
    frame.capacities[queue] = triangles;
    double start = system_milliseconds();
    gpu->use_hardware = hardware;
    gpu_set_frame(&gpu->base, &frame, true);
    gpu_fill(&gpu->base, &run->visibility, 0, run->visibility.bytes, 0);
    gpu_fill(&gpu->base, &run->counters, 0, run->counters.bytes, triangles);
    int32_t groups[] = {MIN(triangles, GROUPS_PER_ROW), DIVIDE_UP(triangles, GROUPS_PER_ROW)};
    int32_t vertices[] = {3 * triangles, 1};
    device_write(&gpu->base, &gpu->launches, (size_t)queue * sizeof(int32_t[LAUNCH_WORDS]),
                 hardware ? vertices : groups, sizeof groups);
    gpu_draw_large(gpu);
    gpu_run_commands(gpu);
    return system_milliseconds() - start;
}

static scree_status send_pieces(trial *run, int32_t triangles, scree_error *error)
{
    device *base = &run->gpu->base;
    size_t bytes = (size_t)triangles * sizeof(int32_t[PIECE_WORDS]);
    TRY(device_reserve(base, &run->pieces, bytes, 0, error));
    int32_t(*pieces)[PIECE_WORDS] = gpu_stage(base, &run->pieces, 0, bytes);
    for (int32_t i = 0; i < triangles && pieces; i++)
        make_piece((uint32_t)i, pieces[i]);
    return gpu_finish(base, NULL, error);
}

/* With more and more triangles, until the time is that of drawing them. */
static scree_status race(trial *run, scree_error *error)
{
    double best_ms[2] = {0};
    for (int32_t triangles = 4 * CHECKED_TRIANGLES;
         triangles <= MOST_TRIANGLES && fmax(best_ms[0], best_ms[1]) < ENOUGH_MS; triangles *= 4) {
        TRY(send_pieces(run, triangles, error));
        best_ms[0] = best_ms[1] = INFINITY;
        /* In turns, since an idle GPU speeds up as it works. */
        for (int i = 0; i < 2 * TIMED_RUNS; i++)
            best_ms[i % 2] = fmin(best_ms[i % 2], draw(run, i % 2, triangles));
    }
    TRY(gpu_finish(&run->gpu->base, NULL, error));
    run->gpu->verdict = best_ms[1] < best_ms[0] ? HARDWARE_FASTER : HARDWARE_SLOWER;
    return SCREE_OK;
}

static scree_status compare(trial *run, uint64_t (*images)[PIXELS], scree_error *error)
{
    device *base = &run->gpu->base;
    if (!images) return fail_memory(error);
    TRY(device_reserve(base, &run->counters, sizeof(int32_t[COUNTER_COUNT]), 0, error));
    TRY(device_reserve(base, &run->visibility, sizeof *images, 0, error));
    TRY(send_pieces(run, CHECKED_TRIANGLES, error));
    for (int hardware = 0; hardware < 2; hardware++) {
        draw(run, hardware, CHECKED_TRIANGLES);
        gpu_fetch(base, &run->visibility, 0, sizeof *images, images[hardware]);
    }
    TRY(gpu_finish(base, NULL, error));
    if (memcmp(images[0], images[1], sizeof *images) == 0) return race(run, error);
    run->gpu->verdict = HARDWARE_UNFIT;
    return SCREE_OK;
}

scree_status gpu_measure_hardware(gpu_device *gpu, scree_error *error)
{
    trial run = {.gpu = gpu};
    uint64_t(*images)[PIXELS] = memory_take(gpu->base.context, 2, sizeof *images);
    scree_status status = compare(&run, images, error);
    memory_release(gpu->base.context, images);
    gpu_destroy_buffer(&gpu->base, &run.pieces);
    gpu_destroy_buffer(&gpu->base, &run.counters);
    gpu_destroy_buffer(&gpu->base, &run.visibility);
    return status;
}
