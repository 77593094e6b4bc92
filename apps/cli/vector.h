/* Just enough vector algebra to place cameras and demo scenes. */
#ifndef SCREE_CLI_VECTOR_H
#define SCREE_CLI_VECTOR_H

#include <math.h>
#include <stdbool.h>

typedef struct vector {
    double x, y, z;
} vector;

static inline vector vector_load(const double xyz[3]) { return (vector){xyz[0], xyz[1], xyz[2]}; }

static inline void vector_store(vector v, double xyz[3])
{
    xyz[0] = v.x;
    xyz[1] = v.y;
    xyz[2] = v.z;
}

static inline bool vector_equal(vector a, vector b) { return a.x == b.x && a.y == b.y && a.z == b.z; }
static inline vector vector_add(vector a, vector b) { return (vector){a.x + b.x, a.y + b.y, a.z + b.z}; }
static inline vector vector_subtract(vector a, vector b) { return (vector){a.x - b.x, a.y - b.y, a.z - b.z}; }
static inline vector vector_scale(vector v, double s) { return (vector){v.x * s, v.y * s, v.z * s}; }
static inline double vector_dot(vector a, vector b) { return a.x * b.x + a.y * b.y + a.z * b.z; }

static inline vector vector_cross(vector a, vector b)
{
    return (vector){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline vector vector_unit(vector v) { return vector_scale(v, 1 / sqrt(vector_dot(v, v))); }

/* Counter-clockwise about the unit vector `axis`. */
static inline vector vector_turn(vector v, vector axis, double degrees)
{
    double radians = degrees * (M_PI / 180);
    vector along = vector_scale(axis, vector_dot(axis, v));
    vector across = vector_scale(vector_subtract(v, along), cos(radians));
    return vector_add(vector_add(along, across), vector_scale(vector_cross(axis, v), sin(radians)));
}

#endif
