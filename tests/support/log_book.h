/* A context that keeps what it logs, and notices when it reads a mesh. */
#ifndef SCREE_TESTS_LOG_BOOK_H
#define SCREE_TESTS_LOG_BOOK_H

#include "support/testing.h"

/* Starts zeroed. */
typedef struct log_book {
    char text[8192]; /* A line for each message. */
    size_t messages;
    bool read_a_mesh;
} log_book;

/* Replaces the hooks in `options`. */
scree_context *logging_context(log_book *book, scree_context_options options);

void check_logged(const log_book *book, const char *words);

#endif
