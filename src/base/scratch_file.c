#include "base/error.h"
#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static scree_status fail_scratch(scree_error *error, const char *folder, const char *action)
{
    return fail(error, SCREE_ERROR_IO, "%s: cannot %s a scratch file there: %s", folder, action, strerror(errno));
}

scree_status scratch_open(scratch_file *file, const char *folder, scree_error *error)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/.scree-XXXXXX", folder);
    int descriptor = mkostemp(path, O_CLOEXEC);
    if (descriptor < 0) return fail_scratch(error, folder, "make");
    unlink(path);
    *file = (scratch_file){folder, descriptor, true};
    return SCREE_OK;
}

scree_status scratch_write(const scratch_file *file, uint64_t offset, const void *data, size_t bytes,
                           scree_error *error)
{
    for (size_t done = 0; done < bytes;) {
        ssize_t written = pwrite(file->descriptor, (const char *)data + done, bytes - done, (off_t)(offset + done));
        if (written < 0 && errno != EINTR) return fail_scratch(error, file->folder, "write");
        if (written > 0) done += (size_t)written;
    }
    return SCREE_OK;
}

scree_status scratch_read(const scratch_file *file, uint64_t offset, void *into, size_t bytes, scree_error *error)
{
    return input_read(&(input_file){file->folder, file->descriptor, UINT64_MAX}, offset, into, bytes, error);
}

void scratch_close(scratch_file *file)
{
    if (file->is_open) close(file->descriptor);
    file->is_open = false;
}
