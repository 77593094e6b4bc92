/* Reading files at any offset, and writing files that appear whole or not at all. */
#ifndef SCREE_BASE_FILE_H
#define SCREE_BASE_FILE_H

#include "scree/context.h"

#include <stdio.h>

typedef struct input_file {
    const char *path; /* Borrowed. */
    int descriptor;
    uint64_t size;
} input_file;

/* Regular files only. On failure there is nothing to close. */
scree_status input_open(input_file *file, const char *path, scree_error *error);
/* Reads exactly `bytes`. Safe to call from several threads. */
scree_status input_read(const input_file *file, uint64_t offset, void *into, size_t bytes, scree_error *error);
void input_close(input_file *file);

/* Calls `produce` to fill a stream, which can seek, and only then puts the result at `path`. When anything fails, what
 * was at `path` stays. The stream's error state is checked afterward, so `produce` need not check its writes. */
typedef scree_status file_producer(FILE *stream, const void *argument, scree_error *error);
scree_status file_write_whole(const char *path, file_producer *produce, const void *argument, scree_error *error);

/* A file without a name, which goes when it is closed or the process ends. Closed when zeroed. */
typedef struct scratch_file {
    const char *folder; /* Borrowed. */
    int descriptor;
    bool is_open;
} scratch_file;

scree_status scratch_open(scratch_file *file, const char *folder, scree_error *error);
/* Both are safe to call from several threads. */
scree_status scratch_write(const scratch_file *file, uint64_t offset, const void *data, size_t bytes,
                           scree_error *error);
scree_status scratch_read(const scratch_file *file, uint64_t offset, void *into, size_t bytes, scree_error *error);
void scratch_close(scratch_file *file);

/* Makes a folder, and those above it, for this user alone. True when it then exists. */
bool folder_make(const char *path);

/* In any letter case; `extension` includes the dot. */
bool path_has_extension(const char *path, const char *extension);

#endif
