/* The body of nearest.h, compiled once for each instruction set with NEAREST_KERNELS as the table's name. */
#include "build/nearest.h"
#include "kernels/maths.h"

/* A triangle in the frame where corner A is the origin, B lies along x and C has a positive y. */
typedef struct framed {
    v3x origin, x_axis, y_axis, normal;
    f32x b_x, c_x, c_y;
    f32x bc_x, bc_y, bc_length, ca_x, ca_y, ca_length; /* Unit directions of the other two edges. */
} framed;
_Static_assert(sizeof(framed) / sizeof(f32x) == sizeof(triangle_frames) / sizeof(float[PACKET]), "a field for each");

typedef union framed_fields {
    framed named;
    f32x all[sizeof(framed) / sizeof(f32x)];
} framed_fields;
enum { FRAME_FIELDS = sizeof(framed) / sizeof(f32x) };

KERNEL f32x plain_dot(v3x a, v3x b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
KERNEL v3x reject(v3x a, v3x unit) { return sub3(a, scale3(unit, plain_dot(a, unit))); }

KERNEL v3x load_points(const vec4 *points)
{
    f32x rows[4];
    memcpy(rows, points, sizeof rows);
    f32x xz_low = even_lanes(rows[0], rows[1]), xz_high = even_lanes(rows[2], rows[3]);
    f32x y = even_lanes(odd_lanes(rows[0], rows[1]), odd_lanes(rows[2], rows[3]));
    return v3(even_lanes(xz_low, xz_high), y, odd_lanes(xz_low, xz_high));
}

/* A triangle without area gets any frame that holds it, and edge directions that leave it no inside. */
KERNEL void store_frames(v3x a, v3x b, v3x c, triangle_frames *frames, int first)
{
    framed f = {.origin = a};
    v3x ab = sub3(b, a), ac = sub3(c, a);
    f.b_x = sqrtx(plain_dot(ab, ab));
    f.x_axis = pick3(f.b_x > 0.0f, scale3(ab, 1.0f / f.b_x), splat3(1.0f, 0.0f, 0.0f));
    f.c_x = plain_dot(ac, f.x_axis);
    /* Twice, since what is left of a sliver after once is mostly rounding. */
    v3x across = reject(reject(ac, f.x_axis), f.x_axis);
    maskx flat = plain_dot(across, across) <= 1e-12f * plain_dot(ac, ac);
    v3x any = pick3(absx(f.x_axis.x) > 0.5f, v3(-f.x_axis.y, f.x_axis.x, splat(0.0f)),
                    v3(splat(0.0f), -f.x_axis.z, f.x_axis.y));
    across = pick3(flat, any, across);
    f32x height = sqrtx(plain_dot(across, across));
    f.y_axis = scale3(across, 1.0f / height);
    f.normal = cross3(f.x_axis, f.y_axis);
    f.c_y = pick(flat, 0.0f, height);

    f32x bc_x = f.c_x - f.b_x;
    f.bc_length = sqrtx(bc_x * bc_x + f.c_y * f.c_y);
    f.ca_length = sqrtx(f.c_x * f.c_x + f.c_y * f.c_y);
    f32x per_bc = 1.0f / maxx(f.bc_length, TINY_FLOAT), per_ca = 1.0f / maxx(f.ca_length, TINY_FLOAT);
    f.bc_x = pick(f.bc_length > 0.0f, bc_x * per_bc, -1.0f);
    f.bc_y = f.c_y * per_bc;
    f.ca_x = pick(f.ca_length > 0.0f, -f.c_x * per_ca, -1.0f);
    f.ca_y = -f.c_y * per_ca;

    framed_fields fields = {f};
#pragma GCC unroll 32
    for (int i = 0; i < FRAME_FIELDS; i++)
        memcpy(&frames->fields[i][first], &fields.all[i], sizeof(f32x));
}

KERNEL f32x to_segment(f32x along, f32x across, f32x length)
{
    f32x beyond = along - clampx(along, 0.0f, length);
    return beyond * beyond + across * across;
}

KERNEL f32x squared_distance(framed f, v3x point)
{
    v3x offset = sub3(point, f.origin);
    f32x x = plain_dot(offset, f.x_axis), y = plain_dot(offset, f.y_axis), height = plain_dot(offset, f.normal);
    f32x from_b = x - f.b_x;
    f32x inside_bc = y * f.bc_x - from_b * f.bc_y, inside_ca = y * f.ca_x - x * f.ca_y;
    f32x outside = minx(to_segment(x, y, f.b_x), to_segment(from_b * f.bc_x + y * f.bc_y, inside_bc, f.bc_length));
    outside = minx(outside, to_segment(-x * f.ca_x - y * f.ca_y, inside_ca, f.ca_length));
    return height * height + pick(minx(y, minx(inside_bc, inside_ca)) > 0.0f, 0.0f, outside);
}

static void frame_triangles(const vec4 *a, const vec4 *b, const vec4 *c, uint32_t count, triangle_frames *frames)
{
    for (uint32_t t = 0; t < count; t += LANES)
        store_frames(load_points(a + t), load_points(b + t), load_points(c + t), frames + t / PACKET,
                     (int)(t % PACKET));
}

KERNEL framed one_triangle(const triangle_frames *frames, uint32_t triangle)
{
    framed_fields fields;
#pragma GCC unroll 32
    for (int i = 0; i < FRAME_FIELDS; i++)
        fields.all[i] = splat(frames[triangle / PACKET].fields[i][triangle % PACKET]);
    return fields.named;
}

KERNEL float least_lane(f32x values)
{
    for (int width = LANES; width > 1; width /= 2)
        values = pair_min(values, values);
    return values[0];
}

static float assign_points(const triangle_frames *frames, uint32_t triangle_count, const vec4 *points, uint32_t count,
                           float enough, float *distances, uint32_t *triangles)
{
    f32x greatest = splat(0.0f);
    for (uint32_t first = 0, start = 0; first < count; first += LANES) {
        /* Neighbouring points mostly settle for the same triangle, so each packet starts where the last one ended. */
        if (enough > 0 && first && first % PACKET == 0) start = triangles[first - 1];
        v3x point = load_points(points + first);
        f32x least = pick(lane_index() < (int)(count - first), HUGE_FLOAT, 0.0f);
        i32x nearest = splat_i(0);
        for (uint32_t step = 0, t = start; step < triangle_count; step++, t = t + 1 < triangle_count ? t + 1 : 0) {
            f32x distance = squared_distance(one_triangle(frames, t), point);
            maskx nearer = both(distance<least, least> enough);
            least = pick(nearer, distance, least);
            nearest = pick_i(nearer, (int)t, nearest);
            if (enough > 0 && !any_lane(least > enough)) break;
        }
        greatest = maxx(greatest, least);
        memcpy(distances + first, &least, sizeof least);
        memcpy(triangles + first, &nearest, sizeof nearest);
    }
    return -least_lane(-greatest);
}

static float to_triangles(const triangle_frames *frames, vec4 point)
{
    f32x least = splat(HUGE_FLOAT);
    for (int first = 0; first < PACKET; first += LANES) {
        framed_fields fields;
#pragma GCC unroll 32
        for (int i = 0; i < FRAME_FIELDS; i++)
            memcpy(&fields.all[i], &frames->fields[i][first], sizeof(f32x));
        least = minx(least, squared_distance(fields.named, splat3_of(point)));
    }
    return least_lane(least);
}

static int to_boxes(const int32_t *boxes, vec4 point, float limit, float distances[PACKET])
{
    words packet = {(word_type *)boxes};
    int within = 0;
    for (int first = 0; first < PACKET; first += LANES) {
        v3x below = sub3(load3(packet, first), splat3_of(point)),
            above = sub3(splat3_of(point), load3(packet, 3 * PACKET + first));
        v3x gap = v3(maxx(maxx(below.x, above.x), 0.0f), maxx(maxx(below.y, above.y), 0.0f),
                     maxx(maxx(below.z, above.z), 0.0f));
        f32x distance = plain_dot(gap, gap);
        memcpy(distances + first, &distance, sizeof distance);
        within |= lane_bits(distance <= limit) << first;
    }
    return within;
}

const nearest_kernels NEAREST_KERNELS = {frame_triangles, assign_points, to_triangles, to_boxes};
