/* Where a path leads. Every `out` has room for PATH_MAX bytes. */
#ifndef SCREE_BASE_PATH_H
#define SCREE_BASE_PATH_H

#include <limits.h>
#include <stdbool.h>

/* The absolute path without links or dots. False when nothing is there. */
bool path_resolve(const char *path, char *out);

/* The path of `name` in the folder that holds `file`. False when that is too long. */
bool path_beside(const char *file, const char *name, char *out);

/* Both must be resolved. */
bool path_is_under(const char *path, const char *folder);

#endif
