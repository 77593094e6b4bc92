/* Working data that may not fit in memory. A little stays in memory, and the rest goes to scratch files, where the
 * system's page cache keeps it as long as it can. Where data lies never changes a result. */
#ifndef SCREE_BASE_SPILL_H
#define SCREE_BASE_SPILL_H

#include "base/file.h"
#include "base/memory.h"

#include <pthread.h>
#include <stdatomic.h>

/* Claims bytes from the context's allowance for such data. False when they should go to a file instead. */
bool spill_claim(const scree_context *context, size_t bytes);
void spill_return(const scree_context *context, size_t bytes);

/* Empty when zeroed. */
typedef struct blob {
    union {
        void *memory;
        uint64_t offset;
    };
    uint32_t bytes;
    bool on_disk;
} blob;

enum { BLOB_SIZE_CLASSES = 96 };

/* Safe to use from several threads. Closing it frees its file; blobs in memory must each be released. */
typedef struct blob_store {
    const scree_context *context;
    pthread_mutex_t lock;
    scratch_file file;
    uint64_t end;
    LIST(uint64_t) vacant[BLOB_SIZE_CLASSES];
} blob_store;

void blob_store_open(blob_store *store, const scree_context *context);
void blob_store_close(blob_store *store);

scree_status blob_put(blob_store *store, const void *data, size_t bytes, blob *out, scree_error *error);
scree_status blob_read(const blob_store *store, blob from, size_t offset, size_t bytes, void *into, scree_error *error);
/* Gives the blob's bytes where they lie, or in `room` when they are on disk. */
scree_status blob_view(const blob_store *store, blob from, void *room, const void **out, scree_error *error);
void blob_release(blob_store *store, blob *released);

#endif
