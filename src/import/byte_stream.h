/* A window that slides over a file, which may be gzipped. */
#ifndef SCREE_IMPORT_BYTE_STREAM_H
#define SCREE_IMPORT_BYTE_STREAM_H

#include "scree/context.h"

typedef struct byte_stream {
    const scree_context *context;
    const char *path;
    const char *stage;   /* For progress, or NULL to report none. */
    const char *at;      /* The next byte. Until the next fill, `available` bytes can be read here. */
    size_t available;    /* A zero byte follows them. */
    uint64_t offset;     /* Of `at`, in the content after decompression. */
    uint64_t most_bytes; /* The content's size, or for a gzipped file the most that it could be. */
    bool ended;          /* Nothing follows the window. */

    struct gzFile_s *file;
    uint64_t file_bytes;
    char *buffer;
    size_t capacity;
} byte_stream;

/* Close the stream whether or not this fails. */
scree_status byte_stream_open(byte_stream *stream, const scree_context *context, const char *path, const char *stage,
                              scree_error *error);
void byte_stream_close(byte_stream *stream);

/* Widens the window to `wanted` bytes or to the end of the content. Reports progress, and can be cancelled. */
scree_status byte_stream_fill(byte_stream *stream, size_t wanted, scree_error *error);

static inline void byte_stream_skip(byte_stream *stream, size_t bytes)
{
    stream->at += bytes;
    stream->available -= bytes;
    stream->offset += bytes;
}

/* At the start: skips a UTF-8 byte order mark, and refuses UTF-16. */
scree_status byte_stream_skip_mark(byte_stream *stream, scree_error *error);

/* Skips to the end, where gzip keeps its checksum. */
scree_status byte_stream_finish(byte_stream *stream, scree_error *error);

#endif
