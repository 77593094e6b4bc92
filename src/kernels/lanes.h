/* One kernel source, two compilers. A kernel describes one lane of an item; C runs LANES of them at once in vector
 * registers and GLSL runs one for each invocation. docs/kernels.md gives the rules of the subset.
 *
 * Types that end in x hold a value for each lane. Plain `int` and `float` hold one for all lanes of a call. */
#ifndef SCREE_KERNELS_LANES_H
#define SCREE_KERNELS_LANES_H

#include "kernels/dialect.h"

#ifdef VULKAN
#include "kernels/lanes_glsl.h"
#else
#include "kernels/lanes_c.h"
#endif

#define clampx(value, low, high) minx(maxx(value, low), high)
#define saturate(value) clampx(value, 0.0f, 1.0f)

KERNEL float uniform_f32(words source, int at) { return float_of_bits(source.at[at]); }
KERNEL f32x load_f32(words source, int at) { return as_f32(load_i32(source, at)); }
KERNEL f32x gather_f32(words source, i32x at) { return as_f32(gather_i32(source, at)); }
KERNEL void store_f32(words target, int at, f32x value) { store_i32(target, at, as_i32(value)); }

/* The 16-bit half number `index` of the array that starts at word `at`. */
KERNEL i32x gather_u16(words source, i32x at, i32x index)
{
    return (gather_i32(source, at + (index >> 1)) >> ((index & 1) << 4)) & 0xffff;
}

/* The lanes of this call that `packet_bits` names, when its first lane is number `first` of the packet. */
KERNEL maskx lanes_named(int packet_bits, int first)
{
    return ((splat_i(packet_bits >> first) >> lane_index()) & 1) != 0;
}

#endif
