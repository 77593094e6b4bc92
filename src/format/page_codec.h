/* Pages between their memory form and their stored form. */
#ifndef SCREE_FORMAT_PAGE_CODEC_H
#define SCREE_FORMAT_PAGE_CODEC_H

#include "base/memory.h"

/* One thread's working memory. */
typedef struct page_codec {
    const scree_context *context;
    LIST(uint8_t) stored, planes, workspace;
    LIST(int32_t) page; /* For the owner's use. */
} page_codec;

/* One codec for each of the context's threads, or NULL when memory runs out. */
page_codec *page_codecs_create(const scree_context *context);
void page_codecs_destroy(const scree_context *context, page_codec *codecs);

/* Leaves the result in codec->stored. Fails only when memory runs out. */
bool page_encode(page_codec *codec, const int32_t *page_words, size_t word_count);

/* Gives SCREE_ERROR_FORMAT unless the bytes hold exactly `word_count` words. */
scree_status page_decode(page_codec *codec, const uint8_t *stored, size_t stored_bytes, int32_t *page_words,
                         size_t word_count);

uint64_t checksum(const void *bytes, size_t count);

#endif
