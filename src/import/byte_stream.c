#include "import/byte_stream.h"

#include "base/context.h"
#include "base/error.h"
#include "base/file.h"
#include "base/memory.h"

#include <string.h>
#include <zlib.h>

#define UTF8_MARK "\xef\xbb\xbf"

/* A read is small enough to stay in the cache until it is decoded, and large enough to bypass zlib's own buffer. */
enum { READ_BYTES = 256 << 10, ZLIB_BUFFER_BYTES = 32 << 10, DEFLATE_BEST_RATIO = 1032 };

scree_status byte_stream_open(byte_stream *stream, const scree_context *context, const char *path, const char *stage,
                              scree_error *error)
{
    *stream = (byte_stream){.context = context, .path = path, .stage = stage, .at = ""};
    input_file file;
    TRY(input_open(&file, path, error));
    stream->file_bytes = file.size;
    input_close(&file);

    stream->file = gzopen(path, "rbe");
    if (!stream->file) return fail(error, SCREE_ERROR_IO, "%s: cannot open", path);
    gzbuffer(stream->file, ZLIB_BUFFER_BYTES);
    stream->most_bytes = stream->file_bytes * (gzdirect(stream->file) ? 1 : DEFLATE_BEST_RATIO);
    return SCREE_OK;
}

void byte_stream_close(byte_stream *stream)
{
    gzclose(stream->file);
    memory_release(stream->context, stream->buffer);
}

static scree_status check_zlib(const byte_stream *stream, scree_error *error)
{
    int code;
    /* zlib's messages begin with the path. */
    const char *message = gzerror(stream->file, &code);
    switch (code) {
    case Z_OK: return SCREE_OK;
    case Z_MEM_ERROR: return fail_memory(error);
    case Z_ERRNO: return fail(error, SCREE_ERROR_IO, "%s", message);
    case Z_BUF_ERROR: return fail(error, SCREE_ERROR_FORMAT, "%s in the gzip data; is the file cut short?", message);
    default: return fail(error, SCREE_ERROR_FORMAT, "%s; the gzip data is damaged", message);
    }
}

/* Moves the window to the front of the buffer, with room for one more read. */
static bool make_room(byte_stream *stream)
{
    if (stream->available && stream->at != stream->buffer) memmove(stream->buffer, stream->at, stream->available);
    size_t needed = stream->available + READ_BYTES + 1;
    bool roomy = needed <= stream->capacity ||
                 memory_grow(stream->context, &stream->buffer, &stream->capacity, stream->available, needed, 1);
    stream->at = stream->buffer;
    return roomy;
}

scree_status byte_stream_fill(byte_stream *stream, size_t wanted, scree_error *error)
{
    while (stream->available < wanted && !stream->ended) {
        if (!make_room(stream)) return fail_memory(error);
        int got = gzread(stream->file, stream->buffer + stream->available, READ_BYTES);
        TRY(check_zlib(stream, error));
        stream->available += (size_t)got;
        stream->buffer[stream->available] = '\0';
        stream->ended = got < READ_BYTES;

        uint64_t done = (uint64_t)gzoffset(stream->file);
        double fraction = stream->ended || done >= stream->file_bytes ? 1 : (double)done / (double)stream->file_bytes;
        if (stream->stage) TRY(context_progress(stream->context, stream->stage, fraction, error));
    }
    return SCREE_OK;
}

scree_status byte_stream_skip_mark(byte_stream *stream, scree_error *error)
{
    TRY(byte_stream_fill(stream, strlen(UTF8_MARK), error));
    if (strncmp(stream->at, "\xff\xfe", 2) == 0 || strncmp(stream->at, "\xfe\xff", 2) == 0)
        return fail(error, SCREE_ERROR_UNSUPPORTED, "%s: is UTF-16 text; save it as UTF-8", stream->path);
    if (strncmp(stream->at, UTF8_MARK, strlen(UTF8_MARK)) == 0) byte_stream_skip(stream, strlen(UTF8_MARK));
    return SCREE_OK;
}

scree_status byte_stream_finish(byte_stream *stream, scree_error *error)
{
    do {
        byte_stream_skip(stream, stream->available);
        TRY(byte_stream_fill(stream, 1, error));
    } while (stream->available);
    return SCREE_OK;
}
