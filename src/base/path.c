#include "base/path.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bool path_resolve(const char *path, char *out) { return realpath(path, out) != NULL; }

bool path_beside(const char *file, const char *name, char *out)
{
    const char *slash = strrchr(file, '/');
    return snprintf(out, PATH_MAX, "%.*s%s", slash ? (int)(slash - file) + 1 : 0, file, name) < PATH_MAX;
}

bool path_is_under(const char *path, const char *folder)
{
    size_t length = strcmp(folder, "/") == 0 ? 0 : strlen(folder);
    return strncmp(path, folder, length) == 0 && path[length] == '/';
}
