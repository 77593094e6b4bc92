#include "values.h"

#include "request.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* Reads exactly `count` finite numbers with `separator` between them. */
static bool read_numbers(const char *text, char separator, int count, double *numbers)
{
    for (int i = 0; i < count; i++) {
        char *end;
        numbers[i] = strtod(text, &end);
        if (end == text || !isfinite(numbers[i])) return false;
        if (tolower((unsigned char)*end) != (i + 1 < count ? separator : '\0')) return false;
        text = end + 1;
    }
    return true;
}

static bool in_range(const value_kind *kind, double number) { return number >= kind->least && number <= kind->most; }

static bool is_count(const value_kind *kind, double number)
{
    return in_range(kind, number) && number == floor(number);
}

bool read_path(const value_kind *kind, const char *text, void *field)
{
    (void)kind;
    *(const char **)field = text;
    return text[0] != '\0';
}

bool read_number(const value_kind *kind, const char *text, void *field)
{
    optional_number *number = field;
    number->given = true;
    return read_numbers(text, ',', 1, &number->value) && in_range(kind, number->value);
}

bool read_count(const value_kind *kind, const char *text, void *field)
{
    double number;
    if (!read_numbers(text, ',', 1, &number) || !is_count(kind, number)) return false;
    *(uint64_t *)field = (uint64_t)number;
    return true;
}

bool read_bytes(const value_kind *kind, const char *text, void *field)
{
    static const char prefixes[] = "kmgt";
    /* Without a unit, anything less was probably meant as megabytes. */
    const double least_bare_bytes = 1 << 20;

    char *unit;
    double number = strtod(text, &unit);
    const char *prefix = unit[0] ? strchr(prefixes, tolower((unsigned char)unit[0])) : NULL;
    bool known = prefix ? !unit[1] || strcasecmp(unit + 1, "b") == 0 || strcasecmp(unit + 1, "ib") == 0
                        : strcasecmp(unit, "b") == 0 || (!unit[0] && number >= least_bare_bytes);
    if (prefix) number = ldexp(number, 10 * (int)(prefix - prefixes + 1));
    if (!known || !in_range(kind, number)) return false;
    *(uint64_t *)field = (uint64_t)number;
    return true;
}

bool read_choice(const value_kind *kind, const char *text, void *field)
{
    for (unsigned i = 0; kind->choices[i]; i++) {
        if (strcasecmp(text, kind->choices[i]) != 0) continue;
        *(optional_choice *)field = (optional_choice){.given = true, .index = i};
        return true;
    }
    return false;
}

bool read_point(const value_kind *kind, const char *text, void *field)
{
    (void)kind;
    optional_vector *point = field;
    *point = (optional_vector){.given = true};
    return read_numbers(text, ',', 3, point->value);
}

bool read_direction(const value_kind *kind, const char *text, void *field)
{
    optional_vector *direction = field;
    if (strcasecmp(text, "none") == 0) {
        *direction = (optional_vector){.given = true, .none = true};
        return true;
    }
    const double *xyz = direction->value;
    return read_point(kind, text, field) && (xyz[0] != 0 || xyz[1] != 0 || xyz[2] != 0);
}

bool read_axis(const value_kind *kind, const char *text, void *field)
{
    (void)kind;
    const char *letter = text + (text[0] == '+' || text[0] == '-');
    int axis = tolower((unsigned char)letter[0]) - 'x';
    if (axis < 0 || axis > 2 || letter[1] != '\0') return false;
    optional_vector *up = field;
    *up = (optional_vector){.given = true};
    up->value[axis] = text[0] == '-' ? -1 : 1;
    return true;
}

bool read_resolution(const value_kind *kind, const char *text, void *field)
{
    double sides[2];
    if (!read_numbers(text, strchr(text, ',') ? ',' : 'x', 2, sides)) return false;
    for (int i = 0; i < 2; i++) {
        if (!is_count(kind, sides[i])) return false;
        ((uint32_t *)field)[i] = (uint32_t)sides[i];
    }
    return true;
}
