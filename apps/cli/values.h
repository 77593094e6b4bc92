/* The kinds of value that flags take, and their readers. */
#ifndef SCREE_CLI_VALUES_H
#define SCREE_CLI_VALUES_H

#include <stdbool.h>

typedef struct value_kind value_kind;

/* Stores `text` in `field`, or returns false when it is no value of this kind. */
typedef bool value_reader(const value_kind *kind, const char *text, void *field);

struct value_kind {
    value_reader *read;
    const char *expected;       /* Completes "--flag takes ...". Choices list themselves instead. */
    double least, most;         /* For numbers, inclusive. */
    const char *const *choices; /* Ends with NULL. */
};

value_reader read_path;       /* const char * */
value_reader read_number;     /* optional_number */
value_reader read_count;      /* uint64_t */
value_reader read_bytes;      /* uint64_t, from 256M, 2g or 1.5GiB */
value_reader read_choice;     /* optional_choice */
value_reader read_point;      /* optional_vector, from X,Y,Z */
value_reader read_direction;  /* optional_vector, from X,Y,Z or none */
value_reader read_axis;       /* optional_vector, from +Y, -z or x */
value_reader read_resolution; /* uint32_t[2], from WxH */

#endif
