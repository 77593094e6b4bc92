/* Unaligned loads of either byte order. */
#ifndef SCREE_BASE_BYTE_ORDER_H
#define SCREE_BASE_BYTE_ORDER_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "files are read and written as a little-endian host");

#define DEFINE_ORDERED_LOAD(bits)                                                                                      \
    static inline uint##bits##_t ordered_load##bits(const void *at, bool big_endian)                                   \
    {                                                                                                                  \
        uint##bits##_t value;                                                                                          \
        memcpy(&value, at, sizeof value);                                                                              \
        return big_endian ? __builtin_bswap##bits(value) : value;                                                      \
    }
DEFINE_ORDERED_LOAD(16)
DEFINE_ORDERED_LOAD(32)
DEFINE_ORDERED_LOAD(64)
#undef DEFINE_ORDERED_LOAD

#endif
