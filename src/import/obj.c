/* The text is read a block at a time, and each block is cut into pieces that end where a statement does. */
#include "import/obj.h"

#include "base/context.h"
#include "base/jobs.h"
#include "base/maths.h"
#include "import/obj_mesh.h"

#include <inttypes.h>

enum { PIECES_PER_BLOCK = 32, LEAST_BLOCK_BYTES = 64 << 10, MOST_BLOCK_BYTES = 4 << 20, BLOCKS_IN_MEMORY = 128 };
enum { TEXT_BYTES_PER_CORNER = 16 };

typedef struct obj_reader {
    byte_stream *bytes;
    obj_mesh mesh;
    size_t block_bytes, piece_count;
    uint64_t line_count;
    obj_piece pieces[PIECES_PER_BLOCK];
} obj_reader;

bool obj_recognize(const char *text)
{
    bool only_comments = true, any_comment = false;
    for (const char *at = text;; at = text_next_line(at)) {
        text_span word = text_word(at);
        obj_keyword keyword = obj_keyword_of(word);
        if (keyword <= OBJ_LIBRARY) return true;
        only_comments &= keyword == OBJ_COMMENT;
        any_comment |= word.begin[0] == '#';
        at = text_line_end(word.end);
        if (!*at) return only_comments && any_comment;
    }
}

/* Whether a statement ends just before text[at], which must be there to read. */
static bool is_boundary(const char *text, size_t at)
{
    if (!text_is_line_end(text[at - 1]) || (text[at - 1] == '\r' && text[at] == '\n')) return false;
    bool two_bytes = at >= 2 && text[at - 2] == '\r' && text[at - 1] == '\n';
    return !obj_line_continues(text, text + at - 1 - two_bytes);
}

/* Finds how much of the stream to parse next, which is more than a block only when one statement is. */
static scree_status measure_block(obj_reader *reader, size_t *length, scree_error *error)
{
    byte_stream *bytes = reader->bytes;
    size_t longest = TEXT_BYTES_PER_CORNER * draft_most_corners(bytes->context);
    for (size_t wanted = reader->block_bytes;; wanted *= 2) {
        TRY(byte_stream_fill(bytes, wanted + 1, error));
        *length = MIN(wanted, bytes->available);
        if (*length == bytes->available) return SCREE_OK;
        while (*length && !is_boundary(bytes->at, *length))
            --*length;
        if (*length) return SCREE_OK;
        if (wanted >= longest)
            return fail(error, SCREE_ERROR_LIMIT, "%s: line %" PRIu64 ": %s", bytes->path, reader->line_count + 1,
                        DRAFT_TOO_LONG);
    }
}

static void cut_pieces(obj_reader *reader, size_t length)
{
    const char *text = reader->bytes->at;
    size_t piece_bytes = DIVIDE_UP(MAX(length, reader->block_bytes), PIECES_PER_BLOCK);
    reader->piece_count = 0;
    for (size_t begin = 0, end; begin < length; begin = end) {
        end = MIN(begin + piece_bytes, length);
        while (end < length && !is_boundary(text, end))
            end++;
        reader->pieces[reader->piece_count++].text = (text_span){text + begin, text + end};
    }
}

static void count_piece(void *argument, size_t index, size_t end, uint32_t worker)
{
    (void)end, (void)worker;
    obj_piece_count((obj_piece *)argument + index);
}

static scree_status parse_piece(void *argument, size_t index, uint32_t worker, scree_error *error)
{
    (void)worker;
    return obj_piece_parse((obj_piece *)argument + index, error);
}

/* Tells each counted piece what precedes it, and where to write its values for one part. */
static scree_status place_values(obj_reader *reader, int part, scree_error *error)
{
    column_writer *values = &reader->mesh.values[part];
    uint64_t before = writer_count(values), added = 0;
    for (size_t i = 0; i < reader->piece_count; i++)
        added += reader->pieces[i].counts[part];
    if (before + added > SCREE_MAX_VERTICES)
        return fail(error, SCREE_ERROR_LIMIT, "%s: %s %u is past the limit", reader->bytes->path, obj_part_name(part),
                    SCREE_MAX_VERTICES + 1);
    char *room;
    TRY(writer_extend(values, added, &room, error));
    for (obj_piece *piece = reader->pieces; piece < reader->pieces + reader->piece_count; piece++) {
        uint64_t own = piece->counts[part];
        piece->counts[part] = before;
        piece->values[part] = room;
        before += own;
        room += own * values->items.item_bytes;
    }
    return SCREE_OK;
}

static scree_status read_block(obj_reader *reader, size_t length, scree_error *error)
{
    const scree_context *context = reader->bytes->context;
    cut_pieces(reader, length);
    jobs_for(context, reader->piece_count, 1, count_piece, reader->pieces);
    for (int part = 0; part < OBJ_PARTS; part++)
        TRY(place_values(reader, part, error));
    for (size_t i = 0; i < reader->piece_count; i++) {
        uint64_t own = reader->pieces[i].line;
        reader->pieces[i].line = reader->line_count;
        reader->line_count += own;
    }
    TRY(jobs_try(context, reader->piece_count, parse_piece, reader->pieces, NULL, error));
    for (obj_piece *piece = reader->pieces; piece < reader->pieces + reader->piece_count; piece++) {
        TRY(obj_mesh_add(&reader->mesh, piece, error));
        /* Otherwise every piece could come to keep the room of a long statement. */
        if (span_length(piece->text) > 2 * reader->block_bytes / PIECES_PER_BLOCK) obj_piece_release(piece);
    }
    return SCREE_OK;
}

static scree_status read_blocks(obj_reader *reader, scree_error *error)
{
    for (;;) {
        size_t length;
        TRY(measure_block(reader, &length, error));
        if (!length) return SCREE_OK;
        TRY(read_block(reader, length, error));
        byte_stream_skip(reader->bytes, length);
    }
}

scree_status obj_read(byte_stream *bytes, mesh_draft *draft, scree_error *error)
{
    const scree_context *context = bytes->context;
    obj_reader reader = {
        .bytes = bytes,
        .mesh = obj_mesh_make(draft),
        .block_bytes = CLAMP(context->memory_bytes / BLOCKS_IN_MEMORY, LEAST_BLOCK_BYTES, MOST_BLOCK_BYTES),
    };
    for (size_t i = 0; i < PIECES_PER_BLOCK; i++)
        reader.pieces[i] = (obj_piece){.context = context, .path = bytes->path};
    scree_status status = read_blocks(&reader, error);
    for (size_t i = 0; i < PIECES_PER_BLOCK; i++)
        obj_piece_release(&reader.pieces[i]);
    if (status == SCREE_OK) status = obj_mesh_finish(&reader.mesh, error);
    obj_mesh_release(&reader.mesh);
    return status;
}
