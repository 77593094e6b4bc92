#include "import/number_stream.h"

#include "base/context.h"
#include "base/error.h"
#include "base/jobs.h"
#include "base/maths.h"
#include "import/text.h"

#include <inttypes.h>
#include <string.h>

/* The parsed form of a block takes up to six times its text. */
enum { LEAST_PIECE_BYTES = 4 << 10, MOST_PIECE_BYTES = 64 << 10, BLOCKS_IN_MEMORY = 64 };

number_stream number_stream_make(byte_stream *bytes, uint64_t line, number_rounding rounding)
{
    size_t fitting = bytes->context->memory_bytes / BLOCKS_IN_MEMORY / PIECES_PER_BLOCK;
    return (number_stream){.bytes = bytes,
                           .last_line = line,
                           .rounding = rounding,
                           .piece_bytes = CLAMP(fitting, LEAST_PIECE_BYTES, MOST_PIECE_BYTES)};
}

void number_stream_release(number_stream *stream)
{
    const scree_context *context = stream->bytes->context;
    list_release(context, &stream->window_values);
    list_release(context, &stream->window_lines);
    list_release(context, &stream->parsed_values);
    list_release(context, &stream->parsed_lines);
}

/* DOS ended text files with Ctrl-Z. */
static bool ends_word(char c) { return text_is_space(c) || c == '\x1a'; }

static void parse_piece(void *argument, size_t index, size_t end, uint32_t worker)
{
    (void)end, (void)worker;
    number_stream *stream = argument;
    text_piece piece = stream->pieces[index];
    for (const char *at = piece.begin; at < piece.end;) {
        if (ends_word(*at)) {
            piece.line_ends += *at == '\n' || (*at == '\r' && at[1] != '\n');
            at++;
            continue;
        }
        const char *after = number_parse(at, stream->rounding, &piece.values[piece.count]);
        if (!after || (after != piece.end && !ends_word(*after))) {
            piece.bad_word = at;
            break;
        }
        piece.lines[piece.count++] = piece.line_ends;
        at = after;
    }
    stream->pieces[index] = piece;
}

/* Pieces end at a space, so that no word is split. */
static size_t cut_pieces(number_stream *stream)
{
    const char *text = stream->bytes->at;
    size_t available = stream->bytes->available, cut = 0;
    for (stream->piece_count = 0; stream->piece_count < PIECES_PER_BLOCK && cut < available; stream->piece_count++) {
        size_t begin = cut;
        cut = MIN(begin + stream->piece_bytes, available);
        if (cut < available) {
            size_t space = cut;
            while (space > begin && !ends_word(text[space]))
                space--;
            /* A word as long as a piece is no number, and is refused wherever it is cut. */
            if (space > begin) cut = space;
        }
        stream->pieces[stream->piece_count] = (text_piece){.begin = text + begin, .end = text + cut};
    }
    return cut;
}

static scree_status parse_block(number_stream *stream, scree_error *error)
{
    const scree_context *context = stream->bytes->context;
    TRY(byte_stream_fill(stream->bytes, PIECES_PER_BLOCK * stream->piece_bytes + 1, error));
    size_t bytes = cut_pieces(stream);
    byte_stream_skip(stream->bytes, bytes);

    /* A number and its space take two bytes or more. */
    size_t piece_room = MIN(bytes, stream->piece_bytes) / 2 + 1, room = piece_room * stream->piece_count;
    if (!list_reserve(context, &stream->parsed_values, room) || !list_reserve(context, &stream->parsed_lines, room))
        return fail_memory(error);
    for (size_t i = 0; i < stream->piece_count; i++) {
        stream->pieces[i].values = stream->parsed_values.at + i * piece_room;
        stream->pieces[i].lines = stream->parsed_lines.at + i * piece_room;
    }
    jobs_for(context, stream->piece_count, 1, parse_piece, stream);
    stream->next_piece = 0;
    return SCREE_OK;
}

static scree_status append_piece(number_stream *stream, const text_piece *piece, scree_error *error)
{
    size_t kept = stream->available, total = kept + piece->count;
    if (kept && stream->at != stream->window_values.at) {
        memmove(stream->window_values.at, stream->at, kept * sizeof *stream->at);
        memmove(stream->window_lines.at, stream->lines, kept * sizeof *stream->lines);
    }
    stream->window_values.count = stream->window_lines.count = kept;
    const scree_context *context = stream->bytes->context;
    if (!list_reserve(context, &stream->window_values, total) || !list_reserve(context, &stream->window_lines, total))
        return fail_memory(error);

    uint64_t first_line = stream->last_line;
    for (size_t i = 0; i < piece->count; i++) {
        stream->window_values.at[kept + i] = piece->values[i];
        stream->window_lines.at[kept + i] = first_line + piece->lines[i];
    }
    stream->at = stream->window_values.at;
    stream->lines = stream->window_lines.at;
    stream->available = total;
    stream->last_line += piece->line_ends;
    stream->bad_word = piece->bad_word;
    return SCREE_OK;
}

scree_status number_stream_fill(number_stream *stream, size_t wanted, scree_error *error)
{
    while (stream->available < wanted && !stream->bad_word) {
        if (stream->next_piece == stream->piece_count) TRY(parse_block(stream, error));
        if (stream->piece_count == 0) break;
        TRY(append_piece(stream, &stream->pieces[stream->next_piece++], error));
    }
    return SCREE_OK;
}

scree_status number_stream_fail(const number_stream *stream, scree_error *error)
{
    const char *word = stream->bad_word, *path = stream->bytes->path;
    int length = 0;
    while (length < MOST_QUOTED && word[length] > ' ' && word[length] <= '~')
        length++;
    if (length < MOST_QUOTED && !ends_word(word[length]) && word + length != stream->bytes->at)
        return fail(error, SCREE_ERROR_FORMAT, "%s: line %" PRIu64 ": byte 0x%02x is neither a digit nor a plain space",
                    path, stream->last_line, (unsigned char)word[length]);
    return fail(error, SCREE_ERROR_FORMAT, "%s: line %" PRIu64 ": \"%.*s\" is not a number%s", path, stream->last_line,
                length, word, number_advice(word, (size_t)length));
}
