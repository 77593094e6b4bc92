/* Turns the camera flags, any of which may be missing, into views. */
#ifndef SCREE_CLI_CAMERA_H
#define SCREE_CLI_CAMERA_H

#include "camera_path.h"
#include "request.h"

/* Refuses flags that contradict each other. */
scree_status camera_check(const request *asked, scree_error *error);

/* Applies every flag but the position and the focal point. */
void camera_apply_settings(const request *asked, scree_view *view);

/* Looks at the whole scene from the front right, slightly above. */
void camera_frame(const request *asked, scree_scene *scene, scree_view *view);

/* Moves a view that already has a place to where the flags say. */
void camera_apply_placement(const request *asked, scree_view *view);

/* Extends a path of one view to a full circle about its focal point. */
scree_status camera_orbit(camera_path *path, scree_error *error);

#endif
