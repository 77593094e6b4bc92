/* Kernel arithmetic against doubles, in the baseline's lanes. */
#include "kernels/bounds.h"
#include "kernels/cluster.h"

/* After the kernels, whose variables would otherwise shadow the host's `box`. */
#include "format/cluster.h"
#include "scene/camera.h"
#include "support/studio.h"

static vector first_of(v3x v) { return xyz(v.x[0], v.y[0], v.z[0]); }
static v3x in_lanes(vector v) { return splat3((float)v.x, (float)v.y, (float)v.z); }

static void exp2_and_log2_hold_their_stated_error(void **state)
{
    (void)state;
    uint64_t seed = 1;
    for (int i = 0; i < 100000; i++) {
        float power = (float)random_between(&seed, -1, 1) * (i % 2 ? 120.0f : 2.0f), value = exp2f(power);
        double raised = exp2x(splat(power))[0], logarithm = log2x(splat(value))[0];
        CHECK(fabs(raised / exp2((double)power) - 1) < 1e-5, "2 to the %.9g gives %.9g", power, raised);
        CHECK(fabs(logarithm - log2((double)value)) < 1e-5, "log2 of %.9g gives %.9g", value, logarithm);
    }
    assert_true(exp2x(splat(0.0f))[0] == 1 && log2x(splat(1.0f))[0] == 0);
    assert_true(exp2x(splat(-INFINITY))[0] < 1e-30f && isfinite(exp2x(splat(INFINITY))[0]));
}

static void srgb_follows_the_standard_both_ways(void **state)
{
    (void)state;
    for (int i = 0; i <= 4096; i++) {
        double encoded = i / 4096.0, linear = srgb_decoded(encoded);
        CHECK(fabs(linear_from_srgb(splat((float)encoded))[0] - linear) <= 3e-5 * linear, "decoding %g", encoded);
        CHECK(fabs(srgb_from_linear(splat((float)linear))[0] - encoded) <= 2e-5, "encoding %g", linear);
    }
}

static vector through_packing(vector n)
{
    return first_of(unpack_normal(splat_i(normal_pack((vec4){(float)n.x, (float)n.y, (float)n.z, 0}))));
}

static void packed_normals_keep_their_direction(void **state)
{
    (void)state;
    uint64_t seed = 2;
    for (int i = 0; i < 100000; i++) {
        /* Zeros put it on the octahedron's folds. */
        vector n = product(random_point(&seed, i % 3 ? 1 : 1e20), xyz(i % 5 != 0, i % 7 != 0, i % 11 != 0));
        if (length(n) == 0) continue;
        double off = gap(through_packing(n), unit(n));
        CHECK(off < 2.2e-3, "%g, %g, %g comes back %g off", n.x, n.y, n.z, off);
    }
    for (int i = 0; i < 10000; i++)
        assert_true(fabs(length(first_of(unpack_normal(splat_i((int)random_bits(&seed))))) - 1) < 1e-6);
    assert_true(fabs(length(through_packing(xyz(NAN, 0, 0))) * length(through_packing(xyz(0, 0, 0))) - 1) < 1e-6);
}

enum { WIDTH = 200, HEIGHT = 120, FOCAL_PX = 100 };

/* At the origin, looking along +Z. */
static view_entry plain_view(bool orthographic)
{
    scree_view view = view_from(xyz(0, 0, 0), xyz(0, 0, 1), WIDTH, HEIGHT);
    view.view_angle_degrees = atan(HEIGHT / 2.0 / FOCAL_PX) * 360 / M_PI, view.orthographic = orthographic;
    camera made;
    CHECK_OK(camera_make(&view, 0, &made, &error));
    return camera_entry(&made, &made, &view, 0, 0);
}

/* A corner, or a point inside, of the box that reaches 1 from the origin. */
static vector box_point(int number, uint64_t *seed)
{
    return number < 8 ? xyz(number & 1 ? 1 : -1, number & 2 ? 1 : -1, number & 4 ? 1 : -1) : random_point(seed, 1);
}

static void a_projected_box_holds_every_pixel_that_it_covers(void **state)
{
    (void)state;
    uint64_t seed = 3;
    uint32_t culled = 0, tight = 0;
    for (int i = 0; i < 6000; i++) {
        view_entry view = plain_view(i % 4 == 0);
        vector centre = plus(xyz(0, 0, 1), random_point(&seed, 2)), size = random_point(&seed, i % 3 ? 0.2 : 1.5);
        scree_transform t = randomly_turned(&seed, centre, size);
        const vector to_px = {FOCAL_PX, FOCAL_PX, 1};
        affinex m = {in_lanes(times(of_doubles(t.m[0]), FOCAL_PX)), in_lanes(times(of_doubles(t.m[1]), FOCAL_PX)),
                     in_lanes(of_doubles(t.m[2])), in_lanes(product(centre, to_px))};
        footprint print =
            project_box(view, m, (boxx){in_lanes(xyz(-1, -1, -1)), in_lanes(xyz(1, 1, 1))}, splat_mask(true));
        vector low = {INFINITY, INFINITY, 0}, high = {-INFINITY, -INFINITY, 0};
        for (int number = 0; number < 40; number++) {
            vector p = product(transformed(&t, box_point(number, &seed)), to_px);
            double w = i % 4 == 0 ? 1 : p.z, x = p.x / w + (WIDTH - 1) / 2.0, y = p.y / w + (HEIGHT - 1) / 2.0;
            low = least(low, xyz(x, y, 0)), high = greatest(high, xyz(x, y, 0));
            if (p.z < 1e-3 || x < 0 || x > WIDTH - 1 || y < 0 || y > HEIGHT - 1) continue;
            /* A box between pixel centres may be dropped, so its rectangle is judged by the centres around the point.
             */
            bool held =
                x > print.left[0] - 1 && x < print.right[0] + 1 && y > print.top[0] - 1 && y < print.bottom[0] + 1;
            bool between_centres = print.left[0] > print.right[0] || print.top[0] > print.bottom[0];
            CHECK(held && (print.on_screen[0] || between_centres), "box %d loses the pixel at %g, %g", i, x, y);
            float stored_depth = i % 4 == 0 ? float_of_bits(~bits_of_float((float)-p.z)) : (float)(1 / p.z);
            CHECK(stored_depth <= print.nearest[0], "box %d is nearer than it says", i);
        }
        culled += !print.on_screen[0];
        tight += print.on_screen[0] && print.right[0] - print.left[0] <= 1.5 * (high.x - low.x) && print.in_front[0];
    }
    CHECK(culled > 2000 && tight > 1000, "%u boxes were culled and %u fit tightly", culled, tight);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(exp2_and_log2_hold_their_stated_error),
        cmocka_unit_test(srgb_follows_the_standard_both_ways),
        cmocka_unit_test(packed_normals_keep_their_direction),
        cmocka_unit_test(a_projected_box_holds_every_pixel_that_it_covers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
