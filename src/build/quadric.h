/* Weighted sums of squared distances to planes (Garland and Heckbert, SIGGRAPH 1997).
 *
 * Each is a function of the offset from its own vertex, d'Ad + 2b'd + c, which keeps floats precise far from the
 * origin. */
#ifndef SCREE_BUILD_QUADRIC_H
#define SCREE_BUILD_QUADRIC_H

#include "base/maths.h"

typedef struct quadric {
    vec4 diagonal; /* xx, yy, zz. The planes' normals are unit, so these add up to the weight. */
    vec4 off;      /* xy, yz, zx. */
    vec4 linear;   /* b, then c. */
} quadric;

/* Of the plane with the unit normal `normal` that lies `height` above the vertex. */
static inline quadric quadric_of_plane(vec4 normal, float height, float weight)
{
    vec4 linear = (vec4){-normal[0], -normal[1], -normal[2], height} * (height * weight);
    return (quadric){normal * weight * normal, normal * weight * vec_yzx(normal), linear};
}

static inline quadric quadric_sum(quadric a, quadric b)
{
    return (quadric){a.diagonal + b.diagonal, a.off + b.off, a.linear + b.linear};
}

static inline float quadric_weight(quadric q) { return vec_sum(q.diagonal); }
static inline vec4 quadric_slope(quadric q) { return (vec4)((ivec4)q.linear & (ivec4){-1, -1, -1, 0}); }

static inline vec4 quadric_times(quadric q, vec4 d)
{
    vec4 across = q.off * d;
    return q.diagonal * d + q.off * vec_yzx(d) + __builtin_shufflevector(across, across, 2, 0, 1, 3);
}

/* The same function, of the offset from a vertex that lies `d` from the old one. */
static inline quadric quadric_moved(quadric q, vec4 d)
{
    vec4 bend = quadric_times(q, d);
    float value = q.linear[3] + vec_dot(d, bend + 2 * quadric_slope(q));
    q.linear += bend;
    q.linear[3] = value;
    return q;
}

/* The offset at which the quadric is least, held back by `stiffness` where the planes leave it free. */
static inline vec4 quadric_minimum(quadric q, float stiffness)
{
    float weight = quadric_weight(q);
    if (!(weight > 0)) return (vec4){0};
    vec4 diagonal = q.diagonal / weight + stiffness, off = q.off / weight, slope = quadric_slope(q) / weight;
    vec4 x = {diagonal[0], off[0], off[2]}, y = {off[0], diagonal[1], off[1]}, z = {off[2], off[1], diagonal[2]};
    vec4 yz = vec_cross(y, z);
    return (yz * slope[0] + vec_cross(z, x) * slope[1] + vec_cross(x, y) * slope[2]) / -vec_dot(x, yz);
}

#endif
