/* From a caller's view to what kernels need of it. */
#ifndef SCREE_SCENE_CAMERA_H
#define SCREE_SCENE_CAMERA_H

#include "kernels/frame_layout.h"
#include "scene/scene.h"
#include "scree/render.h"

typedef struct camera {
    double eye[3];
    double axes[3][3]; /* Right, down and ahead. */
    double focal_px;   /* Pixels per unit of length, where w is 1. */
    double target_distance;
    bool orthographic;
} camera;

scree_status camera_make(const scree_view *view, uint32_t number, camera *out, scree_error *error);

/* For a view whose first pixel is at `left` and `top` in the target. `last` is its camera in the last frame. */
view_entry camera_entry(const camera *own, const camera *last, const scree_view *view, int left, int top);

#endif
