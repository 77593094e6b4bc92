/* Decimal numbers, read the same under every locale. */
#ifndef SCREE_IMPORT_NUMBER_H
#define SCREE_IMPORT_NUMBER_H

#include <stdbool.h>
#include <stddef.h>

/* The type that a number must be correctly rounded for. Rounding to a double and then to a float can miss the nearest
 * float; FOR_FLOAT then gives the neighbouring double, which does not. */
typedef enum number_rounding { FOR_DOUBLE, FOR_FLOAT } number_rounding;

/* Reads the number that `text` starts with and returns its end, or NULL if there is none. Infinities and NaNs count,
 * in C's spellings and Microsoft's. The text must end, anywhere later, in a zero byte. */
const char *number_parse(const char *text, number_rounding rounding, double *value);

/* What to add to a message that quotes text which should have been numbers. May be empty. */
const char *number_advice(const char *text, size_t length);

static inline bool text_is_line_end(char c) { return c == '\n' || c == '\r'; }
static inline bool text_is_space(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }

#endif
