/* A ruined temple on a stony hilltop, in late sunlight. */
#include "demo/landscape.h"
#include "demo/plants.h"
#include "demo/ruins.h"
#include "demo/scenes.h"
#include "demo/stones.h"
#include "failure.h"

#include <stdlib.h>

static scree_status build(scree_context *context, uint32_t coarseness, scree_scene *scene, demo *out,
                          scree_error *error)
{
    out->position = vector_moved(landscape_ground(0, 0), Y_AXIS, 2.2);
    out->focal_point = vector_add(out->position, (vector){1.6, 3.6, -40});
    out->view_angle_degrees = 37;
    out->sun_direction = (vector){0.86, 0.44, 0.3};
    out->haze_distance = 4500;

    site *place = calloc(1, sizeof *place);
    if (!place) return FAIL_MEMORY(error);
    place->context = context;
    place->scene = scene;
    place->owner = out;
    place->coarseness = coarseness;
    place->error = error;
    stones_define(place);
    plants_define(place);
    ruins_add(place);
    landscape_add(place);
    scree_status status = place->status;
    free(place);
    return status;
}

scree_status demo_build_temple(scree_context *context, scree_scene *scene, demo *out, scree_error *error)
{
    return build(context, 1, scene, out, error);
}

scree_status demo_build_sketch(scree_context *context, scree_scene *scene, demo *out, scree_error *error)
{
    return build(context, 4, scene, out, error);
}
