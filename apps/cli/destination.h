/* Naming output files, and checking before long work starts that they can be written. */
#ifndef SCREE_CLI_DESTINATION_H
#define SCREE_CLI_DESTINATION_H

#include "request.h"

typedef struct file_name {
    char text[PATH_MAX];
} file_name;

/* In any letter case; `extension` includes the dot. */
bool name_has_extension(const char *path, const char *extension);

/* Sets the main output to the base name of `source` plus `extension`, in the working directory. */
void destination_choose(request *asked, const char *source, const char *extension);

/* Wrong usage unless `path` ends in one of `extensions`, a list that ends with NULL. */
scree_status destination_check_extension(const char *flag, const char *path, const char *const *extensions,
                                         scree_error *error);

/* Each of `paths` that is not NULL must lie in a folder that can be written, and be neither one of the request's
 * inputs nor another of `paths`. */
scree_status destination_check(const request *asked, const char *const paths[OUTPUT_SLOTS], scree_error *error);

/* Checks a main output that is a .scree file, and makes its folder the default for scratch files: there is room there
 * for the result, so probably for the work. */
scree_status destination_prepare_asset(request *asked, scree_error *error);

/* Whether `pattern` holds {frame} or {frame:DIGITS}. */
bool destination_is_numbered(const char *pattern);
scree_status destination_for_frame(const char *pattern, size_t frame, file_name *out, scree_error *error);

#endif
