/* The lane operations for C, on vector extensions. Arguments of the macros may be lanes or plain values. */
#ifndef SCREE_KERNELS_LANES_C_H
#define SCREE_KERNELS_LANES_C_H

#include "kernels/dialect.h"
#include "kernels/lanes_target.h"

#define splat(value) ((value) - (f32x){0})
#define splat_i(value) ((value) - (i32x){0})
#define splat_mask(value) splat_i(-(int)(bool)(value))

/* 0 to LANES - 1. */
KERNEL i32x lane_index(void) { return (i32x){EACH_LANE(0, 1)}; }

/* Conversions keep the value, and to_i32 truncates. Clamp first: out of range, devices differ. */
KERNEL f32x to_f32(i32x value) { return __builtin_convertvector(value, f32x); }
KERNEL i32x to_i32(f32x value) { return __builtin_convertvector(value, i32x); }

/* These keep the bits. */
KERNEL u32x to_unsigned(i32x value) { return (u32x)value; }
KERNEL i32x to_signed(u32x value) { return (i32x)value; }
KERNEL f32x as_f32(i32x value) { return (f32x)value; }
KERNEL i32x as_i32(f32x value) { return (i32x)value; }

KERNEL maskx both(maskx a, maskx b) { return a & b; }
KERNEL maskx either(maskx a, maskx b) { return a | b; }
KERNEL maskx except(maskx a, maskx b) { return a & ~b; }
KERNEL maskx negate(maskx a) { return ~a; }
KERNEL maskx differ(maskx a, maskx b) { return a ^ b; }
KERNEL bool any_lane(maskx mask) { return lane_bits(mask) != 0; }

/* The value in the lowest lane of `mask`, which must not be empty. */
KERNEL int first_lane(maskx mask, i32x value) { return value[__builtin_ctz((unsigned)lane_bits(mask))]; }

/* mask ? a : b. Both sides are evaluated. */
#define pick_i(mask, a, b) pick_lanes(mask, splat_i(a), splat_i(b))
#define pick(mask, a, b) as_f32(pick_lanes(mask, as_i32(splat(a)), as_i32(splat(b))))

/* When `a` is NaN, minx and maxx give `b`. */
#define minx(a, b) min_lanes(splat(a), splat(b))
#define maxx(a, b) max_lanes(splat(a), splat(b))
#define min_i(a, b) min_int_lanes(splat_i(a), splat_i(b))
#define max_i(a, b) max_int_lanes(splat_i(a), splat_i(b))
KERNEL f32x absx(f32x value) { return as_f32(as_i32(value) & 0x7fffffff); }

/* a * b + c, rounded once where the processor can. */
#define mad(a, b, c) mad_lanes(splat(a), splat(b), splat(c))

/* Contiguous: lane i takes word at + i. */
KERNEL i32x load_i32(words source, int at)
{
    i32x value;
    memcpy(&value, source.at + at, sizeof value);
    return value;
}

KERNEL void store_i32(words target, int at, i32x value) { memcpy(target.at + at, &value, sizeof value); }

/* Lane i takes the 16-bit half number index + i of the array that starts at word `at`. */
KERNEL i32x load_u16(words source, int at, int index)
{
    return widen_halves((const uint16_t *)(source.at + at) + index);
}

/* Of `low` followed by `high`. These cross lanes, so they are for C alone. */
KERNEL f32x even_lanes(f32x low, f32x high) { return __builtin_shufflevector(low, high, EACH_LANE(0, 2)); }
KERNEL f32x odd_lanes(f32x low, f32x high) { return __builtin_shufflevector(low, high, EACH_LANE(1, 2)); }
KERNEL f32x pair_min(f32x low, f32x high) { return minx(even_lanes(low, high), odd_lanes(low, high)); }

/* Lane i takes the lesser of the floats at + 2i and at + 2i + 1. */
KERNEL f32x load_pair_min(words source, int at)
{
    return pair_min(as_f32(load_i32(source, at)), as_f32(load_i32(source, at + LANES)));
}

/* Every lane reads, so every index must be valid. */
KERNEL i32x gather_i32(words source, i32x at) { return gather_lanes(source.at, at); }

KERNEL void scatter_i32(words target, i32x at, i32x value, maskx mask)
{
    unsigned bits = (unsigned)lane_bits(mask);
    for (int lane = 0; lane < LANES; lane++)
        if (bits >> lane & 1) target.at[at[lane]] = value[lane];
}

/* Makes a word at least `value`. */
KERNEL void raise_word(words target, int at, int value)
{
    int32_t *word = (int32_t *)&target.at[at], held = __atomic_load_n(word, __ATOMIC_RELAXED);
    while (held < value && !__atomic_compare_exchange_n(word, &held, value, true, __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {
    }
}

/* Sets a word to 1. Any number of threads may do so at once. */
KERNEL void raise_flag(words target, int at) { __atomic_store_n(&target.at[at], 1, __ATOMIC_RELAXED); }

#endif
