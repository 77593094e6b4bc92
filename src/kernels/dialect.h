/* The declarations that C and GLSL share: structs and buffers. Host code includes this; kernels include lanes.h.
 *
 * A shared struct holds 32-bit scalars and buffers. Buffers come first, so both compilers lay it out alike. */
#ifndef SCREE_KERNELS_DIALECT_H
#define SCREE_KERNELS_DIALECT_H

#ifdef VULKAN

#extension GL_EXT_buffer_reference : require
#extension GL_EXT_scalar_block_layout : require
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require

#define KERNEL
#define STRUCT(name) struct name
#define SIZE_IS(name, bytes)
/* clang-format off */
#define BUFFER_OF(type, name) layout(buffer_reference, scalar, buffer_reference_align = 4) buffer name { type at[]; };
#define TABLE_OF(type, name) layout(buffer_reference, scalar, buffer_reference_align = 8) restrict buffer name { type at[]; };
/* clang-format on */
/* On a variable whose value two shaders must round alike. */
#define float_of_bits intBitsToFloat
#define float_of_int float
#define int_of_float(value) int(roundEven(value))
#define widen int64_t
#define narrow int
#define float_of_wide float
#define lesser min
#define greater max
#define word_type int

#else

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#define KERNEL static inline __attribute__((always_inline, unused))
#define STRUCT(name)                                                                                                   \
    typedef struct name name;                                                                                          \
    struct name
#define SIZE_IS(name, bytes) _Static_assert(sizeof(name) == (bytes), #name " must have one layout on every device");
/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are type names. */
#define BUFFER_OF(type, name)                                                                                          \
    typedef struct name {                                                                                              \
        type *at;                                                                                                      \
    } name;
/* NOLINTEND(bugprone-macro-parentheses) */
/* Of structs that kernels only read. Their size is a multiple of 8. */
#define TABLE_OF BUFFER_OF

typedef int32_t __attribute__((may_alias)) word_type;

KERNEL float float_of_bits(int bits)
{
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

/* For plain values, since the two languages spell casts differently. */
KERNEL float float_of_int(int value) { return (float)value; }
KERNEL int int_of_float(float value) { return (int)__builtin_lrintf(value); }
KERNEL int64_t widen(int value) { return value; }
KERNEL int narrow(int64_t value) { return (int)value; }
KERNEL float float_of_wide(int64_t value) { return (float)value; }
#define lesser(a, b) ((a) < (b) ? (a) : (b))
#define greater(a, b) ((a) > (b) ? (a) : (b))

#endif

/* For lanes and plain values alike. */
#define bit_field(word, first, count) (((word) >> (first)) & ((1 << (count)) - 1))

/* Memory whose layout a header describes by word offsets. Floats are stored as their bits. */
BUFFER_OF(word_type, words)

/* A dispatch runs a number of items, each of this many lanes: the children of a node, or a block of pixels. */
#define PACKET 16

#endif
