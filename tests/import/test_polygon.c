/* Triangles that all face one way and add up to the polygon's area tile it exactly. */
#include "import/polygon.h"
#include "support/testing.h"

#include <math.h>

enum { MOST_CORNERS = 20000 };

typedef struct outline {
    uint32_t count;
    double xy[MOST_CORNERS][2];
} outline;

static outline shape;

static void add(double x, double y)
{
    shape.xy[shape.count][0] = x;
    shape.xy[shape.count++][1] = y;
}

static double area_of(const double *a, const double *b, const double *c)
{
    return ((b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])) / 2;
}

/* `pose` picks the plane, the winding and the first corner. Returns the corners in the outline's numbering. */
static const uint32_t *cut(const scree_context *context, uint32_t pose)
{
    static polygon_point points[MOST_CORNERS];
    static uint32_t corners[3 * MOST_CORNERS];
    for (uint32_t i = 0; i < shape.count; i++) {
        const double *xy = shape.xy[(i + pose) % shape.count];
        points[i].xyz[pose % 3] = pose % 2 ? xy[0] : -xy[0];
        points[i].xyz[(pose + 1) % 3] = xy[1];
        points[i].xyz[(pose + 2) % 3] = 7 + xy[0] / 4;
    }
    for (uint32_t slot = 0; slot < 3 * (shape.count - 2); slot++)
        corners[slot] = slot % 3 ? slot / 3 + slot % 3 : 0;
    arena scratch = arena_make(context);
    assert_true(polygon_fan_suffices(points, shape.count) ||
                polygon_triangulate(points, shape.count, &scratch, corners));
    arena_release(&scratch);
    for (uint32_t slot = 0; slot < 3 * (shape.count - 2); slot++) {
        CHECK(corners[slot] < shape.count, "corner %u of %u", corners[slot], shape.count);
        corners[slot] = (corners[slot] + pose) % shape.count;
    }
    return corners;
}

static void check_tiling(const scree_context *context, uint32_t poses, bool flat_allowed)
{
    double expected = 0;
    for (uint32_t i = 1; i + 1 < shape.count; i++)
        expected += area_of(shape.xy[0], shape.xy[i], shape.xy[i + 1]);
    for (uint32_t pose = 0; pose < poses; pose++) {
        const uint32_t *corners = cut(context, pose);
        double covered = 0;
        for (uint32_t i = 0; i + 2 < shape.count; i++, corners += 3) {
            double area = area_of(shape.xy[corners[0]], shape.xy[corners[1]], shape.xy[corners[2]]);
            CHECK(area > 0 || (flat_allowed && area == 0), "%u corners, pose %u: area %g", shape.count, pose, area);
            covered += area;
        }
        CHECK(fabs(covered / expected - 1) < 1e-9, "pose %u covers %g of %g", pose, covered, expected);
    }
    shape.count = 0;
}

static void add_all(const double (*xy)[2], size_t bytes)
{
    for (size_t i = 0; i < bytes / sizeof *xy; i++)
        add(xy[i][0], xy[i][1]);
}

static void test_stars(void **state)
{
    uint64_t seed = 1;
    for (uint32_t count = 4; count <= MOST_CORNERS; count += 1 + count / 4) {
        for (uint32_t i = 0; i < count; i++) {
            double radius = random_between(&seed, count < 1000 ? 0.1 : 0.9, 1), angle = 2 * M_PI * i / count;
            add(radius * cos(angle), radius * sin(angle));
        }
        check_tiling(*state, count < 1000 ? 12 : 1, false);
    }
}

static void test_spiral(void **state)
{
    for (int i = 0; i < 200; i++) {
        double angle = 0.3 * (i < 100 ? i : 199 - i), radius = angle + (i < 100 ? 4 : 1);
        add(radius * cos(angle), radius * sin(angle));
    }
    check_tiling(*state, 30, false);
}

static void test_skylines_with_corners_in_line(void **state)
{
    uint64_t seed = 2;
    for (int width = 2; width < 60; width++) {
        for (int x = 0; x <= width; x++)
            add(x, 0);
        for (int x = width; x >= 0; x--)
            add(x, 1 + random_bits(&seed) % 3);
        check_tiling(*state, 12, false);
    }
}

static void test_bridged_hole_and_repeated_corners(void **state)
{
    const double hole[][2] = {{0, 0}, {6, 0}, {6, 6}, {0, 6}, {0, 0}, {2, 2}, {2, 4}, {4, 4}, {4, 2}, {2, 2}};
    add_all(hole, sizeof hole);
    check_tiling(*state, 30, true);
    const double repeats[][2] = {{0, 0}, {4, 0}, {4, 0}, {4, 4}, {2, 1}, {2, 1}, {0, 4}, {0, 0}};
    add_all(repeats, sizeof repeats);
    check_tiling(*state, 24, true);
}

static void test_tangles_still_get_their_triangles(void **state)
{
    uint64_t seed = 3;
    for (uint32_t count = 4; count < 3000; count *= 3) {
        while (shape.count < count)
            add(random_between(&seed, 0, 1), random_between(&seed, 0, 1));
        cut(*state, 0);
        add(NAN, INFINITY);
        cut(*state, 0);
        shape.count = 0;
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_stars),
        cmocka_unit_test(test_spiral),
        cmocka_unit_test(test_skylines_with_corners_in_line),
        cmocka_unit_test(test_bridged_hole_and_repeated_corners),
        cmocka_unit_test(test_tangles_still_get_their_triangles),
    };
    return cmocka_run_group_tests(tests, context_set_up, context_tear_down);
}
