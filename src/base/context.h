/* The inside of a context, and calls to its hooks. */
#ifndef SCREE_BASE_CONTEXT_H
#define SCREE_BASE_CONTEXT_H

#include "scree/context.h"

#include <limits.h>
#include <pthread.h>
#include <stdatomic.h>

typedef struct journal_shelf {
    pthread_mutex_t lock;
    struct journal *first;
} journal_shelf;

struct scree_context {
    scree_hooks hooks; /* `allocate` and `release` are never NULL. */
    uint32_t threads;
    scree_instructions instructions;
    char cache_folder[PATH_MAX]; /* Empty for none. It may not exist yet. */
    char scratch_folder[PATH_MAX];
    uint64_t cache_bytes;
    size_t memory_bytes;
    struct thread_pool *pool; /* NULL with one thread or with the caller's own tasks. */
    /* These point into `own`, so that copies of the context share them. */
    atomic_size_t *spill_allowance;
    atomic_size_t *unspent_bytes; /* NULL unless the caller set a cap. */
    journal_shelf *journals;

    /* All that changes. It stays last, since copies leave it out. */
    struct {
        atomic_size_t spill_allowance, unspent_bytes;
        journal_shelf journals;
        atomic_bool told_of_cache; /* That it cannot be used. */
    } own;
};

/* What a process needs beside its work: code, stacks and the heap's slack. */
#define PROCESS_BYTES ((size_t)16 << 20)

/* The address of NAME_baseline, NAME_avx2 or NAME_avx512, whichever the context uses. */
#ifdef __x86_64__
#define FOR_INSTRUCTIONS(context, name)                                                                                \
    ((context)->instructions == SCREE_INSTRUCTIONS_AVX512 ? &name##_avx512                                             \
     : (context)->instructions == SCREE_INSTRUCTIONS_AVX2 ? &name##_avx2                                               \
                                                          : &name##_baseline)
#else
#define FOR_INSTRUCTIONS(context, name) ((void)(context), &name##_baseline)
#endif

/* A copy for running jobs, with no more threads than fit a third of the memory at `bytes_per_thread`. */
scree_context context_within(const scree_context *context, size_t bytes_per_thread);

/* Reports progress, and fails if the caller has asked to cancel. */
scree_status context_progress(const scree_context *context, const char *stage, double fraction, scree_error *error);

#endif
