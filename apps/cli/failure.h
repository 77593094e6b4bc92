/* The tool's own failures travel as the library's do: a status, and a message that main prints. */
#ifndef SCREE_CLI_FAILURE_H
#define SCREE_CLI_FAILURE_H

#include "scree/context.h"

/* Fills `error` and yields `code`. A macro, so that analysers see the value. */
#define FAIL(error, code, ...) (failure_describe(error, code, __VA_ARGS__), (code))
#define FAIL_USAGE(error, ...) FAIL(error, SCREE_ERROR_ARGUMENT, __VA_ARGS__)
#define FAIL_MEMORY(error) FAIL(error, SCREE_ERROR_MEMORY, "out of memory")

/* Returns from the calling function when `call` fails. */
#define TRY(call)                                                                                                      \
    do {                                                                                                               \
        scree_status tried = (call);                                                                                   \
        if (tried != SCREE_OK) return tried;                                                                           \
    } while (0)

__attribute__((format(printf, 3, 4))) void failure_describe(scree_error *error, scree_status status, const char *format,
                                                            ...);

#endif
