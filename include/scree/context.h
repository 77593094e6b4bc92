/* Errors, and the context that carries threads and the caller's hooks to everything else.
 *
 * Throughout the library: `options` and `error` may be NULL; a call that fails sets its `out` pointer to NULL and
 * leaves nothing allocated; destroying NULL does nothing; an object must outlive those made from it. */
#ifndef SCREE_CONTEXT_H
#define SCREE_CONTEXT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
#define SCREE_API extern "C" __attribute__((visibility("default")))
#else
#define SCREE_API __attribute__((visibility("default")))
#endif

#define SCREE_MAX_THREADS 1024

typedef enum scree_status {
    SCREE_OK,
    SCREE_ERROR_ARGUMENT,    /* A value passed to the call is out of range. */
    SCREE_ERROR_IO,          /* The system refused to open, read or write a file. */
    SCREE_ERROR_FORMAT,      /* A file is malformed, cut short or damaged. */
    SCREE_ERROR_UNSUPPORTED, /* Valid, but not something this version or this machine can do. */
    SCREE_ERROR_LIMIT,       /* Past one of the documented limits. */
    SCREE_ERROR_MEMORY,
    SCREE_ERROR_CANCELLED,
    SCREE_ERROR_DEVICE, /* The GPU or its driver failed. The renderer must be made again. */
} scree_status;

typedef struct scree_error {
    scree_status status;
    char message[1024]; /* Names the file, the place in it and the cause. */
} scree_error;

typedef enum scree_instructions {
    SCREE_INSTRUCTIONS_BEST,
    SCREE_INSTRUCTIONS_BASELINE, /* 4 lanes: SSE2 or NEON. */
    SCREE_INSTRUCTIONS_AVX2,
    SCREE_INSTRUCTIONS_AVX512,
} scree_instructions;

/* Any hook may be NULL. `allocate`, `release` and `cancelled` are called from several threads at once. */
typedef struct scree_hooks {
    void *user;
    /* Both or neither. Blocks are aligned to 64 bytes; `allocate` returns NULL on failure. */
    void *(*allocate)(void *user, size_t bytes);
    void (*release)(void *user, void *block);
    /* Replaces the library's threads. Calls task(argument, i) once for each i below `count`, in any order and on
     * any threads, and returns when all have returned. */
    void (*run_tasks)(void *user, uint32_t count, void (*task)(void *argument, uint32_t i), void *argument);
    /* Something that the user should know and that is not a failure. */
    void (*log)(void *user, const char *message);
    /* `fraction` rises from 0 to 1 within each stage of long work. */
    void (*progress)(void *user, const char *stage, double fraction);
    /* Polled during long work, which fails with SCREE_ERROR_CANCELLED once this returns true. */
    bool (*cancelled)(void *user);
} scree_hooks;

typedef struct scree_context_options {
    uint32_t threads;                /* Default 0: one per core. Never changes a result. */
    scree_instructions instructions; /* Default: the widest that the processor has. */
    /* Where work is kept for the next run. Default NULL: scree in $XDG_CACHE_HOME or ~/.cache. "" keeps nothing. */
    const char *cache_folder;
    uint64_t cache_bytes; /* The most that built meshes take there. Default 0: 8 GiB. */
    /* A cap on the process's peak resident size while it runs one build, or one renderer, and nothing else. Work beyond
     * it goes to disk, and geometry streams. Default 0: half of what is free. Never changes a built file. */
    uint64_t memory_bytes;
    const char *scratch_folder; /* Where work goes. Default NULL: $TMPDIR, or /var/tmp. */
    scree_hooks hooks;
} scree_context_options;

/* Safe to share between threads. */
typedef struct scree_context scree_context;

SCREE_API const char *scree_version(void);

SCREE_API scree_context_options scree_context_options_default(void);
SCREE_API scree_status scree_context_create(const scree_context_options *options, scree_context **out,
                                            scree_error *error);
SCREE_API void scree_context_destroy(scree_context *context);

SCREE_API uint32_t scree_context_threads(const scree_context *context);
/* The set in use: never SCREE_INSTRUCTIONS_BEST. */
SCREE_API scree_instructions scree_context_instructions(const scree_context *context);

#endif
