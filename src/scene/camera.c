#include "scene/camera.h"

#include "base/error.h"

#define LARGEST_POSITION 1e18
/* Clipping is to the guard band too, so the near plane can be next to nothing: this share of the focal distance. */
#define NEAR_SHARE 1e-7
/* Less than any simplification has, but not 0, so that pages can still be ranked by how far they pass it. */
#define LEAST_ERROR_PX 1e-12
/* The share of the picture's half width or height that a framed scene reaches. */
#define FRAME_FILL 0.94

enum { CLOSELY_FRAMED_INSTANCES = 256 };

static double dot(const double a[3], const double b[3]) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }

static void cross(const double a[3], const double b[3], double out[3])
{
    for (int i = 0; i < 3; i++)
        out[i] = a[(i + 1) % 3] * b[(i + 2) % 3] - a[(i + 2) % 3] * b[(i + 1) % 3];
}

/* Returns the length that it had. */
static double normalize(double v[3])
{
    double length = hypot(v[0], hypot(v[1], v[2]));
    for (int i = 0; i < 3 && length > 0; i++)
        v[i] /= length;
    return length;
}

scree_view scree_view_default(void)
{
    return (scree_view){
        .position = {0, 0, 1}, .up = {0, 1, 0}, .view_angle_degrees = 30, .width = 1920, .height = 1080, .error_px = 1};
}

/* Returns the distance to the focal point. */
static double view_axes(const scree_view *view, double axes[3][3])
{
    double up[3];
    for (int i = 0; i < 3; i++)
        axes[2][i] = view->focal_point[i] - view->position[i], up[i] = view->up[i];
    double distance = normalize(axes[2]);
    normalize(up);
    cross(axes[2], up, axes[0]);
    if (normalize(axes[0]) < 1e-9) {
        /* Looking along `up`: keep +X to the right, as a map does, unless that is where the view points. */
        double side[3] = {fabs(axes[2][0]) < 0.9, fabs(axes[2][0]) >= 0.9, 0}, along = dot(side, axes[2]);
        for (int i = 0; i < 3; i++)
            axes[0][i] = side[i] - along * axes[2][i];
        normalize(axes[0]);
    }
    cross(axes[2], axes[0], axes[1]);
    return distance;
}

static double half_height_slope(const scree_view *view) { return tan(view->view_angle_degrees * (M_PI / 360)); }

static const char *view_fault(const scree_view *view)
{
    if (view->width - 1 >= SCREE_MAX_RESOLUTION || view->height - 1 >= SCREE_MAX_RESOLUTION)
        return "the width and height must be from 1 to 16384";
    if (!(view->view_angle_degrees > 0 && view->view_angle_degrees < 180))
        return "the angle must be between 0 and 180 degrees";
    if (!(view->error_px >= 0 && view->error_px < INFINITY)) return "the error must be 0 or more pixels";
    double up = dot(view->up, view->up);
    if (!(up > 0 && up < INFINITY)) return "the up direction must be finite and not zero";
    bool apart = false;
    for (int i = 0; i < 3; i++) {
        if (!(fabs(view->position[i]) <= LARGEST_POSITION && fabs(view->focal_point[i]) <= LARGEST_POSITION))
            return "the position and focal point must be within 1e18 of the origin";
        apart |= fabs(view->position[i] - view->focal_point[i]) > 1e-20;
    }
    return apart ? NULL : "the position and focal point are the same";
}

scree_status camera_make(const scree_view *view, uint32_t number, camera *out, scree_error *error)
{
    const char *fault = view_fault(view);
    if (fault) return fail(error, SCREE_ERROR_ARGUMENT, "view %u: %s", number, fault);
    memcpy(out->eye, view->position, sizeof out->eye);
    out->target_distance = view_axes(view, out->axes);
    out->orthographic = view->orthographic;
    out->focal_px = view->height / (2 * half_height_slope(view) * (view->orthographic ? out->target_distance : 1));
    return SCREE_OK;
}

view_entry camera_entry(const camera *own, const camera *last, const scree_view *view, int left, int top)
{
    bool flat = own->orthographic;
    view_entry entry = {
        .focal_px = (float)own->focal_px,
        .w_slope = flat ? 0 : 1,
        .w_base = flat ? 1 : 0,
        .depth_slope = flat ? -1 : 0,
        .depth_base = flat ? 0 : 1,
        .z_margin = flat ? (float)(1e-6 * MAX(view->width, view->height) / own->focal_px) : 0,
        .near = (float)(NEAR_SHARE * own->target_distance),
        .error_per_w = (float)(fmax(view->error_px, LEAST_ERROR_PX) / own->focal_px),
        .margin_px = 1.0f / 64,
        .centre_x = (2 * left + (int)view->width - 1) * (SUBPIXELS / 2),
        .centre_y = (2 * top + (int)view->height - 1) * (SUBPIXELS / 2),
        .left = left,
        .top = top,
        .last_column = left + (int)view->width - 1,
        .last_row = top + (int)view->height - 1,
    };
    double moved[3];
    for (int i = 0; i < 3; i++) {
        entry.right[i] = (float)own->axes[0][i], entry.down[i] = (float)own->axes[1][i],
        entry.ahead[i] = (float)own->axes[2][i];
        entry.eye_cell[i] = (float)own->eye[i];
        entry.eye_offset[i] = (float)(own->eye[i] - entry.eye_cell[i]);
        moved[i] = own->eye[i] - last->eye[i];
    }
    for (int row = 0; row < 3; row++) {
        double scale = row < 2 ? last->focal_px : 1;
        for (int column = 0; column < 3; column++)
            entry.to_last_frame[3 * row + column] =
                (float)(scale * dot(last->axes[row], own->axes[column]) / (column < 2 ? own->focal_px : 1));
        entry.to_last_frame[9 + row] = (float)(scale * dot(last->axes[row], moved));
    }
    return entry;
}

/* The greatest of `across - slope * ahead` over everything, toward the right, left, bottom and top; then how far the
 * nearest point lies behind `middle`. */
typedef struct framing {
    double axes[3][3], middle[3], slopes[2];
    double reach[5];
} framing;

/* Of the box from `low` to `high` under `matrix`, which gives offsets from the middle. */
static void enclose(framing *frame, const scree_transform *matrix, const float low[3], const float high[3])
{
    for (int side = 0; side < 5; side++) {
        double normal[3], reach = 0;
        for (int i = 0; i < 3; i++) {
            normal[i] = side == 4 ? -frame->axes[2][i]
                                  : (side % 2 ? -1 : 1) * frame->axes[side / 2][i] -
                                        frame->slopes[side / 2] * frame->axes[2][i];
            reach += normal[i] * (matrix->m[i][3] - frame->middle[i]);
        }
        for (int k = 0; k < 3; k++) {
            double along = normal[0] * matrix->m[0][k] + normal[1] * matrix->m[1][k] + normal[2] * matrix->m[2][k];
            reach += along * (along > 0 ? high[k] : low[k]);
        }
        frame->reach[side] = MAX(frame->reach[side], reach);
    }
}

/* A box is a loose fit from most directions, so a few instances are measured by their finest groups. */
static void enclose_instance(framing *frame, const scree_scene *scene, const int32_t *lane)
{
    const scree_asset *asset = scene->meshes.at[lane[INSTANCES_MESH] >> INSTANCE_FLAG_BITS];
    scree_transform matrix = grid_to_world(lane);
    bool closely = scene->instance_count <= CLOSELY_FRAMED_INSTANCES;
    if (!closely) enclose(frame, &matrix, asset->header.low, asset->header.high);
    for (const group_record *group = asset->tables.groups;
         group < asset->tables.groups + asset->header.group_count && closely; group++)
        if (group->level <= 1) enclose(frame, &matrix, group->low, group->high);
}

void scree_view_frame(scree_view *view, scree_scene *scene)
{
    if (scene->instance_count == 0 || view_fault(view)) return;
    world_box bounds = scene_bounds(scene);
    double fill[2] = {FRAME_FILL * half_height_slope(view) * view->width / view->height,
                      FRAME_FILL * half_height_slope(view)};
    framing frame = {.reach = {-INFINITY, -INFINITY, -INFINITY, -INFINITY, -INFINITY}};
    view_axes(view, frame.axes);
    for (int i = 0; i < 3; i++)
        frame.middle[i] = (bounds.low[i] + bounds.high[i]) / 2;
    if (!view->orthographic) memcpy(frame.slopes, fill, sizeof fill);
    for (uint32_t slot = 0; slot < scene->slot_count; slot++)
        if (scene_lane(scene, slot)[INSTANCES_MESH] >= 0) enclose_instance(&frame, scene, scene_lane(scene, slot));

    const double *reach = frame.reach;
    double distance =
        fmax(fmax((reach[0] + reach[1]) / fill[0], (reach[2] + reach[3]) / fill[1]) / 2, fmax(1.01 * reach[4], 1e-18));
    for (int i = 0; i < 3; i++) {
        view->focal_point[i] =
            frame.middle[i] + (frame.axes[0][i] * (reach[0] - reach[1]) + frame.axes[1][i] * (reach[2] - reach[3])) / 2;
        view->position[i] = view->focal_point[i] - distance * frame.axes[2][i];
    }
}
