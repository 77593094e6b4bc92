/* Reporting failures to the caller. */
#ifndef SCREE_BASE_ERROR_H
#define SCREE_BASE_ERROR_H

#include "scree/context.h"

__attribute__((format(printf, 3, 4), cold)) void error_describe(scree_error *error, scree_status status,
                                                                const char *format, ...);

/* Fills `error`, which may be NULL, and yields `status`. A macro, so that analysers see the value. */
#define fail(error, status, ...) (error_describe(error, status, __VA_ARGS__), (status))
#define fail_memory(error) fail(error, SCREE_ERROR_MEMORY, "out of memory")

/* Returns from the calling function when `call` fails. */
#define TRY(call)                                                                                                      \
    do {                                                                                                               \
        scree_status tried = (call);                                                                                   \
        if (tried != SCREE_OK) return tried;                                                                           \
    } while (0)

#endif
