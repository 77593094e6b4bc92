#include "suggestion.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>
#include <sys/param.h>

enum { LONGEST_NAME = 63, SHORTEST_FRAGMENT = 3 };

/* Levenshtein's distance, keeping one row of the table. */
static size_t edits_between(const char *word, const char *name)
{
    size_t length = strnlen(name, LONGEST_NAME);
    size_t row[LONGEST_NAME + 1];
    for (size_t j = 0; j <= length; j++)
        row[j] = j;
    for (; *word; word++) {
        size_t diagonal = row[0]++;
        for (size_t j = 1; j <= length; j++) {
            size_t replaced = diagonal + (tolower((unsigned char)*word) != name[j - 1]);
            diagonal = row[j];
            row[j] = MIN(replaced, MIN(row[j], row[j - 1]) + 1);
        }
    }
    return row[length];
}

static const char *without_dashes(const char *word) { return word + strspn(word, "-"); }

void suggestion_consider(suggestion *search, const char *name)
{
    const char *typed = without_dashes(search->word);
    size_t length = strlen(typed);
    size_t edits = edits_between(typed, without_dashes(name));
    if (length >= SHORTEST_FRAGMENT && strstr(name, typed)) edits = MIN(edits, 1);
    if (edits > length / 2 || (search->nearest && edits >= search->edits)) return;
    search->nearest = name;
    search->edits = edits;
}

phrase suggestion_phrase(const suggestion *search)
{
    phrase result = {""};
    if (search->nearest) snprintf(result.text, sizeof result.text, "; did you mean %s?", search->nearest);
    return result;
}
