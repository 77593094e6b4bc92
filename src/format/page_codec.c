#include "format/page_codec.h"

#include "base/context.h"

/* For contexts in memory of our own, so that the allocator hooks see all of it. */
#define ZSTD_STATIC_LINKING_ONLY
#include <xxhash.h>
#include <zstd.h>

enum { ZSTD_LEVEL = 1 };

page_codec *page_codecs_create(const scree_context *context)
{
    page_codec *codecs = memory_take_zeroed(context, context->threads, sizeof *codecs);
    for (uint32_t i = 0; codecs && i < context->threads; i++)
        codecs[i].context = context;
    return codecs;
}

void page_codecs_destroy(const scree_context *context, page_codec *codecs)
{
    for (uint32_t i = 0; codecs && i < context->threads; i++) {
        list_release(context, &codecs[i].stored);
        list_release(context, &codecs[i].planes);
        list_release(context, &codecs[i].workspace);
        list_release(context, &codecs[i].page);
    }
    memory_release(context, codecs);
}

bool page_encode(page_codec *codec, const int32_t *page_words, size_t word_count)
{
    size_t bytes = word_count * sizeof *page_words, workspace_bytes = ZSTD_estimateCCtxSize(ZSTD_LEVEL);
    if (!list_reserve(codec->context, &codec->planes, bytes) ||
        !list_reserve(codec->context, &codec->stored, ZSTD_compressBound(bytes)) ||
        !list_reserve(codec->context, &codec->workspace, workspace_bytes))
        return false;
    /* Bytes of one significance are alike, so they compress better side by side. */
    uint8_t *restrict planes = codec->planes.at;
    for (size_t i = 0; i < word_count; i++)
        for (size_t byte = 0; byte < 4; byte++)
            planes[byte * word_count + i] = (uint8_t)((uint32_t)page_words[i] >> 8 * byte);
    codec->stored.count = ZSTD_compressCCtx(ZSTD_initStaticCCtx(codec->workspace.at, workspace_bytes), codec->stored.at,
                                            codec->stored.capacity, planes, bytes, ZSTD_LEVEL);
    return !ZSTD_isError(codec->stored.count);
}

scree_status page_decode(page_codec *codec, const uint8_t *stored, size_t stored_bytes, int32_t *page_words,
                         size_t word_count)
{
    size_t bytes = word_count * sizeof *page_words, workspace_bytes = ZSTD_estimateDCtxSize();
    if (!list_reserve(codec->context, &codec->planes, bytes) ||
        !list_reserve(codec->context, &codec->workspace, workspace_bytes))
        return SCREE_ERROR_MEMORY;
    uint8_t *restrict planes = codec->planes.at;
    ZSTD_DCtx *decoder = ZSTD_initStaticDCtx(codec->workspace.at, workspace_bytes);
    if (ZSTD_decompressDCtx(decoder, planes, bytes, stored, stored_bytes) != bytes) return SCREE_ERROR_FORMAT;
    for (size_t i = 0; i < word_count; i++)
        page_words[i] = (int32_t)(planes[i] | planes[word_count + i] << 8 | planes[2 * word_count + i] << 16 |
                                  (uint32_t)planes[3 * word_count + i] << 24);
    return SCREE_OK;
}

uint64_t checksum(const void *bytes, size_t count) { return XXH3_64bits(bytes, count); }
