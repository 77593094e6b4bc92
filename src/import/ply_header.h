/* The header of a PLY file: its elements, and the properties that each of their rows has. */
#ifndef SCREE_IMPORT_PLY_HEADER_H
#define SCREE_IMPORT_PLY_HEADER_H

#include "base/memory.h"
#include "import/byte_stream.h"

enum { PLY_NAME_BYTES = 64 };

typedef enum ply_format { PLY_NO_FORMAT, PLY_ASCII, PLY_LITTLE_ENDIAN, PLY_BIG_ENDIAN } ply_format;

typedef enum ply_type {
    PLY_INT8,
    PLY_UINT8,
    PLY_INT16,
    PLY_UINT16,
    PLY_INT32,
    PLY_UINT32,
    PLY_INT64,
    PLY_UINT64,
    PLY_FLOAT32,
    PLY_FLOAT64,
} ply_type;

static inline size_t ply_type_bytes(ply_type type)
{
    return type < PLY_FLOAT32 ? 1u << type / 2 : type == PLY_FLOAT32 ? sizeof(float) : sizeof(double);
}

typedef struct ply_property {
    char name[PLY_NAME_BYTES];
    ply_type type, length_type;
    bool is_list;
    /* In the rows being read: where the first value lies, and how many there are. */
    size_t offset, length;
} ply_property;

typedef struct ply_element {
    char name[PLY_NAME_BYTES];
    uint64_t count;
    LIST(ply_property) properties;
} ply_element;

typedef struct ply_header {
    ply_format format;
    LIST(ply_element) elements;
    uint64_t line_count;
} ply_header;

/* Leaves `bytes` at the first byte of data, and refuses counts that the rest of the file cannot hold. `header` starts
 * zeroed; release it whether or not this fails. */
scree_status ply_header_read(ply_header *header, byte_stream *bytes, scree_error *error);
void ply_header_release(const scree_context *context, ply_header *header);

/* Each gives NULL for what is not there. `names` are alternatives parted by spaces, the preferred one first, and
 * `element` may be NULL. */
ply_element *ply_find_element(const ply_header *header, const char *name);
const ply_property *ply_find_scalar(const ply_element *element, const char *names);
const ply_property *ply_find_list(const ply_element *element, const char *names);

#endif
