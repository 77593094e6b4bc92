#include "base/fingerprint.h"

#include "base/context.h"
#include "base/error.h"
#include "base/file.h"
#include "base/jobs.h"
#include "base/maths.h"
#include "base/memory.h"

#include <sys/stat.h>
#include <xxhash.h>

/* The digest depends on these, and not on the number of threads. */
enum { READ_BYTES = 128 << 10, SHARE_BYTES = 16 * READ_BYTES, SHARES_PER_ROUND = 16 };

typedef struct hashing_round {
    const scree_context *context;
    const input_file *file;
    uint64_t offset;
    digest shares[SHARES_PER_ROUND];
} hashing_round;

void digest_add(digest *sum, const void *data, size_t bytes)
{
    XXH128_hash_t pair[2] = {{sum->low, sum->high}, XXH3_128bits(data, bytes)};
    XXH128_hash_t joined = XXH3_128bits(pair, sizeof pair);
    *sum = (digest){joined.low64, joined.high64};
}

static scree_status hash_share(void *argument, size_t share, uint32_t worker, scree_error *error)
{
    (void)worker;
    hashing_round *work = argument;
    uint64_t begin = work->offset + share * SHARE_BYTES, end = MIN(begin + SHARE_BYTES, work->file->size);
    char *room = memory_take(work->context, READ_BYTES, 1);
    scree_status status = room ? SCREE_OK : fail_memory(error);
    for (uint64_t at = begin; at < end && status == SCREE_OK; at += READ_BYTES) {
        size_t bytes = MIN(READ_BYTES, end - at);
        status = input_read(work->file, at, room, bytes, error);
        if (status == SCREE_OK) digest_add(&work->shares[share], room, bytes);
    }
    memory_release(work->context, room);
    return status;
}

static scree_status add_content(const scree_context *context, digest *sum, const input_file *file, const char *stage,
                                scree_error *error)
{
    digest_add(sum, &file->size, sizeof file->size);
    for (uint64_t offset = 0; offset < file->size; offset += SHARES_PER_ROUND * SHARE_BYTES) {
        /* A small file is done before progress could mean anything. */
        if (stage && offset) TRY(context_progress(context, stage, (double)offset / (double)file->size, error));
        hashing_round work = {.context = context, .file = file, .offset = offset};
        size_t shares = MIN(DIVIDE_UP(file->size - offset, SHARE_BYTES), SHARES_PER_ROUND);
        TRY(jobs_try(context, shares, hash_share, &work, NULL, error));
        digest_add(sum, work.shares, sizeof work.shares);
    }
    return stage && file->size > SHARES_PER_ROUND * SHARE_BYTES ? context_progress(context, stage, 1, error) : SCREE_OK;
}

scree_status fingerprint_add_file(const scree_context *context, fingerprint *sum, const char *path, const char *stage,
                                  scree_error *error)
{
    input_file file;
    TRY(input_open(&file, path, error));
    struct stat status = {0};
    fstat(file.descriptor, &status);
    uint64_t stamp[] = {status.st_dev, status.st_ino, (uint64_t)status.st_ctim.tv_sec,
                        (uint64_t)status.st_ctim.tv_nsec};
    digest_add(&sum->stamps, stamp, sizeof stamp);
    scree_status result = add_content(context, &sum->content, &file, stage, error);
    input_close(&file);
    return result;
}
