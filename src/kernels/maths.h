/* Vectors, matrices and a few functions, in lanes. */
#ifndef SCREE_KERNELS_MATHS_H
#define SCREE_KERNELS_MATHS_H

#include "kernels/lanes.h"

#define HUGE_FLOAT 1e30f
#define TINY_FLOAT 1e-30f

STRUCT(v3x) { f32x x, y, z; };

/* The rows of a 3x4 matrix. */
STRUCT(affinex) { v3x x, y, z, shift; };

KERNEL v3x v3(f32x x, f32x y, f32x z)
{
    v3x made = {x, y, z};
    return made;
}

#define splat3(x, y, z) v3(splat(x), splat(y), splat(z))
#define splat3_of(array) splat3((array)[0], (array)[1], (array)[2])

KERNEL v3x add3(v3x a, v3x b) { return v3(a.x + b.x, a.y + b.y, a.z + b.z); }
KERNEL v3x sub3(v3x a, v3x b) { return v3(a.x - b.x, a.y - b.y, a.z - b.z); }
KERNEL v3x mul3(v3x a, v3x b) { return v3(a.x * b.x, a.y * b.y, a.z * b.z); }
KERNEL v3x scale3(v3x a, f32x s) { return v3(a.x * s, a.y * s, a.z * s); }
KERNEL v3x abs3(v3x a) { return v3(absx(a.x), absx(a.y), absx(a.z)); }
KERNEL f32x largest3(v3x a) { return maxx(a.x, maxx(a.y, a.z)); }
KERNEL v3x pick3(maskx m, v3x a, v3x b) { return v3(pick(m, a.x, b.x), pick(m, a.y, b.y), pick(m, a.z, b.z)); }
/* a * s + b. */
KERNEL v3x mad3(v3x a, f32x s, v3x b) { return v3(mad(a.x, s, b.x), mad(a.y, s, b.y), mad(a.z, s, b.z)); }
KERNEL v3x blend3(v3x a, v3x b, f32x t) { return mad3(sub3(b, a), t, a); }
KERNEL f32x dot3(v3x a, v3x b) { return mad(a.x, b.x, mad(a.y, b.y, a.z * b.z)); }
KERNEL f32x dot3_plus(v3x a, v3x b, f32x c) { return mad(a.x, b.x, mad(a.y, b.y, mad(a.z, b.z, c))); }
KERNEL v3x cross3(v3x a, v3x b) { return v3(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x); }
/* Zero stays zero. */
KERNEL v3x unit3(v3x a) { return scale3(a, 1.0f / sqrtx(maxx(dot3(a, a), TINY_FLOAT))); }
/* a * weights.x + b * weights.y + c * weights.z. */
KERNEL v3x weigh3(v3x a, v3x b, v3x c, v3x weights)
{
    return mad3(a, weights.x, mad3(b, weights.y, scale3(c, weights.z)));
}

KERNEL v3x transform_direction(affinex m, v3x v) { return v3(dot3(m.x, v), dot3(m.y, v), dot3(m.z, v)); }

KERNEL v3x transform_point(affinex m, v3x p)
{
    return v3(dot3_plus(m.x, p, m.shift.x), dot3_plus(m.y, p, m.shift.y), dot3_plus(m.z, p, m.shift.z));
}

/* Three consecutive words. */
KERNEL v3x uniform3(words source, int at)
{
    return splat3(uniform_f32(source, at), uniform_f32(source, at + 1), uniform_f32(source, at + 2));
}

/* Three consecutive fields of a packet. */
KERNEL v3x load3(words source, int at)
{
    return v3(load_f32(source, at), load_f32(source, at + PACKET), load_f32(source, at + 2 * PACKET));
}

/* Relative error below 1e-5: the Taylor series about the nearest integer. */
KERNEL f32x exp2x(f32x power)
{
    f32x bounded = clampx(power, -120.0f, 120.0f);
    i32x whole = round_i32(bounded);
    f32x t = (bounded - to_f32(whole)) * 0.69314718f;
    f32x series = mad(t, mad(t, mad(t, mad(t, mad(t, 1.0f / 120.0f, 1.0f / 24.0f), 1.0f / 6.0f), 0.5f), 1.0f), 1.0f);
    return series * as_f32((whole + 127) << 23);
}

/* For positive values; error below 1e-5. The series of atanh, on a mantissa between sqrt(1/2) and sqrt(2). */
KERNEL f32x log2x(f32x value)
{
    i32x exponent = (as_i32(value) - 0x3f3504f3) >> 23;
    f32x mantissa = as_f32(as_i32(value) - exponent * (1 << 23));
    f32x t = (mantissa - 1.0f) / (mantissa + 1.0f);
    return mad(t * 2.88539008f, mad(t * t, mad(t * t, 0.2f, 1.0f / 3.0f), 1.0f), to_f32(exponent));
}

#define powx(base, power) exp2x(log2x(maxx(base, TINY_FLOAT)) * (power))

/* The sRGB transfer function of IEC 61966-2-1, both ways. */
KERNEL f32x linear_from_srgb(f32x v) { return pick(v < 0.04045f, v / 12.92f, powx((v + 0.055f) / 1.055f, 2.4f)); }
KERNEL f32x srgb_from_linear(f32x v)
{
    return pick(v < 0.0031308f, v * 12.92f, mad(powx(v, 1.0f / 2.4f), 1.055f, -0.055f));
}

/* MurmurHash3's finalizer. */
KERNEL i32x hash_i32(i32x key)
{
    u32x bits = to_unsigned(key);
    bits = (bits ^ (bits >> 16)) * 0x85ebca6bu;
    bits = (bits ^ (bits >> 13)) * 0xc2b2ae35u;
    return to_signed(bits ^ (bits >> 16));
}

#endif
