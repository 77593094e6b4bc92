/* Procedural scenes that need no files. */
#ifndef SCREE_CLI_DEMO_H
#define SCREE_CLI_DEMO_H

#include "scree/render.h"
#include "vector.h"

#define DEMO_MAX_ASSETS 64

typedef struct demo {
    scree_asset *assets[DEMO_MAX_ASSETS]; /* They must outlive the scene. */
    uint32_t asset_count;

    /* How the scene looks best, with +Y up. */
    vector position, focal_point;
    double view_angle_degrees;
    vector sun_direction;
    double haze_distance;
} demo;

/* Wrong usage unless `name` is a demo's. NULL becomes the default demo's name. */
scree_status demo_check_name(const char **name, scree_error *error);

/* Builds the assets of the demo called `name` and adds their instances to `scene`. `out` starts as
 * zero and is released with demo_release, after a failure too. */
scree_status demo_build(scree_context *context, const char *name, scree_scene *scene, demo *out, scree_error *error);

void demo_release(demo *built);

#endif
