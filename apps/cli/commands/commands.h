/* The commands. Each is described and implemented in the file of its name; demo, a kind of render, in render.c. */
#ifndef SCREE_CLI_COMMANDS_H
#define SCREE_CLI_COMMANDS_H

#include "request.h"

enum { MAX_EXAMPLES = 5 };

typedef struct command {
    const char *name;
    const char *operands; /* Empty for none. */
    const char *summary;
    const char *details;
    const char *examples[MAX_EXAMPLES]; /* What follows the name. */
    unsigned flag_groups;
    bool operand_is_demo;

    /* Optional. Fills in defaults and makes the quick checks; SCREE_ERROR_ARGUMENT from here is wrong usage. */
    scree_status (*prepare)(request *asked, scree_error *error);
    scree_status (*run)(scree_context *context, const request *asked, scree_error *error);
} command;

extern const command build_command, info_command, verify_command, export_command, render_command, bench_command;
extern const command trim_command, demo_command, devices_command;

/* Ends with NULL. */
extern const command *const commands[];

#endif
