/* The format is that of numpy.lib.format: a signature, a version, the length of a header that is a Python dictionary,
 * and the values. */
#include "image/npy.h"

#include "base/byte_order.h"
#include "base/error.h"
#include "base/memory.h"
#include "image/encoders.h"

#include <inttypes.h>
#include <stdlib.h>

#define SIGNATURE "\x93NUMPY"
#define SPACES " \t\r\n"
#define DIGITS "0123456789"

enum { SIGNATURE_BYTES = 6, LENGTH_OFFSET = 8, NEWEST_VERSION = 3, MOST_AXES = 4 };
enum { MOST_HEADER_BYTES = 10000 /* NumPy's own limit. */, WRITTEN_HEADER_END = 128 };

typedef struct npy_layout {
    npy_array array;
    bool big_endian, fortran_order;
    uint64_t values_offset;
} npy_layout;

scree_status encode_npy(FILE *stream, const void *argument, scree_error *error)
{
    (void)error;
    static const char *const dtypes[] = {
        [SCREE_SAMPLE_UINT8] = "|u1", [SCREE_SAMPLE_UINT32] = "<u4", [SCREE_SAMPLE_FLOAT] = "<f4"};
    const scree_image *image = ((const image_job *)argument)->image;
    const uint8_t version_and_length[] = {1, 0, WRITTEN_HEADER_END - LENGTH_OFFSET - 2, 0};
    fputs(SIGNATURE, stream);
    fwrite(version_and_length, 1, sizeof version_and_length, stream);
    fprintf(stream, "{'descr': '%s', 'fortran_order': False, 'shape': (%u, %u", dtypes[image->type], image->height,
            image->width);
    if (image->channels > 1) fprintf(stream, ", %u", image->channels);
    fprintf(stream, "%-*s\n", WRITTEN_HEADER_END - 1 - (int)ftell(stream), "), }");
    fwrite(image->pixels, image_row_bytes(image), image->height, stream);
    return SCREE_OK;
}

static const char *skip_spaces(const char *text) { return text + strspn(text, SPACES); }

/* Empty when the key is missing. */
static const char *value_of(const char *dictionary, const char *key)
{
    const char *found = strstr(dictionary, key), *colon = found ? strchr(found, ':') : NULL;
    return colon ? skip_spaces(colon + 1) : "";
}

static scree_status fail_header(const char *path, const char *key, scree_error *error)
{
    return fail(error, SCREE_ERROR_FORMAT, "%s: the .npy header has no valid '%s'", path, key);
}

/* "i8" is int64 to those who wrote the file. */
static void name_dtype(char *name, size_t capacity, const char *code)
{
    static const char kinds[] = "iufcbOUS";
    static const char *const names[] = {"int", "uint", "float", "complex", "bool", "object", "str", "bytes"};
    const char *kind = code[0] ? strchr(kinds, code[0]) : NULL;
    if (kind && kind < strchr(kinds, 'b'))
        snprintf(name, capacity, "%s%lu", names[kind - kinds], 8 * strtoul(code + 1, NULL, 10));
    else
        snprintf(name, capacity, "%s", kind ? names[kind - kinds] : "not a number");
}

static scree_status parse_dtype(const char *value, const char *path, npy_layout *layout, scree_error *error)
{
    if (*value == '[')
        return fail(error, SCREE_ERROR_UNSUPPORTED,
                    "%s: the dtype is structured; save a plain float32 or float64 array", path);
    const char *end = *value == '\'' || *value == '"' ? strchr(value + 1, *value) : NULL;
    if (!end) return fail_header(path, "descr", error);
    const char *dtype = value + 1, *code = dtype + strspn(dtype, "<>=|");
    layout->big_endian = *dtype == '>';
    layout->array.is_double = strncmp(code, "f8", 2) == 0;
    if (end == code + 2 && (layout->array.is_double || strncmp(code, "f4", 2) == 0)) return SCREE_OK;

    char name[32];
    name_dtype(name, sizeof name, code);
    return fail(error, SCREE_ERROR_UNSUPPORTED,
                "%s: the dtype is '%.*s' (%s), not float32 or float64; save array.astype(numpy.float64) instead", path,
                (int)(end - dtype), dtype, name);
}

static scree_status parse_shape(const char *value, const char *path, npy_array *array, scree_error *error)
{
    if (*value != '(') return fail_header(path, "shape", error);
    for (const char *at = skip_spaces(value + 1); *at != ')';) {
        size_t digits = strspn(at, DIGITS);
        if (!digits) return fail_header(path, "shape", error);
        if (array->rank == MOST_AXES)
            return fail(error, SCREE_ERROR_LIMIT, "%s: the array has more than %d axes", path, MOST_AXES);
        array->shape[array->rank++] = strtoull(at, NULL, 10);
        /* Python 2 wrote an L after long integers. */
        at = skip_spaces(at + digits + (at[digits] == 'L'));
        if (*at != ',' && *at != ')') return fail_header(path, "shape", error);
        at = skip_spaces(at + (*at == ','));
    }
    return SCREE_OK;
}

static scree_status parse_header(const char *header, const char *path, npy_layout *layout, scree_error *error)
{
    TRY(parse_dtype(value_of(header, "descr"), path, layout, error));
    const char *order = value_of(header, "fortran_order");
    layout->fortran_order = strncmp(order, "True", 4) == 0;
    if (!layout->fortran_order && strncmp(order, "False", 5) != 0) return fail_header(path, "fortran_order", error);
    return parse_shape(value_of(header, "shape"), path, &layout->array, error);
}

static scree_status read_layout(const input_file *file, npy_layout *layout, scree_error *error)
{
    uint8_t start[LENGTH_OFFSET + sizeof(uint32_t)] = {0};
    TRY(input_read(file, 0, start, file->size < sizeof start ? file->size : sizeof start, error));
    if (memcmp(start, "PK", 2) == 0)
        return fail(error, SCREE_ERROR_UNSUPPORTED, "%s: is an .npz archive; save one array with numpy.save",
                    file->path);
    if (memcmp(start, SIGNATURE, SIGNATURE_BYTES) != 0)
        return fail(error, SCREE_ERROR_FORMAT, "%s: is not a .npy file; write it with numpy.save", file->path);
    unsigned version = start[SIGNATURE_BYTES];
    if (version < 1 || version > NEWEST_VERSION)
        return fail(error, SCREE_ERROR_UNSUPPORTED, "%s: .npy version %u: versions 1 to %d can be read", file->path,
                    version, NEWEST_VERSION);

    size_t offset = LENGTH_OFFSET + (version == 1 ? sizeof(uint16_t) : sizeof(uint32_t));
    size_t length = ordered_load32(start + LENGTH_OFFSET, false) & (version == 1 ? UINT16_MAX : UINT32_MAX);
    if (length > MOST_HEADER_BYTES)
        return fail(error, SCREE_ERROR_LIMIT, "%s: the .npy header takes %zu bytes: the limit is %d", file->path,
                    length, MOST_HEADER_BYTES);
    char header[MOST_HEADER_BYTES + 1];
    TRY(input_read(file, offset, header, length, error));
    header[length] = '\0';
    layout->values_offset = offset + length;
    return parse_header(header, file->path, layout, error);
}

static size_t value_bytes(const npy_array *array) { return array->is_double ? sizeof(double) : sizeof(float); }

static scree_status count_values(const input_file *file, const npy_layout *layout, size_t *count, scree_error *error)
{
    size_t size = value_bytes(&layout->array), bytes = size;
    for (uint32_t axis = 0; axis < layout->array.rank; axis++)
        if (__builtin_mul_overflow(bytes, layout->array.shape[axis], &bytes)) bytes = SIZE_MAX;
    uint64_t remaining = file->size - layout->values_offset;
    if (bytes > remaining)
        return fail(error, SCREE_ERROR_FORMAT,
                    "%s: the array's shape needs %zu bytes but %" PRIu64 " remain; is the file cut short?", file->path,
                    bytes, remaining);
    *count = bytes / size;
    return SCREE_OK;
}

static void swap_byte_order(const npy_array *array, size_t count)
{
    uint32_t *words = array->values;
    uint64_t *long_words = array->values;
    for (size_t i = 0; i < count; i++)
        if (array->is_double)
            long_words[i] = __builtin_bswap64(long_words[i]);
        else
            words[i] = __builtin_bswap32(words[i]);
}

static scree_status reorder_from_fortran(const scree_context *context, npy_array *array, size_t count,
                                         scree_error *error)
{
    size_t size = value_bytes(array);
    char *reordered = memory_take(context, count, size);
    if (!reordered) return fail_memory(error);
    for (size_t from = 0; from < count; from++) {
        size_t to = 0, rest = from;
        for (uint32_t axis = 0; axis < array->rank; axis++) {
            to = to * array->shape[axis] + rest % array->shape[axis];
            rest /= array->shape[axis];
        }
        memcpy(reordered + to * size, (const char *)array->values + from * size, size);
    }
    memory_release(context, array->values);
    array->values = reordered;
    return SCREE_OK;
}

static scree_status read_array(const scree_context *context, const input_file *file, npy_layout *layout,
                               scree_error *error)
{
    size_t count;
    TRY(read_layout(file, layout, error));
    TRY(count_values(file, layout, &count, error));
    npy_array *array = &layout->array;
    array->values = memory_take(context, count, value_bytes(array));
    if (!array->values) return fail_memory(error);
    TRY(input_read(file, layout->values_offset, array->values, count * value_bytes(array), error));
    if (layout->big_endian) swap_byte_order(array, count);
    return layout->fortran_order ? reorder_from_fortran(context, array, count, error) : SCREE_OK;
}

scree_status npy_read_floats(const scree_context *context, const char *path, npy_array *out, scree_error *error)
{
    *out = (npy_array){0};
    input_file file;
    TRY(input_open(&file, path, error));
    npy_layout layout = {0};
    scree_status status = read_array(context, &file, &layout, error);
    input_close(&file);
    if (status == SCREE_OK)
        *out = layout.array;
    else
        memory_release(context, layout.array.values);
    return status;
}
