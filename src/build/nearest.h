/* Squared distances from points to triangles and boxes, in lanes.
 *
 * Every instruction set gives the same bits, since none fuses a multiply with an add here. So a file does not depend
 * on the machine that built it. */
#ifndef SCREE_BUILD_NEAREST_H
#define SCREE_BUILD_NEAREST_H

#include "base/maths.h"
#include "kernels/dialect.h"
#include "scree/context.h"

/* A packet of triangles, each in a frame of its own plane. */
typedef struct triangle_frames {
    _Alignas(64) float fields[21][PACKET];
} triangle_frames;

/* Arrays of points and corners are read, and arrays of results written, in whole packets. */
typedef struct nearest_kernels {
    /* Fills a frames for each packet of the `count` triangles. */
    void (*frame_triangles)(const vec4 *a, const vec4 *b, const vec4 *c, uint32_t count, triangle_frames *frames);

    /* Finds each point's nearest triangle, or any that is within `enough`, and returns the greatest distance. */
    float (*assign_points)(const triangle_frames *frames, uint32_t triangle_count, const vec4 *points, uint32_t count,
                           float enough, float *distances, uint32_t *triangles);
    float (*to_triangles)(const triangle_frames *frames, vec4 point);
    /* `boxes` is the six fields of a packet. Returns a bit for each box within `limit`. */
    int (*to_boxes)(const int32_t *boxes, vec4 point, float limit, float distances[PACKET]);
} nearest_kernels;

extern const nearest_kernels nearest_baseline, nearest_avx2, nearest_avx512;

#endif
