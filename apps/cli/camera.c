#include "camera.h"

#include "failure.h"
#include "vector.h"

enum { AZIMUTH_DEGREES = 30, ELEVATION_DEGREES = 18, ORBIT_VIEWS = 120 };

scree_status camera_check(const request *asked, scree_error *error)
{
    if (asked->camera_path && (asked->position.given || asked->focal_point.given || asked->view_angle.given))
        return FAIL_USAGE(error, "--camera-path already gives the position, focal point and view angle");
    if (asked->position.given && asked->focal_point.given &&
        vector_equal(vector_load(asked->position.value), vector_load(asked->focal_point.value)))
        return FAIL_USAGE(error, "--camera-position and --camera-focal-point must differ");
    return SCREE_OK;
}

void camera_apply_settings(const request *asked, scree_view *view)
{
    if (asked->up.given) vector_store(vector_load(asked->up.value), view->up);
    if (asked->view_angle.given) view->view_angle_degrees = asked->view_angle.value;
    if (asked->error_px.given) view->error_px = (float)asked->error_px.value;
    if (asked->resolution[0]) {
        view->width = asked->resolution[0];
        view->height = asked->resolution[1];
    }
    view->orthographic = asked->orthographic;
}

/* From the scene toward the eye. A model's front is +Z when Y is up, and -Y when Z is up. */
static vector three_quarter_direction(vector up)
{
    vector right = up.x == 0 ? (vector){1, 0, 0} : (vector){0, -1, 0};
    vector front = vector_cross(right, up);
    return vector_turn(vector_turn(front, right, -ELEVATION_DEGREES), up, AZIMUTH_DEGREES);
}

/* Keeps the view's direction and distance. */
static void slide_view(scree_view *view, vector focal_point)
{
    vector toward_eye = vector_subtract(vector_load(view->position), vector_load(view->focal_point));
    vector_store(focal_point, view->focal_point);
    vector_store(vector_add(focal_point, toward_eye), view->position);
}

void camera_frame(const request *asked, scree_scene *scene, scree_view *view)
{
    vector_store((vector){0}, view->focal_point);
    vector_store(three_quarter_direction(vector_load(view->up)), view->position);
    scree_view_frame(view, scene);
    if (!asked->position.given) return;

    /* The framed focal point suits the framed direction only. */
    scree_scene_info info = scree_scene_describe(scene);
    slide_view(view, vector_scale(vector_add(vector_load(info.bounds[0]), vector_load(info.bounds[1])), 0.5));
}

void camera_apply_placement(const request *asked, scree_view *view)
{
    if (asked->focal_point.given) slide_view(view, vector_load(asked->focal_point.value));
    if (!asked->position.given) return;

    /* An eye that lands on the focal point, as in the middle of a room, keeps the direction that the view had. */
    vector eye = vector_load(asked->position.value), focal_point = vector_load(view->focal_point);
    if (vector_equal(eye, focal_point))
        slide_view(view, vector_add(eye, vector_subtract(focal_point, vector_load(view->position))));
    vector_store(eye, view->position);
}

scree_status camera_orbit(camera_path *path, scree_error *error)
{
    scree_view view = path->views[0];
    vector centre = vector_load(view.focal_point);
    vector toward_eye = vector_subtract(vector_load(view.position), centre);
    for (int i = 1; i < ORBIT_VIEWS; i++) {
        vector turned = vector_turn(toward_eye, vector_load(view.up), 360.0 * i / ORBIT_VIEWS);
        vector_store(vector_add(centre, turned), view.position);
        TRY(camera_path_append(path, &view, error));
    }
    return SCREE_OK;
}
