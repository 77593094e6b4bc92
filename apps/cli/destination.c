#include "destination.h"

#include "failure.h"
#include "text.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

#define FRAME_OPENING "{frame"

static const char *last_component(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

static file_name folder_of(const char *path)
{
    file_name folder = {"./"};
    int length = (int)(last_component(path) - path);
    if (length > 0) snprintf(folder.text, sizeof folder.text, "%.*s", length, path);
    return folder;
}

bool name_has_extension(const char *path, const char *extension)
{
    const char *dot = strrchr(path, '.');
    return dot && strcasecmp(dot, extension) == 0;
}

void destination_choose(request *asked, const char *source, const char *extension)
{
    const char *name = last_component(source);
    size_t length = strlen(name) - (name_has_extension(name, ".gz") ? strlen(".gz") : 0);
    const char *dot = memrchr(name, '.', length);
    if (dot && dot > name) length = (size_t)(dot - name);
    snprintf(asked->default_output, sizeof asked->default_output, "%.*s%s", (int)length, name, extension);
    asked->outputs[OUTPUT_MAIN] = asked->default_output;
}

scree_status destination_check_extension(const char *flag, const char *path, const char *const *extensions,
                                         scree_error *error)
{
    for (const char *const *extension = extensions; *extension; extension++)
        if (name_has_extension(path, *extension)) return SCREE_OK;
    return FAIL_USAGE(error, "%s %s: the name must end in %s", flag, path, phrase_choices(extensions).text);
}

static bool same_existing_file(const char *path, const char *other)
{
    struct stat one, two;
    return stat(path, &one) == 0 && stat(other, &two) == 0 && one.st_dev == two.st_dev && one.st_ino == two.st_ino;
}

static bool same_file(const char *path, const char *other)
{
    if (!other) return false;
    bool same_name = strcmp(last_component(path), last_component(other)) == 0;
    return same_existing_file(path, other) ||
           (same_name && same_existing_file(folder_of(path).text, folder_of(other).text));
}

static scree_status check_writable(const char *path, scree_error *error)
{
    file_name folder = folder_of(path);
    if (access(folder.text, W_OK | X_OK) != 0)
        return FAIL(error, SCREE_ERROR_IO, "%s: cannot write in the folder %s: %s", path, folder.text, strerror(errno));

    struct stat existing;
    int problem = stat(path, &existing) == 0 ? 0 : errno;
    if (!problem && S_ISDIR(existing.st_mode)) problem = EISDIR;
    if (problem && problem != ENOENT) return FAIL(error, SCREE_ERROR_IO, "%s: %s", path, strerror(problem));
    return SCREE_OK;
}

scree_status destination_check(const request *asked, const char *const paths[OUTPUT_SLOTS], scree_error *error)
{
    for (int slot = 0; slot < OUTPUT_SLOTS; slot++) {
        const char *path = paths[slot];
        if (!path) continue;
        if (same_file(path, asked->input) || same_file(path, asked->instances) || same_file(path, asked->camera_path))
            return FAIL_USAGE(error, "%s is an input; give the output another name", path);
        for (int earlier = 0; earlier < slot; earlier++)
            if (same_file(path, paths[earlier])) return FAIL_USAGE(error, "%s is named for two outputs", path);
        TRY(check_writable(path, error));
    }
    return SCREE_OK;
}

scree_status destination_prepare_asset(request *asked, scree_error *error)
{
    const char *path = asked->outputs[OUTPUT_MAIN];
    memcpy(asked->default_scratch, folder_of(path).text, sizeof asked->default_scratch);
    TRY(destination_check(asked, asked->outputs, error));
    return destination_check_extension("-o", path, (const char *[]){".scree", NULL}, error);
}

bool destination_is_numbered(const char *pattern) { return strstr(pattern, FRAME_OPENING) != NULL; }

/* Reads the "}" or ":4}" after FRAME_OPENING. Returns the text that follows, or NULL when it is neither. */
static const char *read_frame_digits(const char *text, int *digits)
{
    *digits = 1;
    if (text[0] == ':' && text[1] >= '1' && text[1] <= '9') {
        *digits = text[1] - '0';
        text += 2;
    }
    return text[0] == '}' ? text + 1 : NULL;
}

scree_status destination_for_frame(const char *pattern, size_t frame, file_name *out, scree_error *error)
{
    size_t used = 0;
    const char *rest = pattern;
    do {
        const char *opening = strstr(rest, FRAME_OPENING);
        char *end = out->text + used;
        size_t room = sizeof out->text - used;
        if (opening) {
            int digits;
            const char *after = read_frame_digits(opening + strlen(FRAME_OPENING), &digits);
            if (!after) return FAIL_USAGE(error, "%s: write {frame}, or {frame:4} for four digits", pattern);
            used += (size_t)snprintf(end, room, "%.*s%0*zu", (int)(opening - rest), rest, digits, frame);
            rest = after;
        } else {
            used += (size_t)snprintf(end, room, "%s", rest);
            rest = NULL;
        }
        if (used >= sizeof out->text) return FAIL(error, SCREE_ERROR_IO, "%.60s...: the name is too long", pattern);
    } while (rest);
    return SCREE_OK;
}
