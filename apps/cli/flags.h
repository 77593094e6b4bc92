/* Every flag, in one table that both the parser and --help read. */
#ifndef SCREE_CLI_FLAGS_H
#define SCREE_CLI_FLAGS_H

#include "values.h"

#include <stddef.h>

/* A command takes whole groups. */
typedef enum flag_group {
    FLAGS_BUILD = 1 << 0,
    FLAGS_TRIM = 1 << 1,
    FLAGS_EXPORT = 1 << 2,
    FLAGS_BENCH = 1 << 3,
    FLAGS_INSTANCES = 1 << 4,
    FLAGS_PICTURES = 1 << 5,
    FLAGS_CAMERA = 1 << 6,
    FLAGS_DRAWING = 1 << 7,
    FLAGS_GENERAL = 1 << 8,
} flag_group;

typedef struct flag {
    flag_group group;
    const char *name;
    const char *placeholder; /* Stands for the value in help. */
    const value_kind *kind;  /* NULL for a switch, which sets a bool. */
    size_t field;            /* Offset in a request. */
    const char *help;
    const char *short_name;
} flag;

/* In the order of the help, ending with a row that has no name. */
extern const flag flags[];

/* In the order of scree_instructions and of scree_stage. */
extern const char *const instruction_names[];
extern const char *const stage_names[];

const char *flag_group_title(flag_group group);

#endif
