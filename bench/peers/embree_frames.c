/* Visibility by ray tracing: depth, triangle and instance for each pixel of each view.
 *
 * embree_frames MESH VIEWS WIDTH HEIGHT DEPTH_OUT [INSTANCES]
 *
 * VIEWS, INSTANCES and DEPTH_OUT, which gets the last view, are bare arrays of floats. Prints JSON. */
#include "embree_scene.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { TILE = 32, MAX_LANES = 16, TRIAL_TILE_STRIDE = 11, TRIAL_ROUNDS = 3 };

/* A packet of any width is an array of each of RTCRayHit's words. */
#define WORD(member) (offsetof(struct RTCRayHit, member) / sizeof(float))

typedef union packet {
    float real[sizeof(struct RTCRayHit16) / sizeof(float)];
    uint32_t whole[sizeof(struct RTCRayHit16) / sizeof(float)];
    struct RTCRayHit of_1;
    struct RTCRayHit8 of_8;
    struct RTCRayHit16 of_16;
} packet;

typedef struct view {
    float eye[3], target[3], angle_degrees;
} view;

typedef struct traversal {
    int lanes;
    enum RTCRayQueryFlags flags;
} traversal;

typedef struct frame {
    RTCScene scene;
    traversal mode;
    int width, height, tile_stride;
    vec eye, first_ray, per_column, per_row; /* Rays advance 1 along the view axis, so a hit's distance is its depth. */
    float *depth;                            /* Tile by tile, which is kinder to the caches. */
    uint32_t *triangle, *instance;
} frame;

static int tiles_over(int pixels) { return (pixels + TILE - 1) / TILE; }

static int pixel_index(const frame *image, int x, int y)
{
    return ((y / TILE * tiles_over(image->width) + x / TILE) * TILE + y % TILE) * TILE + x % TILE;
}

/* Inlined, so that `lanes` is a constant. Lanes cover rows of four pixels. */
static inline __attribute__((always_inline)) void trace_packet(const frame *image, int left, int top, int lanes,
                                                               struct RTCIntersectArguments *arguments)
{
    packet rays;
    _Alignas(64) int valid[MAX_LANES];
#pragma GCC unroll 16
    for (int lane = 0; lane < lanes; lane++) {
        float x = (float)(left + (lane & 3)), y = (float)(top + (lane >> 2));
        for (int axis = 0; axis < 3; axis++) {
            rays.real[(WORD(ray.org_x) + axis) * lanes + lane] = image->eye[axis];
            rays.real[(WORD(ray.dir_x) + axis) * lanes + lane] =
                image->first_ray[axis] + x * image->per_column[axis] + y * image->per_row[axis];
        }
        rays.real[WORD(ray.tnear) * lanes + lane] = rays.real[WORD(ray.time) * lanes + lane] = 0;
        rays.real[WORD(ray.tfar) * lanes + lane] = INFINITY;
        rays.whole[WORD(ray.mask) * lanes + lane] = UINT32_MAX;
        rays.whole[WORD(ray.flags) * lanes + lane] = 0;
        rays.whole[WORD(hit.geomID) * lanes + lane] = RTC_INVALID_GEOMETRY_ID;
        rays.whole[WORD(hit.primID) * lanes + lane] = RTC_INVALID_GEOMETRY_ID;
        rays.whole[WORD(hit.instPrimID) * lanes + lane] = RTC_INVALID_GEOMETRY_ID;
        valid[lane] = -1;
    }
    if (lanes == 1) rtcIntersect1(image->scene, &rays.of_1, arguments);
    if (lanes == 8) rtcIntersect8(valid, image->scene, &rays.of_8, arguments);
    if (lanes == 16) rtcIntersect16(valid, image->scene, &rays.of_16, arguments);
    float *distances = &rays.real[WORD(ray.tfar) * lanes];
    for (int lane = 0; lane < lanes; lane++)
        distances[lane] = distances[lane] < INFINITY ? distances[lane] : 0;
    size_t row_bytes = (lanes == 1 ? 1 : 4) * sizeof(float);
    for (int lane = 0, pixel = pixel_index(image, left, top); lane < lanes; lane += 4, pixel += TILE) {
        memcpy(image->depth + pixel, distances + lane, row_bytes);
        memcpy(image->triangle + pixel, &rays.whole[WORD(hit.primID) * lanes + lane], row_bytes);
        memcpy(image->instance + pixel, &rays.whole[WORD(hit.instPrimID) * lanes + lane], row_bytes);
    }
}

static void trace_tile(void *argument, size_t number)
{
    const frame *image = argument;
    int tile = (int)number * image->tile_stride, across = tiles_over(image->width), lanes = image->mode.lanes;
    int left = TILE * (tile % across), top = TILE * (tile / across);
    struct RTCIntersectArguments arguments;
    rtcInitIntersectArguments(&arguments);
    arguments.flags = image->mode.flags;
    for (int y = top; y < top + TILE; y += (lanes + 3) / 4)
        for (int x = left; x < left + TILE; x += lanes == 1 ? 1 : 4) {
            if (lanes == 1) trace_packet(image, x, y, 1, &arguments);
            if (lanes == 8) trace_packet(image, x, y, 8, &arguments);
            if (lanes == 16) trace_packet(image, x, y, 16, &arguments);
        }
}

static vec unit(vec v) { return v / sqrtf(vec_dot(v, v)); }

/* Traces every `tile_stride`th tile and returns the milliseconds taken. */
static double draw(frame *image, const view *camera, int tile_stride)
{
    double start = seconds_now();
    image->eye = vec_load(camera->eye);
    vec ahead = unit(vec_load(camera->target) - image->eye);
    float pixel_size = 2 * tanf(camera->angle_degrees * (float)(M_PI / 360)) / (float)image->height;
    image->per_column = unit(vec_cross(ahead, (vec){0, 1, 0})) * pixel_size;
    image->per_row = vec_cross(ahead, image->per_column);
    image->first_ray =
        ahead - (image->per_column * (float)(image->width - 1) + image->per_row * (float)(image->height - 1)) / 2;
    image->tile_stride = tile_stride;
    int tiles = tiles_over(image->width) * tiles_over(image->height);
    parallel_for((size_t)((tiles + tile_stride - 1) / tile_stride), trace_tile, image);
    return 1e3 * (seconds_now() - start);
}

/* Which traversal wins depends on the scene and the processor. */
static traversal fastest_traversal(frame *image, const view *camera)
{
    static const traversal modes[] = {
        {1, RTC_RAY_QUERY_FLAG_INCOHERENT}, {8, RTC_RAY_QUERY_FLAG_INCOHERENT}, {16, RTC_RAY_QUERY_FLAG_INCOHERENT},
        {8, RTC_RAY_QUERY_FLAG_COHERENT},   {16, RTC_RAY_QUERY_FLAG_COHERENT},
    };
    traversal fastest = modes[0];
    double least = INFINITY;
    for (int round = 0; round < TRIAL_ROUNDS; round++)
        for (size_t i = 0; i < sizeof modes / sizeof *modes; i++) {
            image->mode = modes[i];
            clock_t start = clock(); /* Processor time, which other programs disturb less. */
            draw(image, camera, TRIAL_TILE_STRIDE);
            double spent = (double)(clock() - start);
            if (spent < least) fastest = modes[i];
            least = fmin(least, spent);
        }
    return fastest;
}

static void write_depth(const frame *image, const char *path)
{
    size_t pixels = (size_t)image->width * (size_t)image->height;
    float *rows = allocate(pixels, sizeof *rows), *next = rows;
    for (int y = 0; y < image->height; y++)
        for (int x = 0; x < image->width; x++)
            *next++ = image->depth[pixel_index(image, x, y)];
    file_write(path, rows, pixels * sizeof *rows);
    free(rows);
}

int main(int argc, char **argv)
{
    if (argc != 6 && argc != 7) die("usage: embree_frames MESH VIEWS WIDTH HEIGHT DEPTH_OUT [INSTANCES]");
    frame image = {.width = atoi(argv[3]), .height = atoi(argv[4])};
    if (image.width < 1 || image.height < 1) die("the width and height must be above 0");
    size_t view_count, instance_count;
    view *views = file_read(argv[2], sizeof *views, &view_count);

    double start = seconds_now();
    mesh source = mesh_read(argv[1]);
    RTCDevice device = embree_device();
    image.scene = embree_mesh(device, &source, RTC_BUILD_QUALITY_HIGH);
    if (argc == 7) {
        const float *matrices = file_read(argv[6], 12 * sizeof *matrices, &instance_count);
        image.scene = embree_instances(device, image.scene, matrices, instance_count);
    }
    double setup_seconds = seconds_now() - start;

    size_t pixels = (size_t)TILE * TILE * (size_t)tiles_over(image.width) * (size_t)tiles_over(image.height);
    image.depth = allocate(pixels, sizeof *image.depth);
    image.triangle = allocate(pixels, sizeof *image.triangle);
    image.instance = allocate(pixels, sizeof *image.instance);
    image.mode = fastest_traversal(&image, views);
    draw(&image, views, 1); /* Warms the caches and touches the buffers. */

    printf("{\"setup_seconds\": %g, \"lanes\": %d, \"coherent\": %d, \"frame_ms\": [", setup_seconds, image.mode.lanes,
           image.mode.flags == RTC_RAY_QUERY_FLAG_COHERENT);
    for (size_t i = 0; i < view_count; i++)
        printf("%s%g", i ? ", " : "", draw(&image, &views[i], 1));
    puts("]}");
    write_depth(&image, argv[5]);
    return 0;
}
