/* The tests that culling makes on a box: frustum, level of detail, facing and occlusion. */
#ifndef SCREE_KERNELS_BOUNDS_H
#define SCREE_KERNELS_BOUNDS_H

#include "kernels/view.h"

/* Boxes and their depths are widened by these shares, which cover the rounding of what is inside them. */
#define BOX_SLACK 1e-6f
#define DEPTH_SLACK 1e-4f
#define SIDEWAYS_SLACK 5e-7f /* Of the distance. */

STRUCT(boxx) { v3x low, high; };

/* The pixel centres that a box may cover, as floats. */
STRUCT(footprint)
{
    maskx on_screen;
    maskx in_front; /* Wholly beyond the near plane. Otherwise the rectangle is the whole view. */
    f32x left, top, right, bottom;
    f32x nearest; /* Depth. */
    v3x centre;   /* In view space. */
    f32x z_reach;
};

KERNEL boxx load_box(words source, int at)
{
    boxx bounds = {load3(source, at), load3(source, at + 3 * PACKET)};
    return bounds;
}

KERNEL maskx beyond_plane(v3x row, f32x centre, v3x reach) { return centre > dot3(abs3(row), reach); }

KERNEL maskx beyond_sides(view_entry view, v3x row, v3x z_row, f32x centre, f32x w, v3x reach, int pixels)
{
    f32x edge = splat(0.5f * float_of_int(pixels) + 1.0f + view.margin_px);
    return either(beyond_plane(mad3(z_row, -edge * view.w_slope, row), centre - edge * w, reach),
                  beyond_plane(mad3(z_row, edge * view.w_slope, row), -centre - edge * w, reach));
}

/* No point at `z` or beyond is stored with a greater depth. */
KERNEL f32x nearest_depth(view_entry view, f32x z, f32x per_w)
{
    f32x depth = view_depth(view, maxx(z - view.z_margin, 0.5f * view.near), per_w);
    return invert_depth(mad(absx(depth), DEPTH_SLACK, depth), depth_inversion(depth));
}

KERNEL footprint project_box(view_entry view, affinex m, boxx bounds, maskx live)
{
    v3x middle = scale3(add3(bounds.low, bounds.high), splat(0.5f));
    v3x reach = sub3(bounds.high, middle);
    reach = mad3(add3(abs3(middle), reach), splat(BOX_SLACK), reach);

    footprint print;
    print.centre = transform_point(m, middle);
    print.z_reach = dot3(abs3(m.z), reach);
    f32x near_z = print.centre.z - print.z_reach;
    print.in_front = near_z > view.near;
    f32x w = view_w(view, print.centre.z), near_w = view_w(view, near_z);
    f32x per_w = 1.0f / w, per_near_w = 1.0f / near_w;
    print.nearest = pick(print.in_front, nearest_depth(view, near_z, per_near_w), HUGE_FLOAT);

    /* Measured across the line of sight through the centre, which keeps boxes tight at the edges of a wide view. */
    f32x x = print.centre.x * per_w, y = print.centre.y * per_w;
    f32x margin = mad(print.centre.z * per_w, SIDEWAYS_SLACK * view.focal_px, view.margin_px);
    f32x x_reach = mad(dot3(abs3(mad3(m.z, -x * view.w_slope, m.x)), reach), per_near_w, margin);
    f32x y_reach = mad(dot3(abs3(mad3(m.z, -y * view.w_slope, m.y)), reach), per_near_w, margin);
    x += float_of_int(view.centre_x) / SUBPIXELS;
    y += float_of_int(view.centre_y) / SUBPIXELS;
    float left = float_of_int(view.left), right = float_of_int(view.last_column);
    float top = float_of_int(view.top), bottom = float_of_int(view.last_row);
    print.left = pick(print.in_front, -floorx(-clampx(x - x_reach, left, right + 1.0f)), left);
    print.top = pick(print.in_front, -floorx(-clampx(y - y_reach, top, bottom + 1.0f)), top);
    print.right = pick(print.in_front, floorx(maxx(minx(x + x_reach, right), left - 1.0f)), right);
    print.bottom = pick(print.in_front, floorx(maxx(minx(y + y_reach, bottom), top - 1.0f)), bottom);
    print.on_screen = both(both(live, print.centre.z + print.z_reach > view.near),
                           both(print.left <= print.right, print.top <= print.bottom));

    /* The rectangle of a box that is deep for its distance is loose, so those meet the frustum's planes too. */
    maskx deep = both(print.on_screen, either(near_w < 0.75f * w, negate(print.in_front)));
    if (any_lane(deep)) {
        maskx beyond = either(beyond_sides(view, m.x, m.z, print.centre.x, w, reach, view.last_column - view.left + 1),
                              beyond_sides(view, m.y, m.z, print.centre.y, w, reach, view.last_row - view.top + 1));
        print.on_screen = except(print.on_screen, both(deep, beyond));
    }
    return print;
}

/* The largest error that is too small to see anywhere in the box.
 *
 * Every step is monotonic, rounding included. So a box inside another never allows less, and since errors never fall
 * toward the root, each cluster can decide alone whether it is in the cut. */
KERNEL f32x allowed_error(view_entry view, affinex m, boxx bounds, f32x error_per_w)
{
    v3x corner = v3(pick(m.z.x > 0.0f, bounds.low.x, bounds.high.x), pick(m.z.y > 0.0f, bounds.low.y, bounds.high.y),
                    pick(m.z.z > 0.0f, bounds.low.z, bounds.high.z));
    f32x allowed = maxx(view_w(view, dot3_plus(m.z, corner, m.shift.z)), 0.0f) * error_per_w;
    return minx(allowed, HUGE_FLOAT);
}

/* Whether every normal in the cone faces away from the eye, everywhere in the box. Facing survives any affine
 * transform, so this is judged on the grid. */
KERNEL maskx faces_away(view_entry view, affinex m, boxx bounds, i32x cone)
{
    v3x scales = v3(1.0f / largest3(abs3(m.x)), 1.0f / largest3(abs3(m.y)), 1.0f / largest3(abs3(m.z)));
    v3x x = scale3(m.x, scales.x), y = scale3(m.y, scales.y), z = scale3(m.z, scales.z);
    v3x to_origin = scale3(mul3(m.shift, scales), splat(view.w_slope));
    to_origin.z += view.w_base;
    to_origin = scale3(weigh3(cross3(y, z), cross3(z, x), cross3(x, y), to_origin), 1.0f / dot3(x, cross3(y, z)));

    v3x sight = mad3(add3(bounds.low, bounds.high), splat(0.5f * view.w_slope), to_origin),
        size = sub3(bounds.high, bounds.low);
    v3x axis = unit3(v3(to_f32((cone << 24) >> 24), to_f32((cone << 16) >> 24), to_f32((cone << 8) >> 24)));
    f32x sine = to_f32(cone >> 24) * (1.0f / 127.0f);
    return dot3(axis, sight) > mad(sine, sqrtx(dot3(sight, sight)), 0.5f * view.w_slope * sqrtx(dot3(size, size)));
}

/* The rectangle must lie in the target for every lane. */
KERNEL maskx behind_pyramid(frame_buffer frame, i32x left, i32x top, i32x right, i32x bottom, f32x nearest)
{
    /* The finest level at which the rectangle touches no more than two texels each way. */
    i32x span = max_i(max_i((right >> 2) - (left >> 2), (bottom >> 2) - (top >> 2)), 1);
    i32x shift = (as_i32(to_f32(span)) >> 23) - 125;
    shift += pick_i(max_i((right >> shift) - (left >> shift), (bottom >> shift) - (top >> shift)) > 1, 1, 0);
    i32x first_column = pyramid_first_column(splat_i(FRAME.pyramid_columns), shift - 2);
    i32x west = (first_column + (left >> shift)) * FRAME.pyramid_pitch,
         east = (first_column + (right >> shift)) * FRAME.pyramid_pitch;
    i32x north = top >> shift, south = bottom >> shift;
    words pyramid = FRAME.pyramid;
    return nearest < minx(minx(gather_f32(pyramid, west + north), gather_f32(pyramid, west + south)),
                          minx(gather_f32(pyramid, east + north), gather_f32(pyramid, east + south)));
}

/* In the second pass this is certain. In the first it is a guess from where the box was last frame, and what it hides
 * is tested again. */
KERNEL maskx is_hidden(frame_buffer frame, int late, view_entry view, footprint print, maskx live)
{
    maskx testable = both(live, print.in_front);
    if ((late == 0 && FRAME.has_history == 0) || !any_lane(testable)) return splat_mask(false);
    f32x x_shift = splat(0.0f), y_shift = splat(0.0f), nearest = print.nearest;
    if (late == 0) {
        affinex back = {splat3(view.to_last_frame[0], view.to_last_frame[1], view.to_last_frame[2]),
                        splat3(view.to_last_frame[3], view.to_last_frame[4], view.to_last_frame[5]),
                        splat3(view.to_last_frame[6], view.to_last_frame[7], view.to_last_frame[8]),
                        splat3(view.to_last_frame[9], view.to_last_frame[10], view.to_last_frame[11])};
        v3x was = transform_point(back, print.centre);
        f32x near_z = was.z - print.z_reach, per_w = 1.0f / view_w(view, print.centre.z),
             per_old_w = 1.0f / view_w(view, was.z);
        x_shift = was.x * per_old_w - print.centre.x * per_w + 0.5f;
        y_shift = was.y * per_old_w - print.centre.y * per_w + 0.5f;
        nearest = nearest_depth(view, near_z, 1.0f / view_w(view, near_z));
        testable = both(testable, near_z > view.near);
    }
    float left = float_of_int(view.left), right = float_of_int(view.last_column);
    float top = float_of_int(view.top), bottom = float_of_int(view.last_row);
    return both(testable, behind_pyramid(frame, to_i32(clampx(print.left + x_shift, left, right)),
                                         to_i32(clampx(print.top + y_shift, top, bottom)),
                                         to_i32(clampx(print.right + x_shift, left, right)),
                                         to_i32(clampx(print.bottom + y_shift, top, bottom)), nearest));
}

#endif
