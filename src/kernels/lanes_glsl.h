/* The lane operations for GLSL, where a call has one lane. lanes_c.h describes each. */
#ifndef SCREE_KERNELS_LANES_GLSL_H
#define SCREE_KERNELS_LANES_GLSL_H

#define LANES 1
#define f32x float
#define i32x int
#define u32x uint
#define maskx bool

#define splat(value) float(value)
#define splat_i(value) int(value)
#define splat_mask(value) (value)
#define lane_index() 0

#define to_f32(value) float(value)
#define to_i32(value) int(value)
#define round_i32(value) int(roundEven(value))
#define to_unsigned(value) uint(value)
#define to_signed(value) int(value)
#define as_f32 intBitsToFloat
#define as_i32 floatBitsToInt

#define both(a, b) ((a) && (b))
#define either(a, b) ((a) || (b))
#define except(a, b) ((a) && !(b))
#define negate(a) (!(a))
#define differ(a, b) ((a) != (b))
#define any_lane(mask) (mask)
#define lane_bits(mask) ((mask) ? 1 : 0)
#define first_lane(mask, value) (value)
#define pick(mask, a, b) ((mask) ? float(a) : float(b))
#define pick_i(mask, a, b) ((mask) ? int(a) : int(b))

/* The built-in functions may give either argument when one is NaN. */
float minx(float a, float b) { return a < b ? a : b; }
float maxx(float a, float b) { return a > b ? a : b; }
#define min_i min
#define max_i max
#define absx abs
#define sqrtx sqrt
#define floorx floor

float mad(float a, float b, float c)
{
    precise float sum = fma(a, b, c);
    return sum;
}

int load_i32(words source, int at) { return source.at[at]; }
int load_u16(words source, int at, int index) { return (source.at[at + (index >> 1)] >> ((index & 1) << 4)) & 0xffff; }
float load_pair_min(words source, int at) { return min(as_f32(source.at[at]), as_f32(source.at[at + 1])); }
int gather_i32(words source, int at) { return source.at[at]; }
void store_i32(words target, int at, int value) { target.at[at] = value; }
void raise_flag(words target, int at) { target.at[at] = 1; }

void raise_word(words target, int at, int value)
{
    if (target.at[at] < value) atomicMax(target.at[at], value);
}

void scatter_i32(words target, int at, int value, bool mask)
{
    if (mask) target.at[at] = value;
}

#endif
