/* Lines and words in text that ends, somewhere, in a zero byte. */
#ifndef SCREE_IMPORT_TEXT_H
#define SCREE_IMPORT_TEXT_H

#include "import/number.h"

#include <string.h>

enum { MOST_QUOTED = 40 };

typedef struct text_span {
    const char *begin, *end;
} text_span;

/* For printing with %.*s. */
#define SPAN_ARGUMENTS(span) (int)span_length(span), (span).begin

static inline size_t span_length(text_span span) { return (size_t)(span.end - span.begin); }

static inline text_span span_quotable(text_span span)
{
    return span_length(span) > MOST_QUOTED ? (text_span){span.begin, span.begin + MOST_QUOTED} : span;
}

/* Space within a line. DOS ended text files with Ctrl-Z. */
static inline bool text_is_blank(char c) { return c == ' ' || c == '\t' || c == '\v' || c == '\f' || c == '\x1a'; }
static inline bool text_ends_line(char c) { return text_is_line_end(c) || c == '\0'; }
static inline char text_lower(char c) { return (char)(c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c); }

static inline const char *text_skip_blanks(const char *at)
{
    while (text_is_blank(*at))
        at++;
    return at;
}

static inline const char *text_line_end(const char *at) { return text_ends_line(*at) ? at : at + strcspn(at, "\r\n"); }

/* `end` is where a line ends. */
static inline const char *text_next_line(const char *end) { return end + 1 + (end[0] == '\r' && end[1] == '\n'); }

/* The next word on the line, which is empty when there is none. */
static inline text_span text_word(const char *at)
{
    text_span word;
    word.begin = word.end = text_skip_blanks(at);
    while (!text_is_blank(*word.end) && !text_ends_line(*word.end))
        word.end++;
    return word;
}

/* The rest of the line, without the blanks around it. */
static inline text_span text_rest(const char *at)
{
    text_span rest = {text_skip_blanks(at), text_line_end(at)};
    while (rest.end > rest.begin && text_is_blank(rest.end[-1]))
        rest.end--;
    return rest;
}

/* In any letter case, under every locale. `word` is in lower case. */
static inline bool span_is(text_span span, const char *word)
{
    size_t length = strlen(word);
    if (span_length(span) != length) return false;
    for (size_t i = 0; i < length; i++)
        if (text_lower(span.begin[i]) != word[i]) return false;
    return true;
}

#endif
