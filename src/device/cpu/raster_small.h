/* Rasterizes small triangles, which wait in a batch so that they are set up in full vectors.
 *
 * Those within 4x4 pixels stay one to a lane and are turned into single fragments. The rest are walked one at a time,
 * a vector of pixels to a step. */
#ifndef SCREE_DEVICE_CPU_RASTER_SMALL_H
#define SCREE_DEVICE_CPU_RASTER_SMALL_H

#include "device/cpu/raster_target.h"
#include "kernels/triangle.h"

enum { BATCH_DRAWN_AT = 48, BATCH_ROOM = BATCH_DRAWN_AT + CLUSTER_MAX_TRIANGLES + PACKET };

/* Pairs are 16-bit halves, x then y. */
enum {
    BATCH_ORIGIN,  /* The first pixel of the bounding box. */
    BATCH_EXTENT,  /* From there to its last. */
    BATCH_CORNERS, /* Three, clockwise, from the origin's centre. */
    BATCH_DEPTHS = BATCH_CORNERS + 3,
    BATCH_HIT = BATCH_DEPTHS + 3,
    BATCH_FIELDS,
};

typedef struct small_batch {
    _Alignas(64) word_type fields[BATCH_FIELDS][BATCH_ROOM];
    int count;
} small_batch;

typedef struct fragment_list {
    _Alignas(64) word_type pixels[PACKET * BATCH_ROOM], depths[PACKET * BATCH_ROOM], hits[PACKET * BATCH_ROOM];
} fragment_list;

KERNEL i32x pack_pair(i32x x, i32x y) { return (x & 0xffff) | y << 16; }
KERNEL i32x batch_field(small_batch *batch, int field, int first)
{
    return load_i32((words){batch->fields[field]}, first);
}

KERNEL void batch_put(small_batch *batch, int field, int at, int lanes, i32x values)
{
    store_i32((words){batch->fields[field]}, at, compact(lanes, values));
}

KERNEL snapped batch_corner(small_batch *batch, int corner, int first)
{
    i32x pair = batch_field(batch, BATCH_CORNERS + corner, first);
    return (snapped){pair << 16 >> 16, pair >> 16, as_f32(batch_field(batch, BATCH_DEPTHS + corner, first))};
}

/* Bit 4y + x says whether the pixel x across and y down from the origin is covered, for x and y below `size`. */
KERNEL i32x coverage_bits(small_triangle t, int size)
{
    i32x outside = splat_i(0), bc_row = t.bc.start, ca_row = t.ca.start, ab_row = t.ab.start;
#pragma GCC unroll 4
    for (int y = 0; y < size; y++) {
        i32x bc = bc_row, ca = ca_row, ab = ab_row;
#pragma GCC unroll 4
        for (int x = 0; x < size; x++) {
            outside |= ((bc | ca | ab) >> 31) & (1 << (4 * y + x));
            bc += t.bc.per_x, ca += t.ca.per_x, ab += t.ab.per_x;
        }
        bc_row += t.bc.per_y, ca_row += t.ca.per_y, ab_row += t.ab.per_y;
    }
    return ~outside;
}

KERNEL f32x edge_at(edge_function e, f32x x, f32x y)
{
    return mad(to_f32(e.per_x), x, mad(to_f32(e.per_y), y, to_f32(e.start)));
}

/* Returns the new number of fragments. */
KERNEL int emit_fragments(int strip_pixels, small_triangle t, i32x origin, i32x extent, i32x hit, maskx tiny,
                          fragment_list *list, int count)
{
    i32x in_box = ((2 << (extent & 3)) - 1) * 0x1111 & ((16 << (extent >> 14 & 12)) - 1);
    i32x covered = any_lane(both(tiny, (extent & 0x20002) != 0)) ? coverage_bits(t, 4) : coverage_bits(t, 2);
    covered = pick_i(tiny, covered & in_box, 0);
    for (int lanes; (lanes = lane_bits(covered != 0)) != 0; covered &= covered - 1) {
        i32x bit = (as_i32(to_f32(covered & -covered)) >> 23) - 127, x = bit & 3, y = bit >> 2;
        f32x depth = small_depth(t.depth_base, t.depth_per_ca, t.depth_per_ab, t.inversion,
                                 edge_at(t.ca, to_f32(x), to_f32(y)), edge_at(t.ab, to_f32(x), to_f32(y)));
        store_i32((words){list->pixels}, count,
                  compact(lanes, pixel_index((origin & 0xffff) + x, (origin >> 16) + y, strip_pixels)));
        store_f32((words){list->depths}, count, as_f32(compact(lanes, as_i32(depth))));
        store_i32((words){list->hits}, count, compact(lanes, hit));
        count += __builtin_popcount((unsigned)lanes);
    }
    return count;
}

/* The edge functions are whole numbers below 2^24, so floats step them exactly. */
KERNEL void walk_triangles(const raster_target *target, small_triangle t, i32x origin, i32x extent, i32x hit, int lanes)
{
    raster_target out = *target;
    i32x left = origin & 0xffff, top = origin >> 16;
    f32x back = to_f32(-(left & 3)), up = to_f32(-(top & (STEP_ROWS - 1)));
    struct {
        f32x start[3], per_x[3], per_y[3], depth_base, depth_per_ca, depth_per_ab;
        i32x inversion, pixel, strips, rows, hit;
    } all = {
        {edge_at(t.bc, back, up), edge_at(t.ca, back, up), edge_at(t.ab, back, up)},
        {to_f32(t.bc.per_x), to_f32(t.ca.per_x), to_f32(t.ab.per_x)},
        {to_f32(t.bc.per_y), to_f32(t.ca.per_y), to_f32(t.ab.per_y)},
        t.depth_base,
        t.depth_per_ca,
        t.depth_per_ab,
        t.inversion,
        pixel_index(left & ~3, top & -STEP_ROWS, out.strip_pixels),
        (((left & 3) + (extent & 0xffff)) >> 2) + 1,
        ((top & (STEP_ROWS - 1)) + (extent >> 16)) / STEP_ROWS + 1,
        hit,
    };
    /* From memory, where taking one lane is a single broadcast load. */
    __asm__("" : "+m"(all));
    for (; lanes; lanes &= lanes - 1) {
        int lane = __builtin_ctz((unsigned)lanes);
#define OWN(field) (((const __typeof__(all.field[0]) *)&all.field)[lane])
        f32x strip_edges[3], per_x[3], per_y[3];
        for (int k = 0; k < 3; k++) {
            per_x[k] = splat(OWN(per_x[k])), per_y[k] = splat(OWN(per_y[k]));
            strip_edges[k] = mad(per_x[k], to_f32(lane_columns()), mad(per_y[k], to_f32(lane_rows()), OWN(start[k])));
        }
        f32x base = splat(OWN(depth_base)), per_ca = splat(OWN(depth_per_ca)), per_ab = splat(OWN(depth_per_ab));
        int own_hit = OWN(hit), inversion = OWN(inversion), strip_length = OWN(rows) * LANES;
        for (int strip = OWN(pixel), strips = OWN(strips); strips > 0; strips--, strip += out.strip_pixels) {
            f32x bc = strip_edges[0], ca = strip_edges[1], ab = strip_edges[2];
            int pixel = strip;
            do {
                write_block(target, out, pixel, (as_i32(bc) | as_i32(ca) | as_i32(ab)) >= 0,
                            small_depth(base, per_ca, per_ab, inversion, ca, ab), own_hit);
                bc = mad(per_y[0], (float)STEP_ROWS, bc), ca = mad(per_y[1], (float)STEP_ROWS, ca),
                ab = mad(per_y[2], (float)STEP_ROWS, ab);
            } while ((pixel += LANES) < strip + strip_length);
            for (int k = 0; k < 3; k++)
                strip_edges[k] = mad(per_x[k], 4.0f, strip_edges[k]);
        }
#undef OWN
    }
}

/* Draws the whole vectors of the batch, or everything. */
static void draw_batch(const raster_target *target, small_batch *batch, bool everything)
{
    fragment_list list;
    raster_target out = *target;
    int end = everything ? batch->count : batch->count & -LANES, fragments = 0;
    for (int first = 0; first < end; first += LANES) {
        small_triangle t =
            set_up_small(batch_corner(batch, 0, first), batch_corner(batch, 1, first), batch_corner(batch, 2, first));
        i32x origin = batch_field(batch, BATCH_ORIGIN, first), extent = batch_field(batch, BATCH_EXTENT, first),
             hit = batch_field(batch, BATCH_HIT, first);
        maskx live = lane_index() < end - first, tiny = both(live, (extent & ~0x30003) == 0);
        if (any_lane(tiny))
            fragments = emit_fragments(out.strip_pixels, t, origin, extent, hit, tiny, &list, fragments);
        if (any_lane(except(live, tiny))) walk_triangles(target, t, origin, extent, hit, lane_bits(except(live, tiny)));
    }
    for (int i = 0; i < fragments; i++)
        write_fragment(target, out, list.pixels[i], list.depths[i], list.hits[i]);
    for (int field = 0; field < BATCH_FIELDS; field++)
        store_i32((words){batch->fields[field]}, 0, batch_field(batch, field, end));
    batch->count -= end;
}

#endif
