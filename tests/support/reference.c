#include "support/reference.h"

enum { RUN = 24 };

static uint32_t run_count(const reference *surface) { return (surface->triangle_count + RUN - 1) / RUN; }

reference reference_make(const scree_mesh *mesh)
{
    reference made = {.triangle_count = mesh->triangle_count};
    made.triangles = new_array(made.triangle_count, sizeof *made.triangles);
    made.run_boxes = new_array(run_count(&made), sizeof *made.run_boxes);
    for (uint32_t t = 0; t < made.triangle_count; t++) {
        vector *corners = made.triangles[t], *box = made.run_boxes[t / RUN];
        mesh_triangle(mesh, t, corners);
        if (t % RUN == 0) box[0] = box[1] = corners[0];
        for (int k = 0; k < 3; k++)
            box[0] = least(box[0], corners[k]), box[1] = greatest(box[1], corners[k]);
    }
    return made;
}

void reference_release(reference *surface)
{
    free(surface->triangles);
    free(surface->run_boxes);
}

static bool line_may_meet(const vector box[2], vector origin, vector direction)
{
    vector size = minus(box[1], box[0]), aside = cross(minus(mix(box[0], box[1], 0.5), origin), direction);
    return dot(aside, aside) <= 0.26 * dot(size, size) * dot(direction, direction);
}

/* Moller and Trumbore, JGT 1997. A ray along a shared edge hits both triangles. */
static ray_hit cast_at_triangle(const vector p[3], vector origin, vector direction)
{
    vector ab = minus(p[1], p[0]), ac = minus(p[2], p[0]), from = minus(origin, p[0]);
    vector across = cross(direction, ac), up = cross(from, ab);
    double per_volume = 1 / dot(ab, across), b = dot(from, across) * per_volume, c = dot(direction, up) * per_volume;
    double distance = dot(ac, up) * per_volume;
    bool hits = b >= -1e-12 && c >= -1e-12 && b + c <= 1 + 1e-12 && distance > 0;
    return (ray_hit){hits ? distance : INFINITY, 0, xyz(1 - b - c, b, c)};
}

ray_hit reference_cast(const reference *surface, vector origin, vector direction)
{
    ray_hit nearest = {.distance = INFINITY};
    for (uint32_t run = 0; run < run_count(surface); run++) {
        if (!line_may_meet(surface->run_boxes[run], origin, direction)) continue;
        for (uint32_t t = run * RUN; t < (run + 1) * RUN && t < surface->triangle_count; t++) {
            ray_hit hit = cast_at_triangle(surface->triangles[t], origin, direction);
            if (hit.distance < nearest.distance) nearest = hit, nearest.triangle = t;
        }
    }
    return nearest;
}

static double lower(double a, double b) { return a < b ? a : b; }

static double squared_distance_to_edge(vector point, vector a, vector b)
{
    vector edge = minus(b, a), from = minus(point, a);
    double along = dot(from, edge), whole = dot(edge, edge);
    vector off = minus(from, times(edge, along <= 0 ? 0 : lower(along / whole, 1)));
    return dot(off, off);
}

static double squared_distance_to_triangle(vector point, const vector p[3])
{
    vector normal = cross(minus(p[1], p[0]), minus(p[2], p[0]));
    bool over_face = true;
    double squared = INFINITY, height = dot(minus(point, p[0]), normal);
    for (int k = 0; k < 3; k++) {
        if (dot(cross(minus(p[(k + 1) % 3], p[k]), minus(point, p[k])), normal) > 0) continue;
        over_face = false;
        squared = lower(squared, squared_distance_to_edge(point, p[k], p[(k + 1) % 3]));
    }
    return over_face ? height * height / dot(normal, normal) : squared;
}

static double outside(double value, double low, double high) { return lower(value - low, lower(high - value, 0)); }

/* Stops at any squared distance up to `enough`. Starts at the run that was nearest last time. */
static double squared_distance(const reference *surface, vector point, double enough, uint32_t *nearest_run)
{
    double best = INFINITY;
    uint32_t runs = run_count(surface);
    for (uint32_t i = 0, run = *nearest_run; i < runs && best > enough; i++, run = run + 1 < runs ? run + 1 : 0) {
        const vector *box = surface->run_boxes[run];
        vector off = xyz(outside(point.x, box[0].x, box[1].x), outside(point.y, box[0].y, box[1].y),
                         outside(point.z, box[0].z, box[1].z));
        if (dot(off, off) >= best) continue;
        for (uint32_t t = run * RUN; t < (run + 1) * RUN && t < surface->triangle_count && best > enough; t++) {
            double squared = squared_distance_to_triangle(point, surface->triangles[t]);
            if (squared < best) best = squared, *nearest_run = run;
        }
    }
    return best;
}

static double farthest_squared(const reference *from, const reference *to, double farthest)
{
    uint32_t nearest_run = 0;
    for (uint32_t t = 0; t < from->triangle_count; t++)
        for (int k = 0; k < 4; k++) {
            vector point = k < 3 ? from->triangles[t][k] : weighted(from->triangles[t], times(xyz(1, 1, 1), 1.0 / 3));
            farthest = fmax(farthest, squared_distance(to, point, farthest, &nearest_run));
        }
    return farthest;
}

double two_way_distance(const reference *a, const reference *b)
{
    return sqrt(farthest_squared(b, a, farthest_squared(a, b, 0)));
}
