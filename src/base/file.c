/* A file is written without a name, or under a temporary one where the file system cannot do that, and takes its
 * place in one step. Nothing is synced: that guards only against power loss, and would cost more than a render. */
#include "base/file.h"

#include "base/error.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

enum { MOST_LINKS = 40, MOST_NAME_TRIES = 100, NEW_FILE_MODE = 0666, PERMISSION_BITS = 0777, COPY_BYTES = 16 << 10 };

typedef struct pending_file {
    const char *path;         /* As the caller gave it. */
    char target[PATH_MAX];    /* With links followed. */
    char temporary[PATH_MAX]; /* Empty while the file has no name. */
    char handle[32];          /* Stands for a file that has no name. */
    int descriptor;
} pending_file;

static scree_status fail_system(scree_error *error, const char *path, const char *action)
{
    return fail(error, SCREE_ERROR_IO, "%s: cannot %s: %s", path, action, strerror(errno ? errno : EIO));
}

static scree_status fail_folder(scree_error *error, const char *path)
{
    return fail(error, SCREE_ERROR_IO, "%s: is a directory, not a file", path);
}

static scree_status measure_input(input_file *file, scree_error *error)
{
    struct stat status;
    if (fstat(file->descriptor, &status) != 0) return fail_system(error, file->path, "open");
    if (S_ISDIR(status.st_mode)) return fail_folder(error, file->path);
    if (!S_ISREG(status.st_mode))
        return fail(error, SCREE_ERROR_IO, "%s: is a pipe or a device; save it to a file first", file->path);
    file->size = (uint64_t)status.st_size;
    return SCREE_OK;
}

scree_status input_open(input_file *file, const char *path, scree_error *error)
{
    /* Without O_NONBLOCK, opening a pipe would wait for a writer. */
    *file = (input_file){.path = path, .descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK)};
    if (file->descriptor < 0) return fail_system(error, path, "open");
    scree_status status = measure_input(file, error);
    if (status != SCREE_OK) input_close(file);
    return status;
}

scree_status input_read(const input_file *file, uint64_t offset, void *into, size_t bytes, scree_error *error)
{
    for (size_t done = 0; done < bytes;) {
        ssize_t got = 0;
        if (offset < file->size)
            got = pread(file->descriptor, (char *)into + done, bytes - done, (off_t)(offset + done));
        if (got < 0 && errno == EINTR) continue;
        if (got < 0) return fail_system(error, file->path, "read");
        if (got == 0)
            return fail(error, SCREE_ERROR_FORMAT,
                        "%s: at byte %" PRIu64 ": needs %zu bytes but %zu remain; is the file cut short?", file->path,
                        offset, bytes, done);
        done += (size_t)got;
    }
    return SCREE_OK;
}

void input_close(input_file *file)
{
    if (file->descriptor >= 0) close(file->descriptor);
    file->descriptor = -1;
}

/* Replaces what follows the last slash of `path` with `name`. */
static bool sibling_path(char into[PATH_MAX], const char *path, const char *name)
{
    const char *slash = strrchr(path, '/');
    size_t kept = slash && name[0] != '/' ? (size_t)(slash - path) + 1 : 0, added = strlen(name) + 1;
    if (kept + added > PATH_MAX) {
        errno = ENAMETOOLONG;
        return false;
    }
    memmove(into, path, kept);
    memcpy(into + kept, name, added);
    return true;
}

/* realpath would refuse a link whose target is yet to be made. */
static bool follow_links(char target[PATH_MAX], const char *path)
{
    if (!sibling_path(target, "", path)) return false;
    for (int hop = 0; hop < MOST_LINKS; hop++) {
        char link[PATH_MAX];
        ssize_t length = readlink(target, link, sizeof link - 1);
        if (length < 0) return true;
        link[length] = '\0';
        if (!sibling_path(target, target, link)) return false;
    }
    errno = ELOOP;
    return false;
}

static bool create_as(pending_file *file, const char *name)
{
    file->descriptor = open(name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, NEW_FILE_MODE);
    return file->descriptor >= 0;
}

static bool link_as(pending_file *file, const char *name)
{
    return linkat(AT_FDCWD, file->handle, AT_FDCWD, name, AT_SYMLINK_FOLLOW) == 0;
}

static bool take_temporary_name(pending_file *file, bool (*claim)(pending_file *, const char *))
{
    for (int attempt = 0; attempt < MOST_NAME_TRIES; attempt++) {
        struct timespec now;
        clock_gettime(CLOCK_MONOTONIC, &now);
        char name[64];
        snprintf(name, sizeof name, ".scree-%d-%ld.tmp", (int)getpid(), now.tv_nsec + attempt);
        if (sibling_path(file->temporary, file->target, name) && claim(file, file->temporary)) return true;
        if (errno != EEXIST) break;
    }
    file->temporary[0] = '\0';
    return false;
}

static bool create_nameless(pending_file *file)
{
    char folder[PATH_MAX];
    if (!sibling_path(folder, file->target, ".")) return false;
    file->descriptor = open(folder, O_WRONLY | O_TMPFILE | O_CLOEXEC, NEW_FILE_MODE);
    if (file->descriptor < 0) return false;
    snprintf(file->handle, sizeof file->handle, "/proc/self/fd/%d", file->descriptor);
    if (access(file->handle, F_OK) == 0) return true;
    close(file->descriptor);
    return false;
}

static scree_status create_pending(pending_file *file, scree_error *error)
{
    if (follow_links(file->target, file->path) && (create_nameless(file) || take_temporary_name(file, create_as)))
        return SCREE_OK;
    if (errno == ENOENT) return fail(error, SCREE_ERROR_IO, "%s: cannot write: its folder does not exist", file->path);
    return fail_system(error, file->path, "write");
}

/* Only a privileged process may give a file away, and some file systems have no modes: neither is a failure. */
static void inherit_access(int descriptor, const struct stat *old)
{
    bool same_group = fchown(descriptor, old->st_uid, old->st_gid) == 0 || fchown(descriptor, -1, old->st_gid) == 0;
    mode_t mode = old->st_mode & PERMISSION_BITS;
    /* Another group gets no more than everyone had. */
    if (!same_group) mode &= ~S_IRWXG | (mode & S_IRWXO) << 3;
    fchmod(descriptor, mode);
}

static scree_status produce_into(FILE *stream, const char *path, file_producer *produce, const void *argument,
                                 scree_error *error)
{
    errno = 0;
    scree_status status = produce(stream, argument, error);
    /* A full disk is the cause of whatever the producer made of it. */
    if (ferror(stream) || (status == SCREE_OK && fflush(stream) != 0)) return fail_system(error, path, "write");
    return status;
}

/* Works on a copy of the descriptor, because network file systems report some failures only on closing. */
static scree_status fill_pending(pending_file *file, file_producer *produce, const void *argument, scree_error *error)
{
    int copy = fcntl(file->descriptor, F_DUPFD_CLOEXEC, 0);
    if (copy < 0) return fail_system(error, file->path, "write");
    FILE *stream = fdopen(copy, "wb");
    if (!stream) {
        close(copy);
        return fail_memory(error);
    }
    scree_status status = produce_into(stream, file->path, produce, argument, error);
    if (fclose(stream) != 0 && status == SCREE_OK) return fail_system(error, file->path, "write");
    return status;
}

static bool publish(pending_file *file)
{
    if (!file->temporary[0]) {
        if (link_as(file, file->target)) return true;
        /* A link cannot replace a file; a rename can. */
        if (errno != EEXIST || !take_temporary_name(file, link_as)) return false;
    }
    return rename(file->temporary, file->target) == 0;
}

static scree_status replace_file(const char *path, const struct stat *old, file_producer *produce, const void *argument,
                                 scree_error *error)
{
    pending_file file = {.path = path};
    TRY(create_pending(&file, error));
    if (old) inherit_access(file.descriptor, old);
    scree_status status = fill_pending(&file, produce, argument, error);
    if (status == SCREE_OK && !publish(&file)) status = fail_system(error, path, "write");
    if (status != SCREE_OK && file.temporary[0]) unlink(file.temporary);
    close(file.descriptor);
    return status;
}

static scree_status pour(FILE *spool, const char *path, scree_error *error)
{
    FILE *device = fopen(path, "wbe");
    if (!device) return fail_system(error, path, "write");
    rewind(spool);
    char block[COPY_BYTES];
    while (!feof(spool) && !ferror(spool) && !ferror(device))
        fwrite(block, 1, fread(block, 1, sizeof block, spool), device);
    bool failed = ferror(spool) || ferror(device);
    return fclose(device) != 0 || failed ? fail_system(error, path, "write") : SCREE_OK;
}

/* Spooled, so that the producer can seek and a failure sends nothing. */
static scree_status write_to_device(const char *path, file_producer *produce, const void *argument, scree_error *error)
{
    FILE *spool = tmpfile();
    if (!spool) return fail_system(error, path, "make a temporary file");
    scree_status status = produce_into(spool, path, produce, argument, error);
    if (status == SCREE_OK) status = pour(spool, path, error);
    fclose(spool);
    return status;
}

scree_status file_write_whole(const char *path, file_producer *produce, const void *argument, scree_error *error)
{
    if (!path[0]) return fail(error, SCREE_ERROR_ARGUMENT, "the name of the file to write is empty");
    struct stat old;
    if (stat(path, &old) != 0)
        return errno == ENOENT ? replace_file(path, NULL, produce, argument, error) : fail_system(error, path, "write");
    if (S_ISDIR(old.st_mode)) return fail_folder(error, path);
    if (!S_ISREG(old.st_mode)) return write_to_device(path, produce, argument, error);
    /* A rename would replace even a write-protected file. */
    if (access(path, W_OK) != 0) return fail_system(error, path, "write");
    return replace_file(path, &old, produce, argument, error);
}

bool folder_make(const char *path)
{
    if (mkdir(path, S_IRWXU) == 0 || errno == EEXIST) return true;
    const char *slash = strrchr(path, '/');
    if (errno != ENOENT || !slash || slash == path) return false;
    char above[PATH_MAX];
    snprintf(above, sizeof above, "%.*s", (int)(slash - path), path);
    return folder_make(above) && (mkdir(path, S_IRWXU) == 0 || errno == EEXIST);
}

bool path_has_extension(const char *path, const char *extension)
{
    size_t path_length = strlen(path), length = strlen(extension);
    return path_length >= length && strcasecmp(path + path_length - length, extension) == 0;
}
