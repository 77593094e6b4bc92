/* A record of what one call did beside giving its result, so that a cache can stand in for the call later.
 *
 * Threads share a context, so a journal hears only the thread that opened it. */
#ifndef SCREE_BASE_JOURNAL_H
#define SCREE_BASE_JOURNAL_H

#include "base/fingerprint.h"
#include "base/memory.h"

#include <pthread.h>
#include <string.h>

/* Texts one after another, each ended by a zero byte. */
typedef LIST(char) text_list;
#define FOR_EACH_TEXT(text, list)                                                                                      \
    for (const char *(text) = (list)->at; (list)->count && (text) < (list)->at + (list)->count;                        \
         (text) += strlen(text) + 1)

/* False when memory runs out. */
bool text_list_add(const scree_context *context, text_list *list, const char *text, size_t length);

typedef struct journal {
    text_list messages;
    text_list references;   /* The names of other files that were looked for. */
    fingerprint referenced; /* Of those files, taken before they were read. */
    bool out_of_memory;
    pthread_t thread;
    struct journal *next;
} journal;

void journal_open(const scree_context *context, journal *opened);
/* Its lists stay, for the caller to release. */
void journal_close(const scree_context *context, journal *closed);

/* The calling thread's, or NULL. */
journal *journal_find(const scree_context *context);

#endif
