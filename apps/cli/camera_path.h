/* Camera path files: one view a line, as eye xyz, target xyz and vertical angle in degrees. */
#ifndef SCREE_CLI_CAMERA_PATH_H
#define SCREE_CLI_CAMERA_PATH_H

#include "scree/render.h"

/* Starts as zero. The owner frees `views`, after a failure too. */
typedef struct camera_path {
    scree_view *views;
    size_t count, capacity;
} camera_path;

scree_status camera_path_append(camera_path *path, const scree_view *view, scree_error *error);

/* Appends at least one view. What a line does not say is taken from `settings`. */
scree_status camera_path_read(camera_path *path, const char *file, const scree_view *settings, scree_error *error);

#endif
