/* Each conversion is written once and inlined for the common stored types, so that their loops hold no switch. */
#include "import/ply_column.h"

#define ALWAYS_INLINE __attribute__((always_inline)) static inline

typedef enum conversion { TO_FLOAT, TO_DOUBLE, TO_BYTE, TO_INDEX } conversion;

typedef struct target {
    conversion kind;
    void *into;
    size_t step;
    uint32_t limit;
} target;

ALWAYS_INLINE bool load_whole(const char *at, ply_type type, bool big_endian, uint32_t limit, uint32_t *whole)
{
    if (type == PLY_UINT8 || type == PLY_INT32 || type == PLY_UINT32) {
        /* A negative value wraps to beyond every limit. */
        *whole = type == PLY_UINT8 ? (uint8_t)*at : ordered_load32(at, big_endian);
        return *whole < limit;
    }
    double value = ply_load(at, type, big_endian);
    if (!ply_is_index(value, limit)) return false;
    *whole = (uint32_t)value;
    return true;
}

ALWAYS_INLINE size_t copy_as(ply_column values, ply_type type, bool big_endian, target to)
{
    for (size_t i = 0; i < values.count; i++) {
        const char *at = ply_column_at(values, i);
        uint32_t whole = 0;
        if (to.kind >= TO_BYTE && !load_whole(at, type, big_endian, to.limit, &whole)) return i;
        switch (to.kind) {
        case TO_FLOAT: ((float *)to.into)[i * to.step] = (float)ply_load(at, type, big_endian); break;
        case TO_DOUBLE: ((double *)to.into)[i * to.step] = ply_load(at, type, big_endian); break;
        case TO_BYTE: ((uint8_t *)to.into)[i * to.step] = (uint8_t)whole; break;
        case TO_INDEX: ((uint32_t *)to.into)[i * to.step] = whole; break;
        }
    }
    return values.count;
}

ALWAYS_INLINE size_t copy_either_order(ply_column values, ply_type type, target to)
{
    return values.big_endian ? copy_as(values, type, true, to) : copy_as(values, type, false, to);
}

/* Text is stored as doubles, so those are common for every conversion. */
ALWAYS_INLINE size_t copy(ply_column values, ply_type common, target to)
{
    if (values.type == common) return copy_either_order(values, common, to);
    if (values.type == PLY_FLOAT64) return copy_either_order(values, PLY_FLOAT64, to);
    return copy_as(values, values.type, values.big_endian, to);
}

void ply_copy_floats(ply_column values, float *into, size_t step)
{
    copy(values, PLY_FLOAT32, (target){TO_FLOAT, into, step, 0});
}

void ply_copy_doubles(ply_column values, double *into, size_t step)
{
    copy(values, PLY_FLOAT64, (target){TO_DOUBLE, into, step, 0});
}

size_t ply_copy_bytes(ply_column values, uint8_t *into, size_t step)
{
    return copy(values, PLY_UINT8, (target){TO_BYTE, into, step, UINT8_MAX + 1});
}

size_t ply_copy_indices(ply_column values, uint32_t limit, uint32_t *into, size_t step)
{
    if (values.type == PLY_INT32) values.type = PLY_UINT32;
    return copy(values, PLY_UINT32, (target){TO_INDEX, into, step, limit});
}
