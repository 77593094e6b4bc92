/* Finds the name that a mistyped word was meant to be. */
#ifndef SCREE_CLI_SUGGESTION_H
#define SCREE_CLI_SUGGESTION_H

#include "text.h"

#include <stddef.h>

/* Start with `word` set and the rest zero. */
typedef struct suggestion {
    const char *word;
    const char *nearest;
    size_t edits;
} suggestion;

void suggestion_consider(suggestion *search, const char *name);

/* "; did you mean NAME?", or nothing when no name came close. */
phrase suggestion_phrase(const suggestion *search);

#endif
