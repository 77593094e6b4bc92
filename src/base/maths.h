/* Small vectors and boxes for host code. */
#ifndef SCREE_BASE_MATHS_H
#define SCREE_BASE_MATHS_H

#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define CLAMP(value, low, high) MIN(MAX(value, low), high)
#define DIVIDE_UP(count, size) (((count) + (size)-1) / (size))
#define ROUND_UP(count, size) (DIVIDE_UP(count, size) * (size))

/* One register. As a point or direction, its fourth element is 0. Arithmetic operators work on it. */
typedef float vec4 __attribute__((vector_size(16)));
typedef int32_t ivec4 __attribute__((vector_size(16)));

static inline vec4 vec_splat(float value) { return (vec4){value, value, value, value}; }
static inline vec4 vec_load3(const float *at) { return (vec4){at[0], at[1], at[2], 0}; }
/* Quicker, where a fourth word can be read. */
static inline vec4 vec_load3_of4(const void *at)
{
    ivec4 bits;
    memcpy(&bits, at, sizeof bits);
    return (vec4)(bits & (ivec4){-1, -1, -1, 0});
}

static inline bool vec_equal(vec4 a, vec4 b)
{
    uint64_t differences[2];
    ivec4 different = a != b;
    memcpy(differences, &different, sizeof differences);
    return !(differences[0] | differences[1]);
}

static inline void vec_store3(float *at, vec4 v) { memcpy(at, &v, 3 * sizeof *at); }
static inline vec4 vec_pick(ivec4 mask, vec4 a, vec4 b) { return (vec4)((mask & (ivec4)a) | (~mask & (ivec4)b)); }
static inline vec4 vec_min(vec4 a, vec4 b) { return vec_pick(a < b, a, b); }
static inline vec4 vec_max(vec4 a, vec4 b) { return vec_pick(a > b, a, b); }
static inline float vec_largest3(vec4 v) { return MAX(v[0], MAX(v[1], v[2])); }
static inline vec4 vec_yzx(vec4 v) { return __builtin_shufflevector(v, v, 1, 2, 0, 3); }
static inline vec4 vec_cross(vec4 a, vec4 b) { return vec_yzx(a * vec_yzx(b) - vec_yzx(a) * b); }

static inline float vec_sum(vec4 v)
{
    vec4 pairs = v + __builtin_shufflevector(v, v, 2, 3, 0, 1);
    return pairs[0] + pairs[1];
}

/* Halves round away from zero. */
static inline ivec4 vec_round(vec4 v)
{
    return __builtin_convertvector(v + (vec4)(((ivec4)v & INT32_MIN) | (ivec4)vec_splat(0.5f)), ivec4);
}

static inline float vec_dot(vec4 a, vec4 b) { return vec_sum(a * b); }
static inline float vec_length(vec4 v) { return sqrtf(vec_dot(v, v)); }

/* Zero stays zero. */
static inline vec4 vec_unit(vec4 v)
{
    float length = vec_length(v);
    return length > 0 ? v / length : v;
}

typedef struct box {
    vec4 low, high;
} box;

static inline box box_empty(void) { return (box){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}}; }
static inline box box_with(box b, vec4 point) { return (box){vec_min(b.low, point), vec_max(b.high, point)}; }
static inline box box_union(box a, box b) { return (box){vec_min(a.low, b.low), vec_max(a.high, b.high)}; }
static inline vec4 box_centre(box b) { return (b.low + b.high) * 0.5f; }

static inline bool box_contains(box outer, box inner)
{
    ivec4 inside = (outer.low <= inner.low) & (outer.high >= inner.high);
    return inside[0] && inside[1] && inside[2];
}

static inline int32_t bits_of_float(float value)
{
    int32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

/* SplitMix64's finalizer. */
static inline uint64_t hash_u64(uint64_t key)
{
    key = (key ^ key >> 30) * 0xbf58476d1ce4e5b9u;
    key = (key ^ key >> 27) * 0x94d049bb133111ebu;
    return key ^ key >> 31;
}

static inline size_t power_of_two_at_least(size_t count)
{
    return count < 2 ? 1 : (size_t)1 << (64 - __builtin_clzll(count - 1));
}

#endif
