/* The data of a PLY file, as runs of rows that have the same layout because their lists have the same lengths.
 *
 * Text is first parsed to doubles, so one decoder serves every format: it copies a run column by column. */
#ifndef SCREE_IMPORT_PLY_BODY_H
#define SCREE_IMPORT_PLY_BODY_H

#include "import/number_stream.h"
#include "import/ply_column.h"

typedef struct ply_body {
    ply_format format;
    byte_stream *bytes;
    number_stream numbers; /* For text. */

    /* The current run. The element's properties say where their values lie in a row. */
    ply_element *element;
    uint64_t first_row;
    size_t rows, row_bytes;
    const char *at;
    bool continues_row; /* The run is a later part of one long list. */
} ply_body;

/* `bytes` stands just after the header. */
ply_body ply_body_make(const ply_header *header, byte_stream *bytes, number_rounding rounding);
void ply_body_release(ply_body *body);

/* Calls `decode` for each run of `element`, which must be the next in the file. */
typedef scree_status ply_run_decoder(const ply_body *body, void *argument, scree_error *error);
scree_status ply_body_read(ply_body *body, ply_element *element, ply_run_decoder *decode, void *argument,
                           scree_error *error);

/* The same when only `list` is wanted, or with NULL nothing. Rows may then be of any size: the list of a long one
 * comes in several runs. */
scree_status ply_body_read_list(ply_body *body, ply_element *element, const ply_property *list, ply_run_decoder *decode,
                                void *argument, scree_error *error);

/* After the last element. Data that the header does not account for is logged. */
scree_status ply_body_finish(ply_body *body, scree_error *error);

/* One value from each row of the run: a scalar property's, or that `item` of a list. */
ply_column ply_body_column(const ply_body *body, const ply_property *property, size_t item);
/* The items of a list in one row of the run. */
ply_column ply_body_list(const ply_body *body, const ply_property *property, size_t row);

/* Reports bad data in the run, naming the place of the value at `at`. */
__attribute__((format(printf, 4, 5))) void ply_body_describe(const ply_body *body, const char *at, scree_error *error,
                                                             const char *format, ...);
scree_status ply_body_fail_long_row(const ply_body *body, scree_error *error);
#define ply_fail(body, at, error, ...) (ply_body_describe(body, at, error, __VA_ARGS__), SCREE_ERROR_FORMAT)

#endif
