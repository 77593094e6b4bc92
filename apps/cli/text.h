/* Small pieces of text for people, returned by value so that they can stand in a printf call. */
#ifndef SCREE_CLI_TEXT_H
#define SCREE_CLI_TEXT_H

#include <stdint.h>

typedef struct phrase {
    char text[128];
} phrase;

phrase phrase_count(uint64_t count);             /* 871,414 */
phrase phrase_bytes(uint64_t bytes);             /* 5.2 MB */
phrase phrase_duration(double seconds);          /* 40 s, 3 min 10 s or 2 h 5 min */
phrase phrase_choices(const char *const *words); /* a, b or c; `words` ends with NULL. */

#endif
