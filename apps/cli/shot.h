/* A shot is a scene that is ready to draw, with its views and frame options: what render, bench and demo share. */
#ifndef SCREE_CLI_SHOT_H
#define SCREE_CLI_SHOT_H

#include "camera_path.h"
#include "demo/demo.h"
#include "request.h"

typedef struct shot {
    scree_context *context;
    const request *asked;
    scree_asset *asset; /* The input; NULL in a demo. */
    demo built;
    scree_scene *scene;
    scree_renderer *renderer;
    camera_path path; /* At least one view; all have one size. */
    scree_frame_options frame;
} shot;

typedef scree_status shot_action(shot *take, scree_error *error);

/* Checks the flags and files, and settles `until`. */
scree_status shot_prepare(request *asked, scree_error *error);

/* Sets the shot up, calls `action` and takes the shot down. */
scree_status shot_run(scree_context *context, const request *asked, shot_action *action, scree_error *error);

/* Draws view `frame` of the path. stats->frame_ms is the wall-clock time of the whole call. */
scree_status shot_draw(shot *take, size_t frame, scree_frame_stats *stats, scree_error *error);

#endif
