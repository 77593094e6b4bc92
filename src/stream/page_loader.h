/* Decodes a batch of pages into memory of its own: on the context's threads, or in the background. */
#ifndef SCREE_STREAM_PAGE_LOADER_H
#define SCREE_STREAM_PAGE_LOADER_H

#include "base/background.h"
#include "format/asset.h"

#include <stdatomic.h>

enum {
    MAX_BACKGROUND_THREADS = 8,
    MAX_BATCH_PAGES = 256,
    BATCH_WORDS =
        1 << 18, /* For each thread: tens of milliseconds, so that a moving view soon gets what it now wants. */
};

typedef struct page_load {
    const scree_asset *asset;
    uint32_t group, number; /* `number` is the caller's. */
    size_t first_word;
    atomic_bool done;
    scree_status status;
    scree_error failure;
} page_load;

typedef struct loader_thread {
    background_thread thread;
    struct page_loader *loader;
} loader_thread;

typedef struct page_loader {
    const scree_context *context;
    uint32_t codec_count;
    page_codec *codecs;
    LIST(int32_t) words;
    page_load loads[MAX_BATCH_PAGES];
    size_t count, received;
    atomic_size_t started;
    loader_thread threads[MAX_BACKGROUND_THREADS];
    uint32_t thread_count;
} page_loader;

/* Begins an empty batch. False when memory runs out. */
bool loader_begin(page_loader *loader);
/* False when the batch is full, or memory has run out. The first page is refused only for the latter. */
bool loader_add(page_loader *loader, const scree_asset *asset, uint32_t group, uint32_t number);

void loader_run(page_loader *loader);
void loader_start(page_loader *loader);
/* Waits for the background threads. */
void loader_join(page_loader *loader);

void loader_release(page_loader *loader);

#endif
