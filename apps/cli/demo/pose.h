/* Where a piece stands: its three axes and its origin. */
#ifndef SCREE_CLI_DEMO_POSE_H
#define SCREE_CLI_DEMO_POSE_H

#include "demo/surface.h"

#define X_AXIS ((vector){1, 0, 0})
#define Y_AXIS ((vector){0, 1, 0})
#define Z_AXIS ((vector){0, 0, 1})

typedef struct pose {
    vector x, y, z, origin;
} pose;

static inline pose pose_at(vector origin) { return (pose){X_AXIS, Y_AXIS, Z_AXIS, origin}; }

/* Slides the origin along the pose's own axes. */
static inline pose pose_moved(pose p, double x, double y, double z)
{
    p.origin = vector_moved(vector_moved(vector_moved(p.origin, p.x, x), p.y, y), p.z, z);
    return p;
}

static inline pose pose_scaled(pose p, double x, double y, double z)
{
    return (pose){vector_scale(p.x, x), vector_scale(p.y, y), vector_scale(p.z, z), p.origin};
}

/* About its origin; `axis` is in the world. */
static inline pose pose_turned(pose p, vector axis, double degrees)
{
    axis = vector_unit(axis);
    return (pose){vector_turn(p.x, axis, degrees), vector_turn(p.y, axis, degrees), vector_turn(p.z, axis, degrees),
                  p.origin};
}

#endif
