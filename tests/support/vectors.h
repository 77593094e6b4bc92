/* Vectors and transforms in doubles, sharing no code with the library. */
#ifndef SCREE_TESTS_VECTORS_H
#define SCREE_TESTS_VECTORS_H

#include "support/testing.h"

#include <math.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

typedef struct vector {
    double x, y, z;
} vector;

static inline vector xyz(double x, double y, double z) { return (vector){x, y, z}; }
static inline vector of_doubles(const double *at) { return xyz(at[0], at[1], at[2]); }
static inline vector of_floats(const float *at) { return xyz(at[0], at[1], at[2]); }
static inline void to_doubles(double *at, vector v) { at[0] = v.x, at[1] = v.y, at[2] = v.z; }
static inline void to_floats(float *at, vector v) { at[0] = (float)v.x, at[1] = (float)v.y, at[2] = (float)v.z; }

static inline vector plus(vector a, vector b) { return xyz(a.x + b.x, a.y + b.y, a.z + b.z); }
static inline vector minus(vector a, vector b) { return xyz(a.x - b.x, a.y - b.y, a.z - b.z); }
static inline vector times(vector a, double s) { return xyz(a.x * s, a.y * s, a.z * s); }
static inline vector product(vector a, vector b) { return xyz(a.x * b.x, a.y * b.y, a.z * b.z); }
static inline vector mix(vector a, vector b, double t) { return plus(a, times(minus(b, a), t)); }
static inline double dot(vector a, vector b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
static inline double length(vector a) { return sqrt(dot(a, a)); }
static inline double gap(vector a, vector b) { return length(minus(a, b)); }
static inline vector unit(vector a) { return times(a, 1 / length(a)); }
static inline vector least(vector a, vector b) { return xyz(fmin(a.x, b.x), fmin(a.y, b.y), fmin(a.z, b.z)); }
static inline vector greatest(vector a, vector b) { return xyz(fmax(a.x, b.x), fmax(a.y, b.y), fmax(a.z, b.z)); }

static inline vector cross(vector a, vector b)
{
    return xyz(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}

static inline vector weighted(const vector values[3], vector weights)
{
    return plus(times(values[0], weights.x), plus(times(values[1], weights.y), times(values[2], weights.z)));
}

/* In the cube that reaches this far from the origin. */
static inline vector random_point(uint64_t *seed, double reach)
{
    double x = random_between(seed, -reach, reach), y = random_between(seed, -reach, reach);
    return xyz(x, y, random_between(seed, -reach, reach));
}

static inline vector random_direction(uint64_t *seed) { return unit(random_point(seed, 1)); }

/* From the images of the axes and of the origin. */
static inline scree_transform from_axes(vector x, vector y, vector z, vector origin)
{
    return (scree_transform){{{x.x, y.x, z.x, origin.x}, {x.y, y.y, z.y, origin.y}, {x.z, y.z, z.z, origin.z}}};
}

static inline scree_transform placed(vector origin, double scale)
{
    return from_axes(xyz(scale, 0, 0), xyz(0, scale, 0), xyz(0, 0, scale), origin);
}

static inline scree_transform randomly_turned(uint64_t *seed, vector origin, vector scales)
{
    vector x = random_direction(seed), y = unit(cross(x, random_direction(seed)));
    return from_axes(times(x, scales.x), times(y, scales.y), times(cross(x, y), scales.z), origin);
}

static inline vector column_of(const scree_transform *t, int i) { return xyz(t->m[0][i], t->m[1][i], t->m[2][i]); }

static inline vector turned(const scree_transform *t, vector v)
{
    return xyz(dot(of_doubles(t->m[0]), v), dot(of_doubles(t->m[1]), v), dot(of_doubles(t->m[2]), v));
}

static inline vector transformed(const scree_transform *t, vector v) { return plus(turned(t, v), column_of(t, 3)); }

/* IEC 61966-2-1. */
static inline double srgb_decoded(double v) { return v <= 0.04045 ? v / 12.92 : pow((v + 0.055) / 1.055, 2.4); }

#endif
