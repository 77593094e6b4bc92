#include "base/column_stream.h"

#include "base/maths.h"
#include "base/memory.h"

/* Stays in the second-level cache, and makes the cost of a system call small beside that of its bytes. */
enum { BUFFER_BYTES = 128 << 10, PADDING_ITEMS = 1024 };

typedef struct conversion {
    column_writer converted;
    column_converter *convert;
    void *argument;
} conversion;

static scree_status flush(column_writer *writer, scree_error *error)
{
    if (writer->held) TRY(column_append(&writer->items, writer->buffer, writer->held, error));
    writer->held = 0;
    return SCREE_OK;
}

scree_status writer_make_room(column_writer *writer, size_t count, scree_error *error)
{
    TRY(flush(writer, error));
    size_t size = writer->items.item_bytes, wanted = MAX(count, DIVIDE_UP(BUFFER_BYTES, size));
    if (writer->buffer && wanted <= writer->capacity) return SCREE_OK;
    if (!memory_grow(writer->items.context, &writer->buffer, &writer->capacity, 0, wanted, size))
        return fail_memory(error);
    return SCREE_OK;
}

scree_status writer_add(column_writer *writer, const void *added, size_t count, scree_error *error)
{
    if (!count) return SCREE_OK;
    size_t bytes = count * writer->items.item_bytes;
    if (bytes >= BUFFER_BYTES / 2) {
        TRY(flush(writer, error));
        return column_append(&writer->items, added, count, error);
    }
    char *room;
    TRY(writer_extend(writer, count, &room, error));
    memcpy(room, added, bytes);
    return SCREE_OK;
}

scree_status writer_pad(column_writer *writer, uint64_t total, const void *item, scree_error *error)
{
    size_t size = writer->items.item_bytes;
    while (writer_count(writer) < total) {
        size_t count = MIN(total - writer_count(writer), PADDING_ITEMS);
        char *room;
        TRY(writer_extend(writer, count, &room, error));
        for (size_t i = 0; i < count; i++)
            memcpy(room + i * size, item, size);
    }
    return SCREE_OK;
}

scree_status writer_finish(column_writer *writer, column *out, scree_error *error)
{
    TRY(flush(writer, error));
    column_release(out);
    if (writer->items.count) {
        *out = writer->items;
        writer->items = column_make(out->context, out->item_bytes);
    }
    writer_release(writer);
    return SCREE_OK;
}

void writer_release(column_writer *writer)
{
    memory_release(writer->items.context, writer->buffer);
    column_release(&writer->items);
    *writer = (column_writer){0};
}

scree_status column_scan(const column *items, column_visitor *visit, void *argument, scree_error *error)
{
    if (!items->count) return SCREE_OK;
    size_t step = DIVIDE_UP(BUFFER_BYTES, items->item_bytes);
    void *room = memory_take(items->context, items->memory ? 0 : step, items->item_bytes);
    scree_status status = room ? SCREE_OK : fail_memory(error);
    for (uint64_t first = 0; first < items->count && status == SCREE_OK; first += step) {
        size_t count = MIN(step, items->count - first);
        const void *seen;
        status = column_view(items, first, count, room, &seen, error);
        if (status == SCREE_OK) status = visit(argument, seen, count, error);
    }
    memory_release(items->context, room);
    return status;
}

static scree_status convert_items(void *argument, const void *items, size_t count, scree_error *error)
{
    conversion *work = argument;
    void *room;
    TRY(writer_extend(&work->converted, count, &room, error));
    work->convert(work->argument, items, room, count);
    return SCREE_OK;
}

scree_status column_convert(column *items, size_t item_bytes, column_converter *convert, void *argument,
                            scree_error *error)
{
    conversion work = {writer_make(items->context, item_bytes), convert, argument};
    scree_status status = column_scan(items, convert_items, &work, error);
    if (status == SCREE_OK) status = writer_finish(&work.converted, items, error);
    writer_release(&work.converted);
    return status;
}
