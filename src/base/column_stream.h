/* Writing and reading a column from its start to its end, a buffer at a time. */
#ifndef SCREE_BASE_COLUMN_STREAM_H
#define SCREE_BASE_COLUMN_STREAM_H

#include "base/column.h"
#include "base/error.h"

#include <string.h>

typedef struct column_writer {
    column items;
    char *buffer;
    size_t held, capacity; /* Items in the buffer. */
} column_writer;

static inline column_writer writer_make(const scree_context *context, size_t item_bytes)
{
    return (column_writer){.items = column_make(context, item_bytes)};
}

static inline uint64_t writer_count(const column_writer *writer) { return writer->items.count + writer->held; }

/* Empties the buffer, and widens it to `count` items or more. */
scree_status writer_make_room(column_writer *writer, size_t count, scree_error *error);

/* Adds items that the caller fills in before its next call. `room` points to the pointer that is set to them. */
static inline scree_status writer_extend(column_writer *writer, size_t count, void *room, scree_error *error)
{
    if (!writer->buffer || count > writer->capacity - writer->held) TRY(writer_make_room(writer, count, error));
    char *first = writer->buffer + writer->held * writer->items.item_bytes;
    memcpy(room, &first, sizeof first);
    writer->held += count;
    return SCREE_OK;
}

scree_status writer_add(column_writer *writer, const void *added, size_t count, scree_error *error);
/* Adds copies of `item` until there are `total` items. */
scree_status writer_pad(column_writer *writer, uint64_t total, const void *item, scree_error *error);

/* Replaces *out with what was written, or with an absent column when that is nothing. */
scree_status writer_finish(column_writer *writer, column *out, scree_error *error);
/* Also after finishing, and for a zeroed writer. */
void writer_release(column_writer *writer);

/* Shows `visit` all the items in order, some at a time. */
typedef scree_status column_visitor(void *argument, const void *items, size_t count, scree_error *error);
scree_status column_scan(const column *items, column_visitor *visit, void *argument, scree_error *error);

/* Replaces each item with one of `item_bytes`. */
typedef void column_converter(void *argument, const void *from, void *into, size_t count);
scree_status column_convert(column *items, size_t item_bytes, column_converter *convert, void *argument,
                            scree_error *error);

#endif
