#include "base/folder.h"

#include "base/file.h"

#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

bool folder_make_private(const char *path)
{
    struct stat status;
    if (!folder_make(path) || stat(path, &status) != 0) return false;
    if (!S_ISDIR(status.st_mode) || status.st_uid != geteuid()) return false;
    return !(status.st_mode & (S_IRWXG | S_IRWXO)) || chmod(path, status.st_mode & S_IRWXU) == 0;
}

bool folder_list(const char *path, folder_visitor *visit, void *argument)
{
    DIR *folder = opendir(path);
    if (!folder) return true;
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    bool going = true;
    for (const struct dirent *entry = readdir(folder); entry && going; entry = readdir(folder)) {
        struct stat status;
        if (fstatat(dirfd(folder), entry->d_name, &status, AT_SYMLINK_NOFOLLOW) != 0 || !S_ISREG(status.st_mode))
            continue;
        double age =
            (double)(now.tv_sec - status.st_mtim.tv_sec) + 1e-9 * (double)(now.tv_nsec - status.st_mtim.tv_nsec);
        going = visit(argument, (folder_item){entry->d_name, (uint64_t)status.st_size, age});
    }
    closedir(folder);
    return going;
}

void file_touch(const char *path)
{
    /* The file system's own clock ticks too slowly to order uses that follow each other closely. */
    struct timespec times[2];
    clock_gettime(CLOCK_REALTIME, &times[0]);
    times[1] = times[0];
    utimensat(AT_FDCWD, path, times, AT_SYMLINK_NOFOLLOW);
}

void file_remove(const char *path) { unlink(path); }
