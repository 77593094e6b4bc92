#include "support/truth.h"

/* The rasterizer moves vertices by up to 1/512 of a pixel, and the builder's grid moves them too. */
#define SNAP_PX (1.0 / 48)
#define DEPTH_TOLERANCE 1e-4
#define NORMAL_TOLERANCE 3e-3

/* Its rows take a world direction into the instance, and its columns take a normal out. */
static scree_transform inverse_turn(const scree_transform *t)
{
    vector x = column_of(t, 0), y = column_of(t, 1), z = column_of(t, 2);
    double per_volume = 1 / dot(x, cross(y, z));
    scree_transform inverse = {0};
    to_doubles(inverse.m[0], times(cross(y, z), per_volume));
    to_doubles(inverse.m[1], times(cross(z, x), per_volume));
    to_doubles(inverse.m[2], times(cross(x, y), per_volume));
    return inverse;
}

static vector world_normal(const scree_transform *inverse, vector normal)
{
    const vector rows[3] = {of_doubles(inverse->m[0]), of_doubles(inverse->m[1]), of_doubles(inverse->m[2])};
    return unit(weighted(rows, normal));
}

static void describe_hit(const studio_instance *instance, ray_hit hit, pixel_truth *truth)
{
    const scree_mesh *mesh = &instance->of->mesh;
    const vector *p = instance->of->surface.triangles[hit.triangle];
    vector face = cross(minus(p[1], p[0]), minus(p[2], p[0])), normals[3], colors[3];
    for (uint32_t k = 0; k < 3; k++) {
        uint32_t vertex = mesh->indices[3 * hit.triangle + k];
        const uint8_t *rgb = mesh->colors ? mesh->colors + 4 * vertex : (const uint8_t *)"\xff\xff\xff";
        normals[k] = mesh->normals ? of_floats(mesh->normals + 3 * vertex) : face;
        colors[k] = xyz(srgb_decoded(rgb[0] / 255.0), srgb_decoded(rgb[1] / 255.0), srgb_decoded(rgb[2] / 255.0));
    }
    scree_transform inverse = inverse_turn(&instance->transform);
    vector normal = world_normal(&inverse, weighted(normals, hit.weights));
    face = world_normal(&inverse, face);
    double lean = dot(normal, truth->sight);
    truth->grazing = lean * dot(face, truth->sight) * dot(face, normal) < 1e-6;
    truth->normal = times(normal, lean > 0 ? -1 : 1);
    truth->color = weighted(colors, hit.weights);
    truth->depth = hit.distance;
    truth->triangle = hit.triangle;
    truth->material = mesh->triangle_materials ? mesh->triangle_materials[hit.triangle] : 0;
}

pixel_truth cast_pixel(const studio *set, const scree_view *view, uint32_t pixel, double x, double y)
{
    vector eye = of_doubles(view->position), to_target = minus(of_doubles(view->focal_point), eye);
    vector ahead = unit(to_target), right = unit(cross(ahead, of_doubles(view->up))), up = cross(right, ahead);
    uint32_t row = pixel / view->width;
    double slope_per_px = 2 * tan(view->view_angle_degrees * M_PI / 360) / view->height;
    vector aside = plus(times(right, (pixel % view->width + 0.5 + x - view->width / 2.0) * slope_per_px),
                        times(up, (view->height / 2.0 - row - 0.5 - y) * slope_per_px));
    vector start = times(aside, view->orthographic ? length(to_target) : 0);
    vector direction = view->orthographic ? ahead : plus(ahead, aside);

    pixel_truth truth = {SCREE_NO_ID, SCREE_NO_ID, SCREE_NO_ID, .sight = unit(direction)};
    ray_hit nearest = {.distance = INFINITY};
    for (uint32_t id = 0; id < set->instance_count; id++) {
        const studio_instance *instance = &set->instances[id];
        if (!instance->of) continue;
        scree_transform inverse = inverse_turn(&instance->transform);
        vector origin = turned(&inverse, plus(minus(eye, column_of(&instance->transform, 3)), start));
        ray_hit hit = reference_cast(&instance->of->surface, origin, turned(&inverse, direction));
        if (hit.distance < nearest.distance) nearest = hit, truth.instance = id;
    }
    if (truth.instance != SCREE_NO_ID) describe_hit(&set->instances[truth.instance], nearest, &truth);
    return truth;
}

/* `slack` is how far the truth moves within the snapping distance. */
static bool shows(const picture *image, uint32_t pixel, const pixel_truth *truth, double depth_slack,
                  double normal_slack)
{
    vector normal = of_floats(image->normals[pixel]);
    double normal_gap = gap(normal, truth->normal);
    if (truth->grazing) normal_gap = fmin(normal_gap, length(plus(normal, truth->normal)));
    return image->ids[pixel][0] == truth->instance && image->ids[pixel][1] == truth->material &&
           fabs(image->depth[pixel] - truth->depth) <= DEPTH_TOLERANCE * truth->depth + depth_slack &&
           normal_gap <= NORMAL_TOLERANCE + normal_slack;
}

/* Whether moving the ray by the snapping distance explains what the pixel shows. */
static bool snapping_explains(const studio *set, const scree_view *view, const picture *image, uint32_t pixel)
{
    pixel_truth around[9];
    for (int i = 0; i < 9; i++) {
        int column = i % 3 - 1, row = i / 3 - 1;
        around[i] = cast_pixel(set, view, pixel, column * SNAP_PX, row * SNAP_PX);
    }
    for (const pixel_truth *a = around; a < around + 9; a++)
        for (const pixel_truth *b = around; b < around + 9; b++)
            if (a->instance == b->instance &&
                shows(image, pixel, a, fabs(a->depth - b->depth), gap(a->normal, b->normal)))
                return true;
    return false;
}

double check_against_rays(studio *set, scree_view view, const char *label, uint32_t number)
{
    view.error_px = 0;
    picture image = studio_draw(set, view);
    for (uint32_t pixel = 0; pixel < image.pixel_count; pixel++) {
        pixel_truth truth = cast_pixel(set, &view, pixel, 0, 0);
        CHECK(shows(&image, pixel, &truth, 0, 0) || snapping_explains(set, &view, &image, pixel),
              "%s %u, pixel %u, %u: instance %d, material %d at %.9g, but the ray finds instance %d, material %d at "
              "%.9g; the normals are %.3g apart",
              label, number, PIXEL_PLACE(&image, pixel), (int)image.ids[pixel][0], (int)image.ids[pixel][1],
              image.depth[pixel], (int)truth.instance, (int)truth.material, truth.depth,
              gap(of_floats(image.normals[pixel]), truth.normal));
    }
    double covered = (double)covered_pixels(&image) / image.pixel_count;
    picture_release(&image);
    return covered;
}
