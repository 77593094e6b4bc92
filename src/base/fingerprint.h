/* Tells whether things are as they were. */
#ifndef SCREE_BASE_FINGERPRINT_H
#define SCREE_BASE_FINGERPRINT_H

#include "scree/context.h"

/* 128 bits of XXH3. */
typedef struct digest {
    uint64_t low, high;
} digest;

/* Starts zeroed. Each addition builds on those before, so their order matters. */
typedef struct fingerprint {
    digest content;
    digest stamps; /* Of the files' identities and times, which show even a change that was undone. */
} fingerprint;

void digest_add(digest *sum, const void *data, size_t bytes);
static inline bool digest_equal(digest a, digest b) { return a.low == b.low && a.high == b.high; }

/* Reads all of the file, on several threads. `stage` is for progress, and may be NULL. */
scree_status fingerprint_add_file(const scree_context *context, fingerprint *sum, const char *path, const char *stage,
                                  scree_error *error);

static inline bool fingerprint_equal(fingerprint a, fingerprint b)
{
    return digest_equal(a.content, b.content) && digest_equal(a.stamps, b.stamps);
}

#endif
