/* Printing a result as JSON. */
#ifndef SCREE_CLI_JSON_H
#define SCREE_CLI_JSON_H

#include "scree/context.h"

#include <jansson.h>

/* A file name as a string. JSON holds only Unicode, so a name that is not UTF-8 has '?' for each byte past ASCII. */
json_t *json_file_name(const char *path);

/* Adds the members of `more` to `object` and releases `more`. Gives NULL when either is NULL. */
json_t *json_joined(json_t *object, json_t *more);

/* Prints and releases `object`. NULL, which jansson gives when it runs out of memory, is a failure. */
scree_status json_print(json_t *object, scree_error *error);

#endif
