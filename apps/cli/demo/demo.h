/* Procedural scenes that need no files. */
#ifndef SCREE_CLI_DEMO_H
#define SCREE_CLI_DEMO_H

#include "scree/render.h"

#define DEMO_MAX_ASSETS 64

typedef struct demo {
    scree_asset *assets[DEMO_MAX_ASSETS]; /* They must outlive the scene. */
    uint32_t asset_count;

    /* How the scene looks best, with +Y up. */
    double position[3], focal_point[3];
    double view_angle_degrees;
    double sun_direction[3];
    double haze_distance;
} demo;

/* Ends with NULL. The first is the default. */
extern const char *const demo_names[];

/* Builds the assets of the demo called `name`, one of demo_names, and adds their instances to `scene`. `out` starts as
 * zero and is released with demo_release, after a failure too. */
scree_status demo_build(scree_context *context, const char *name, scree_scene *scene, demo *out, scree_error *error);

void demo_release(demo *built);

#endif
