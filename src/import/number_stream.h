/* A window that slides over a text of numbers parted by white space. The text is parsed ahead on every thread. */
#ifndef SCREE_IMPORT_NUMBER_STREAM_H
#define SCREE_IMPORT_NUMBER_STREAM_H

#include "base/memory.h"
#include "import/byte_stream.h"
#include "import/number.h"

enum { PIECES_PER_BLOCK = 32 };

/* The text that one job parses. */
typedef struct text_piece {
    const char *begin, *end;
    const char *bad_word; /* Where parsing stopped early, or NULL. */
    double *values;
    uint32_t *lines; /* Counted from the start of the piece. */
    uint32_t count, line_ends;
} text_piece;

typedef struct number_stream {
    const double *at;      /* The next number. Until the next fill, `available` numbers can be read here. */
    const uint64_t *lines; /* The line of each. */
    size_t available;
    uint64_t last_line;   /* How far the text has been read. */
    const char *bad_word; /* What follows the window when that is not a number. It ends the stream. */

    byte_stream *bytes;
    number_rounding rounding;
    size_t piece_bytes;
    LIST(double) window_values, parsed_values;
    LIST(uint64_t) window_lines;
    LIST(uint32_t) parsed_lines;
    text_piece pieces[PIECES_PER_BLOCK];
    size_t piece_count, next_piece;
} number_stream;

/* Takes over `bytes`, which stands at the start of `line`. */
number_stream number_stream_make(byte_stream *bytes, uint64_t line, number_rounding rounding);
void number_stream_release(number_stream *stream);

/* Widens the window to `wanted` numbers or to the end of the stream. */
scree_status number_stream_fill(number_stream *stream, size_t wanted, scree_error *error);

static inline void number_stream_skip(number_stream *stream, size_t count)
{
    stream->at += count;
    stream->lines += count;
    stream->available -= count;
}

/* Says what is wrong with `bad_word`. */
scree_status number_stream_fail(const number_stream *stream, scree_error *error);

#endif
