/* Converting stored PLY values to the types that a mesh holds. */
#ifndef SCREE_IMPORT_PLY_COLUMN_H
#define SCREE_IMPORT_PLY_COLUMN_H

#include "base/byte_order.h"
#include "import/ply_header.h"

/* Values at even distances. */
typedef struct ply_column {
    const char *at;
    size_t stride, count;
    ply_type type;
    bool big_endian;
} ply_column;

__attribute__((always_inline)) static inline double ply_load(const char *at, ply_type type, bool big_endian)
{
    union {
        uint32_t bits32;
        uint64_t bits64;
        float single;
        double wide;
    } value;
    switch (type) {
    case PLY_INT8: return (int8_t)*at;
    case PLY_UINT8: return (uint8_t)*at;
    case PLY_INT16: return (int16_t)ordered_load16(at, big_endian);
    case PLY_UINT16: return ordered_load16(at, big_endian);
    case PLY_INT32: return (int32_t)ordered_load32(at, big_endian);
    case PLY_UINT32: return ordered_load32(at, big_endian);
    case PLY_INT64: return (double)(int64_t)ordered_load64(at, big_endian);
    case PLY_UINT64: return (double)ordered_load64(at, big_endian);
    case PLY_FLOAT32: value.bits32 = ordered_load32(at, big_endian); return value.single;
    default: value.bits64 = ordered_load64(at, big_endian); return value.wide;
    }
}

static inline const char *ply_column_at(ply_column values, size_t i) { return values.at + i * values.stride; }

static inline double ply_column_value(ply_column values, size_t i)
{
    return ply_load(ply_column_at(values, i), values.type, values.big_endian);
}

static inline bool ply_is_index(double value, uint32_t limit)
{
    return value >= 0 && value < limit && value == (uint32_t)value;
}

/* Each writes to every `step`th entry of `into`. */
void ply_copy_floats(ply_column values, float *into, size_t step);
void ply_copy_doubles(ply_column values, double *into, size_t step);
/* These two stop at a value that is not a whole number in range, and return how many came before it. */
size_t ply_copy_bytes(ply_column values, uint8_t *into, size_t step);
size_t ply_copy_indices(ply_column values, uint32_t limit, uint32_t *into, size_t step);

#endif
