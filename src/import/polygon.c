/* Ear clipping (Meisters, "Polygons Have Ears") in the coordinate plane that the polygon faces most. Only a corner
 * that is not convex can lie inside an ear, so those alone are tested, and they are sorted to find the near ones. */
#include "import/polygon.h"

#include <math.h>
#include <stdlib.h>

/* Bounds the time that a huge or tangled polygon can take. Once it is spent, ears are clipped untested. */
enum { TESTS_PER_CORNER = 4096 };

typedef struct flat_point {
    double x, y;
} flat_point;

/* The axes in which the polygon runs counter-clockwise. */
typedef struct plane {
    int x, y;
} plane;

typedef struct corner {
    flat_point point;
    uint32_t previous, next;
    bool clipped;
} corner;

typedef struct obstacle {
    flat_point point;
    uint32_t corner;
} obstacle;

typedef struct ring {
    corner *corners;
    obstacle *obstacles; /* By x. */
    uint32_t obstacle_count;
    int64_t tests_left;
} ring;

static plane facing_plane(const polygon_point *points, uint32_t count)
{
    double area[3] = {0};
    const double *origin = points[0].xyz;
    for (uint32_t i = 1; i + 1 < count; i++)
        for (int axis = 0; axis < 3; axis++) {
            const double *a = points[i].xyz, *b = points[i + 1].xyz;
            int u = (axis + 1) % 3, v = (axis + 2) % 3;
            area[axis] += (a[u] - origin[u]) * (b[v] - origin[v]) - (a[v] - origin[v]) * (b[u] - origin[u]);
        }
    int normal = fabs(area[0]) > fabs(area[1]) ? 0 : 1;
    if (fabs(area[2]) > fabs(area[normal])) normal = 2;
    int u = (normal + 1) % 3, v = (normal + 2) % 3;
    return area[normal] < 0 ? (plane){v, u} : (plane){u, v};
}

static flat_point flatten(polygon_point point, plane axes)
{
    return (flat_point){point.xyz[axes.x], point.xyz[axes.y]};
}

/* Positive for a left turn. */
static double turn(flat_point a, flat_point b, flat_point c)
{
    return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

static bool coincide(flat_point a, flat_point b) { return a.x == b.x && a.y == b.y; }

bool polygon_fan_suffices(const polygon_point *points, uint32_t count)
{
    plane axes = facing_plane(points, count);
    flat_point hub = flatten(points[0], axes), first = flatten(points[1], axes);
    for (uint32_t i = 1; i + 1 < count; i++) {
        flat_point next = flatten(points[i + 1], axes);
        /* The second test keeps a spiral from winding over itself. */
        if (turn(hub, flatten(points[i], axes), next) <= 0 || turn(hub, first, next) <= 0) return false;
    }
    return true;
}

static bool is_convex(const ring *polygon, const corner *tip)
{
    return turn(polygon->corners[tip->previous].point, tip->point, polygon->corners[tip->next].point) > 0;
}

static int compare_obstacles(const void *a, const void *b)
{
    const obstacle *left = a, *right = b;
    if (left->point.x != right->point.x) return left->point.x < right->point.x ? -1 : 1;
    return left->corner < right->corner ? -1 : 1;
}

static void gather_obstacles(ring *polygon, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        const corner *each = &polygon->corners[i];
        if (!is_convex(polygon, each) && !isnan(each->point.x))
            polygon->obstacles[polygon->obstacle_count++] = (obstacle){each->point, i};
    }
    qsort(polygon->obstacles, polygon->obstacle_count, sizeof *polygon->obstacles, compare_obstacles);
}

static uint32_t first_obstacle_from(const ring *polygon, double x)
{
    uint32_t low = 0, high = polygon->obstacle_count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (polygon->obstacles[middle].point.x < x)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static bool is_ear(ring *polygon, const corner *tip)
{
    flat_point a = polygon->corners[tip->previous].point, b = tip->point, c = polygon->corners[tip->next].point;
    polygon->tests_left--;
    if (coincide(a, b) || coincide(b, c) || coincide(a, c)) return true;
    if (!is_convex(polygon, tip)) return false;

    double right = fmax(a.x, fmax(b.x, c.x));
    uint32_t i = first_obstacle_from(polygon, fmin(a.x, fmin(b.x, c.x)));
    for (; i < polygon->obstacle_count && polygon->obstacles[i].point.x <= right; i++) {
        flat_point p = polygon->obstacles[i].point;
        polygon->tests_left--;
        if (turn(c, a, p) < 0 || turn(a, b, p) < 0 || turn(b, c, p) < 0) continue;
        /* A bridge to a hole visits its ends twice. */
        if (coincide(p, a) || coincide(p, b) || coincide(p, c)) continue;
        if (!polygon->corners[polygon->obstacles[i].corner].clipped) return false;
    }
    return true;
}

/* When no corner is an ear, a convex one at least faces the right way. */
static uint32_t find_ear(ring *polygon, uint32_t start)
{
    uint32_t tip = start, fallback = start;
    do {
        const corner *candidate = &polygon->corners[tip];
        if (polygon->tests_left < 0 || is_ear(polygon, candidate)) return tip;
        if (is_convex(polygon, candidate)) fallback = tip;
        tip = candidate->next;
    } while (tip != start);
    return fallback;
}

bool polygon_triangulate(const polygon_point *points, uint32_t count, arena *scratch, uint32_t *corners)
{
    ring polygon = {.corners = arena_array(scratch, corner, count),
                    .obstacles = arena_array(scratch, obstacle, count),
                    .tests_left = (int64_t)TESTS_PER_CORNER * count};
    if (scratch->failed) return false;
    plane axes = facing_plane(points, count);
    for (uint32_t i = 0; i < count; i++)
        polygon.corners[i] = (corner){flatten(points[i], axes), (i ? i : count) - 1, (i + 1) % count, false};
    gather_obstacles(&polygon, count);

    for (uint32_t left = count, tip = 1; left >= 3; left--) {
        if (left > 3) tip = find_ear(&polygon, tip);
        corner *ear = &polygon.corners[tip];
        *corners++ = ear->previous;
        *corners++ = tip;
        *corners++ = ear->next;
        ear->clipped = true;
        polygon.corners[ear->previous].next = ear->next;
        polygon.corners[ear->next].previous = ear->previous;
        /* Skipping a corner spreads the ears around the ring, which makes fatter triangles than a fan. */
        tip = polygon.corners[ear->next].next;
    }
    return true;
}
