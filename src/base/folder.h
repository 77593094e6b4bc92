/* Keeping a folder of files. Nothing here fails loudly: another process may be at work on the same files. */
#ifndef SCREE_BASE_FOLDER_H
#define SCREE_BASE_FOLDER_H

#include <stdbool.h>
#include <stdint.h>

/* Makes the folder if need be. True when it is this user's and is closed to all others. */
bool folder_make_private(const char *path);

typedef struct folder_item {
    const char *name;
    uint64_t bytes;
    double age_seconds; /* Since it was written or touched. */
} folder_item;

/* Shows `visit` each regular file, until it returns false. False when it did. */
typedef bool folder_visitor(void *argument, folder_item item);
bool folder_list(const char *path, folder_visitor *visit, void *argument);

void file_touch(const char *path);
void file_remove(const char *path);

#endif
