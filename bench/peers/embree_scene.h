/* Embree scenes, which share their caller's arrays. */
#ifndef SCREE_BENCH_EMBREE_SCENE_H
#define SCREE_BENCH_EMBREE_SCENE_H

#include "support.h"

#include <embree4/rtcore.h>

typedef float vec __attribute__((vector_size(16))); /* The fourth lane is 0. */

static inline vec vec_load(const float xyz[3]) { return (vec){xyz[0], xyz[1], xyz[2]}; }
static inline float vec_dot(vec a, vec b) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }

static inline vec vec_cross(vec a, vec b)
{
    return (vec){a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}

RTCDevice embree_device(void);
RTCScene embree_mesh(RTCDevice device, const mesh *source, enum RTCBuildQuality quality);

/* `matrices` holds `count` row-major 3x4 transforms. */
RTCScene embree_instances(RTCDevice device, RTCScene object, const float *matrices, size_t count);

#endif
