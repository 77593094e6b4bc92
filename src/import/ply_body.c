#include "import/ply_body.h"

#include "base/context.h"
#include "base/error.h"
#include "base/log.h"
#include "base/maths.h"
#include "import/draft.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

/* A run stays in the first-level cache while each of its columns is copied. */
enum { RUN_BYTES = 16 << 10 };
/* In a row of text, a corner with UVs is three doubles. */
enum { ROW_BYTES_PER_CORNER = 32 };

ply_body ply_body_make(const ply_header *header, byte_stream *bytes, number_rounding rounding)
{
    return (ply_body){.format = header->format,
                      .bytes = bytes,
                      .numbers = number_stream_make(bytes, header->line_count + 1, rounding)};
}

void ply_body_release(ply_body *body) { number_stream_release(&body->numbers); }

static bool is_text(const ply_body *body) { return body->format == PLY_ASCII; }
static ply_type stored_type(const ply_body *body, ply_type declared) { return is_text(body) ? PLY_FLOAT64 : declared; }
static size_t stored_bytes(const ply_body *body, ply_type declared)
{
    return ply_type_bytes(stored_type(body, declared));
}

static size_t available_bytes(const ply_body *body)
{
    return is_text(body) ? body->numbers.available * sizeof(double) : body->bytes->available;
}

static scree_status fill(ply_body *body, size_t bytes, scree_error *error)
{
    if (available_bytes(body) < bytes)
        TRY(is_text(body) ? number_stream_fill(&body->numbers, bytes / sizeof(double), error)
                          : byte_stream_fill(body->bytes, bytes, error));
    body->at = is_text(body) ? (const char *)body->numbers.at : body->bytes->at;
    return SCREE_OK;
}

static void skip(ply_body *body, size_t bytes)
{
    if (is_text(body))
        number_stream_skip(&body->numbers, bytes / sizeof(double));
    else
        byte_stream_skip(body->bytes, bytes);
}

void ply_body_describe(const ply_body *body, const char *at, scree_error *error, const char *format, ...)
{
    char cause[sizeof error->message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);

    size_t offset = (size_t)(at - body->at);
    uint64_t row = body->first_row + (body->rows ? offset / body->row_bytes : 0), place = body->bytes->offset + offset;
    if (is_text(body))
        place = offset < available_bytes(body) ? body->numbers.lines[offset / sizeof(double)] : body->numbers.last_line;
    error_describe(error, SCREE_ERROR_FORMAT, "%s: %s %" PRIu64 " at %s %" PRIu64 ": %s", body->bytes->path,
                   body->element->name, row, is_text(body) ? "line" : "byte", place, cause);
}

scree_status ply_body_fail_long_row(const ply_body *body, scree_error *error)
{
    ply_body_describe(body, body->at, error, DRAFT_TOO_LONG);
    if (error) error->status = SCREE_ERROR_LIMIT;
    return SCREE_ERROR_LIMIT;
}

static scree_status require(ply_body *body, size_t bytes, scree_error *error)
{
    TRY(fill(body, bytes, error));
    if (available_bytes(body) >= bytes) return SCREE_OK;
    if (body->numbers.bad_word) return number_stream_fail(&body->numbers, error);
    return ply_fail(body, body->at, error, "the file ends here, but the header declares %" PRIu64 "; is it cut short?",
                    body->element->count);
}

static double list_length(const ply_body *body, const ply_property *list, const char *row)
{
    ply_type type = stored_type(body, list->length_type);
    return ply_load(row + list->offset - ply_type_bytes(type), type, body->format == PLY_BIG_ENDIAN);
}

static scree_status measure_list(ply_body *body, ply_property *list, scree_error *error)
{
    list->offset += stored_bytes(body, list->length_type);
    TRY(require(body, list->offset, error));
    double length = list_length(body, list, body->at);
    if (!ply_is_index(length, UINT32_MAX) || length > (double)body->bytes->most_bytes)
        return ply_fail(body, body->at, error, "the list %s cannot have %.15g items", list->name, length);
    list->length = (size_t)length;
    return SCREE_OK;
}

/* Gives up once the row is known to be longer than `most_bytes`. */
static scree_status measure_first_row(ply_body *body, size_t most_bytes, scree_error *error)
{
    body->row_bytes = 0;
    for (size_t i = 0; i < body->element->properties.count; i++) {
        ply_property *property = &body->element->properties.at[i];
        property->offset = body->row_bytes;
        property->length = 1;
        if (property->is_list) TRY(measure_list(body, property, error));
        body->row_bytes = property->offset + property->length * stored_bytes(body, property->type);
        if (body->row_bytes > most_bytes) return SCREE_OK;
    }
    return require(body, body->row_bytes, error);
}

/* How many of the first `rows` have the first row's length for this list. */
static size_t rows_alike(const ply_body *body, const ply_property *list, size_t rows)
{
    size_t row = 1;
    if (stored_bytes(body, list->length_type) == 1) {
        const char *lengths = body->at + list->offset - 1;
        while (row < rows && lengths[row * body->row_bytes] == lengths[0])
            row++;
    } else {
        while (row < rows && list_length(body, list, body->at + row * body->row_bytes) == (double)list->length)
            row++;
    }
    return row;
}

/* A row may go on over several lines, but one that ends within a line means that values and header disagree. */
static scree_status check_line_ends(const ply_body *body, scree_error *error)
{
    const uint64_t *lines = body->numbers.lines;
    size_t values = body->row_bytes / sizeof(double);
    for (size_t row = 0, end = values; row < body->rows && end < body->numbers.available; row++, end += values) {
        if (lines[end] != lines[end - 1]) continue;
        size_t found = 1, first = end - values;
        while (first + found < body->numbers.available && lines[first + found] == lines[first])
            found++;
        return ply_fail(body, body->at + row * body->row_bytes, error,
                        "expected %zu values on the line but found %s%zu", values, found > values ? "at least " : "",
                        found);
    }
    return SCREE_OK;
}

static scree_status find_run(ply_body *body, scree_error *error)
{
    size_t row_bytes = body->row_bytes, peek = is_text(body) ? sizeof(double) : 0;
    TRY(fill(body, row_bytes + peek, error));
    size_t span = available_bytes(body) - peek < RUN_BYTES ? available_bytes(body) - peek : RUN_BYTES;
    size_t rows = row_bytes && span > row_bytes ? span / row_bytes : 1;
    if (rows > body->element->count - body->first_row) rows = body->element->count - body->first_row;
    for (size_t i = 0; i < body->element->properties.count; i++)
        if (body->element->properties.at[i].is_list) rows = rows_alike(body, &body->element->properties.at[i], rows);
    body->rows = rows;
    return is_text(body) ? check_line_ends(body, error) : SCREE_OK;
}

static scree_status read_run(ply_body *body, ply_run_decoder *decode, void *argument, scree_error *error)
{
    TRY(find_run(body, error));
    if (decode) TRY(decode(body, argument, error));
    skip(body, body->rows * body->row_bytes);
    body->first_row += body->rows;
    body->rows = 0;
    return SCREE_OK;
}

scree_status ply_body_read(ply_body *body, ply_element *element, ply_run_decoder *decode, void *argument,
                           scree_error *error)
{
    size_t most_bytes = ROW_BYTES_PER_CORNER * draft_most_corners(body->bytes->context);
    body->element = element;
    for (body->first_row = 0; element->properties.count && body->first_row < element->count;) {
        TRY(measure_first_row(body, most_bytes, error));
        if (body->row_bytes > most_bytes) return ply_body_fail_long_row(body, error);
        TRY(read_run(body, decode, argument, error));
    }
    return SCREE_OK;
}

/* Shows each part of the property to `decode`, which may be NULL, as if it were a row of its own. */
static scree_status read_in_parts(ply_body *body, ply_property *property, ply_run_decoder *decode, void *argument,
                                  scree_error *error)
{
    property->offset = 0;
    property->length = 1;
    if (property->is_list) TRY(measure_list(body, property, error));
    skip(body, property->offset);
    property->offset = 0;
    size_t size = stored_bytes(body, property->type);
    for (size_t left = property->length; left; left -= property->length) {
        property->length = MIN(left, RUN_BYTES / size);
        body->rows = 1;
        body->row_bytes = property->length * size;
        TRY(require(body, body->row_bytes, error));
        if (decode) TRY(decode(body, argument, error));
        skip(body, body->row_bytes);
        body->continues_row = true;
    }
    body->rows = 0;
    body->continues_row = false;
    return SCREE_OK;
}

scree_status ply_body_read_list(ply_body *body, ply_element *element, const ply_property *list, ply_run_decoder *decode,
                                void *argument, scree_error *error)
{
    body->element = element;
    for (body->first_row = 0; element->properties.count && body->first_row < element->count;) {
        TRY(measure_first_row(body, RUN_BYTES, error));
        if (body->row_bytes <= RUN_BYTES) {
            TRY(read_run(body, decode, argument, error));
            continue;
        }
        for (size_t i = 0; i < element->properties.count; i++) {
            ply_property *property = &element->properties.at[i];
            TRY(read_in_parts(body, property, property == list ? decode : NULL, argument, error));
        }
        body->first_row++;
    }
    return SCREE_OK;
}

scree_status ply_body_finish(ply_body *body, scree_error *error)
{
    /* Some writers end binary data with a line end. */
    TRY(fill(body, sizeof(double), error));
    if (available_bytes(body) > (is_text(body) ? 0 : strlen("\r\n")))
        context_log(body->bytes->context, "%s: ignoring data after the last element; are the header's counts too low?",
                    body->bytes->path);
    return byte_stream_finish(body->bytes, error);
}

ply_column ply_body_column(const ply_body *body, const ply_property *property, size_t item)
{
    ply_type type = stored_type(body, property->type);
    return (ply_column){body->at + property->offset + item * ply_type_bytes(type), body->row_bytes, body->rows, type,
                        body->format == PLY_BIG_ENDIAN};
}

ply_column ply_body_list(const ply_body *body, const ply_property *property, size_t row)
{
    ply_column list = ply_body_column(body, property, 0);
    list.at += row * body->row_bytes;
    list.stride = ply_type_bytes(list.type);
    list.count = property->length;
    return list;
}
