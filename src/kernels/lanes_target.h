/* All that differs between instruction sets. The compiler's flags for the including file choose the set. */
#ifndef SCREE_KERNELS_LANES_TARGET_H
#define SCREE_KERNELS_LANES_TARGET_H

#include "kernels/dialect.h"

#if defined(__x86_64__)
#include <immintrin.h>
#elif defined(__aarch64__)
#include <arm_neon.h>
#else
#error "Scree needs x86-64 or AArch64"
#endif

#define FOUR_LANES(first, step) (first), (first) + (step), (first) + 2 * (step), (first) + 3 * (step)
#define EIGHT_LANES(first, step) FOUR_LANES(first, step), FOUR_LANES((first) + 4 * (step), step)

#if defined(__AVX512VL__)
#define LANES 16
#define EACH_LANE(first, step) EIGHT_LANES(first, step), EIGHT_LANES((first) + 8 * (step), step)
#elif defined(__AVX2__) && defined(__FMA__)
#define LANES 8
#define EACH_LANE EIGHT_LANES
#else
#define LANES 4
#define EACH_LANE FOUR_LANES
#endif

typedef float f32x __attribute__((vector_size(4 * LANES)));
typedef int32_t i32x __attribute__((vector_size(4 * LANES)));
typedef uint32_t u32x __attribute__((vector_size(4 * LANES)));
typedef i32x maskx; /* All ones or all zeros in each lane. */

/* Each set defines:
 *   lane_bits     a bit for each lane of a mask, lane 0 lowest
 *   round_i32     to the nearest integer, ties to even
 *   floorx        for values within the range of an int
 *   compact       the lanes that `bits` names, moved to the front; the rest are unspecified
 *   look_up       table[index], from a 64-byte-aligned table of 128 words of which the first `count` are used
 * and the operations that lanes_c.h wraps. */
#if LANES == 16

KERNEL int lane_bits(maskx mask) { return _mm512_movepi32_mask((__m512i)mask); }
KERNEL i32x pick_lanes(maskx mask, i32x a, i32x b) { return (mask & a) | (~mask & b); }
KERNEL f32x min_lanes(f32x a, f32x b) { return _mm512_min_ps(a, b); }
KERNEL f32x max_lanes(f32x a, f32x b) { return _mm512_max_ps(a, b); }
KERNEL i32x min_int_lanes(i32x a, i32x b) { return (i32x)_mm512_min_epi32((__m512i)a, (__m512i)b); }
KERNEL i32x max_int_lanes(i32x a, i32x b) { return (i32x)_mm512_max_epi32((__m512i)a, (__m512i)b); }
KERNEL f32x mad_lanes(f32x a, f32x b, f32x c) { return _mm512_fmadd_ps(a, b, c); }
KERNEL f32x sqrtx(f32x a) { return _mm512_sqrt_ps(a); }
KERNEL f32x floorx(f32x a) { return _mm512_floor_ps(a); }
KERNEL i32x round_i32(f32x a) { return (i32x)_mm512_cvtps_epi32(a); }
KERNEL i32x widen_halves(const uint16_t *at)
{
    return (i32x)_mm512_cvtepu16_epi32(_mm256_loadu_si256((const void *)at));
}
KERNEL i32x gather_lanes(const word_type *at, i32x index)
{
    return (i32x)_mm512_i32gather_epi32((__m512i)index, at, 4);
}
KERNEL i32x compact(int bits, i32x a)
{
    return (i32x)_mm512_mask_compress_epi32((__m512i)a, (__mmask16)bits, (__m512i)a);
}

KERNEL i32x look_up_32(const word_type *table, i32x index)
{
    return (i32x)_mm512_permutex2var_epi32(_mm512_load_si512(table), (__m512i)index, _mm512_load_si512(table + 16));
}

KERNEL i32x look_up(const word_type *table, int count, i32x index)
{
    i32x low = look_up_32(table, index);
    if (count <= 32) return low;
    maskx odd = (index & 32) != 0;
    i32x high = pick_lanes(odd, look_up_32(table + 96, index), look_up_32(table + 64, index));
    return pick_lanes(index > 63, high, pick_lanes(odd, look_up_32(table + 32, index), low));
}

#elif LANES == 8

KERNEL int lane_bits(maskx mask) { return _mm256_movemask_ps((__m256)mask); }
KERNEL i32x pick_lanes(maskx mask, i32x a, i32x b)
{
    return (i32x)_mm256_blendv_ps((__m256)b, (__m256)a, (__m256)mask);
}
KERNEL f32x min_lanes(f32x a, f32x b) { return _mm256_min_ps(a, b); }
KERNEL f32x max_lanes(f32x a, f32x b) { return _mm256_max_ps(a, b); }
KERNEL i32x min_int_lanes(i32x a, i32x b) { return (i32x)_mm256_min_epi32((__m256i)a, (__m256i)b); }
KERNEL i32x max_int_lanes(i32x a, i32x b) { return (i32x)_mm256_max_epi32((__m256i)a, (__m256i)b); }
KERNEL f32x mad_lanes(f32x a, f32x b, f32x c) { return _mm256_fmadd_ps(a, b, c); }
KERNEL f32x sqrtx(f32x a) { return _mm256_sqrt_ps(a); }
KERNEL f32x floorx(f32x a) { return _mm256_floor_ps(a); }
KERNEL i32x round_i32(f32x a) { return (i32x)_mm256_cvtps_epi32(a); }
KERNEL i32x widen_halves(const uint16_t *at) { return (i32x)_mm256_cvtepu16_epi32(_mm_loadu_si128((const void *)at)); }

KERNEL i32x gather_lanes(const word_type *at, i32x index)
{
    return (i32x)_mm256_i32gather_epi32((const int *)at, (__m256i)index, 4);
}

KERNEL i32x compact(int bits, i32x a)
{
    uint64_t order = _pext_u64(0x0706050403020100u, _pdep_u64((unsigned)bits, 0x0101010101010101u) * 0xff);
    return (i32x)_mm256_permutevar8x32_epi32((__m256i)a, _mm256_cvtepu8_epi32(_mm_cvtsi64_si128((int64_t)order)));
}

#else

KERNEL i32x pick_lanes(maskx mask, i32x a, i32x b) { return (mask & a) | (~mask & b); }
KERNEL i32x min_int_lanes(i32x a, i32x b) { return pick_lanes(a < b, a, b); }
KERNEL i32x max_int_lanes(i32x a, i32x b) { return pick_lanes(a > b, a, b); }
KERNEL i32x widen_halves(const uint16_t *at) { return (i32x){at[0], at[1], at[2], at[3]}; }
KERNEL i32x gather_lanes(const word_type *at, i32x i) { return (i32x){at[i[0]], at[i[1]], at[i[2]], at[i[3]]}; }

KERNEL i32x compact(int bits, i32x a)
{
    if (!(bits & 4)) a = __builtin_shufflevector(a, a, 0, 1, 3, 3);
    if (!(bits & 2)) a = __builtin_shufflevector(a, a, 0, 2, 3, 3);
    return bits & 1 ? a : __builtin_shufflevector(a, a, 1, 2, 3, 3);
}

#ifdef __aarch64__
KERNEL int lane_bits(maskx mask) { return vaddvq_s32(mask & (i32x){1, 2, 4, 8}); }
KERNEL f32x min_lanes(f32x a, f32x b) { return vminnmq_f32(a, b); }
KERNEL f32x max_lanes(f32x a, f32x b) { return vmaxnmq_f32(a, b); }
KERNEL f32x mad_lanes(f32x a, f32x b, f32x c) { return vfmaq_f32(c, a, b); }
KERNEL f32x sqrtx(f32x a) { return vsqrtq_f32(a); }
KERNEL f32x floorx(f32x a) { return vrndmq_f32(a); }
KERNEL i32x round_i32(f32x a) { return vcvtnq_s32_f32(a); }
#else
KERNEL int lane_bits(maskx mask) { return _mm_movemask_ps((__m128)mask); }
KERNEL f32x min_lanes(f32x a, f32x b) { return _mm_min_ps(a, b); }
KERNEL f32x max_lanes(f32x a, f32x b) { return _mm_max_ps(a, b); }
KERNEL f32x mad_lanes(f32x a, f32x b, f32x c) { return a * b + c; }
KERNEL f32x sqrtx(f32x a) { return _mm_sqrt_ps(a); }
KERNEL i32x round_i32(f32x a) { return (i32x)_mm_cvtps_epi32(a); }

KERNEL f32x floorx(f32x a)
{
    i32x nearest = round_i32(a);
    return __builtin_convertvector(nearest + (__builtin_convertvector(nearest, f32x) > a), f32x);
}
#endif

#endif

#if LANES < 16
KERNEL i32x look_up(const word_type *table, int count, i32x index)
{
    (void)count;
    return gather_lanes(table, index);
}
#endif

#endif
