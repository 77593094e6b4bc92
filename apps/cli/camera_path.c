#include "camera_path.h"

#include "failure.h"
#include "terminal.h"
#include "vector.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"
#define SEPARATORS " \t\r\n,;\""
#define FAIL_AT(at, error, format, ...)                                                                                \
    FAIL(error, SCREE_ERROR_FORMAT, "%s: line %zu: " format, (at)->file, (at)->line, __VA_ARGS__)

enum { COLUMNS = 7 };

typedef struct reader {
    const char *file;
    size_t line;
    const scree_view *settings;
    camera_path *path;
} reader;

typedef struct row {
    double numbers[COLUMNS];
    size_t number_count; /* May exceed COLUMNS. */
    const char *word;    /* The first field that is no finite number. */
} row;

scree_status camera_path_append(camera_path *path, const scree_view *view, scree_error *error)
{
    if (path->count == path->capacity) {
        size_t capacity = 2 * path->capacity + 16;
        scree_view *views = reallocarray(path->views, capacity, sizeof *views);
        if (!views) return FAIL_MEMORY(error);
        path->views = views;
        path->capacity = capacity;
    }
    path->views[path->count++] = *view;
    return SCREE_OK;
}

/* A spreadsheet's #N/A or #DIV/0! is no comment: taken as one, it would drop a view unseen. */
static void cut_comment(char *text)
{
    char *mark = strchr(text, '#');
    if (!mark) return;
    size_t name = strspn(mark + 1, "ABCDEFGHIJKLMNOPQRSTUVWXYZ/0");
    bool failed_cell = strncmp(mark, "#N/A", 4) == 0 || (name > 0 && (mark[name + 1] == '!' || mark[name + 1] == '?'));
    if (!failed_cell) *mark = '\0';
}

static row split_row(char *text)
{
    row fields = {0};
    cut_comment(text);
    char *rest;
    for (char *field = strtok_r(text, SEPARATORS, &rest); field; field = strtok_r(NULL, SEPARATORS, &rest)) {
        char *end;
        double number = strtod(field, &end);
        if (*end || !isfinite(number)) {
            if (!fields.word) fields.word = field;
        } else if (fields.number_count++ < COLUMNS) {
            fields.numbers[fields.number_count - 1] = number;
        }
    }
    return fields;
}

static scree_status add_view(const reader *at, const row *fields, scree_error *error)
{
    if (fields->word) return FAIL_AT(at, error, "'%.40s' is not a finite number", fields->word);
    if (fields->number_count != COLUMNS)
        return FAIL_AT(at, error, "found %zu numbers, but a view has 7: eye xyz, target xyz and angle%s",
                       fields->number_count, fields->number_count > COLUMNS ? " (decimals take a point: 1.5)" : "");

    scree_view view = *at->settings;
    vector eye = vector_load(fields->numbers), target = vector_load(fields->numbers + 3);
    vector_store(eye, view.position);
    vector_store(target, view.focal_point);
    view.view_angle_degrees = fields->numbers[6];
    if (view.view_angle_degrees <= 0 || view.view_angle_degrees >= 180)
        return FAIL_AT(at, error, "the angle is %g; it must lie between 0 and 180 degrees", view.view_angle_degrees);
    if (vector_equal(eye, target))
        return FAIL_AT(at, error, "the eye and the target are both at %g,%g,%g", eye.x, eye.y, eye.z);
    return camera_path_append(at->path, &view, error);
}

static scree_status read_line(const reader *at, char *text, scree_error *error)
{
    if (strncmp(text, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)) == 0) text += strlen(BYTE_ORDER_MARK);

    row fields = split_row(text);
    if (fields.number_count > 0 || (fields.word && at->path->count > 0)) return add_view(at, &fields, error);
    if (fields.word)
        terminal_say("scree: %s: line %zu: skipped as a heading; columns are read as eye xyz, target xyz, angle",
                     at->file, at->line);
    return SCREE_OK;
}

/* getline stops at LF only, but a lone CR ends a line too. */
static scree_status read_piece(reader *at, char *text, size_t length, scree_error *error)
{
    if (memchr(text, '\0', length)) return FAIL_AT(at, error, "%s", "holds a zero byte; save the file as UTF-8 text");
    do {
        TRY(read_line(at, strsep(&text, "\r"), error));
        at->line++;
    } while (text && *text != '\n');
    return SCREE_OK;
}

static scree_status read_lines(reader *at, FILE *stream, scree_error *error)
{
    char *text = NULL;
    size_t capacity = 0;
    scree_status status = SCREE_OK;
    ssize_t length;
    while (status == SCREE_OK && (length = getline(&text, &capacity, stream)) >= 0)
        status = read_piece(at, text, (size_t)length, error);
    if (status == SCREE_OK && !feof(stream)) status = FAIL(error, SCREE_ERROR_IO, "%s: %s", at->file, strerror(errno));
    free(text);
    return status;
}

scree_status camera_path_read(camera_path *path, const char *file, const scree_view *settings, scree_error *error)
{
    FILE *stream = fopen(file, "r");
    if (!stream) return FAIL(error, SCREE_ERROR_IO, "%s: %s", file, strerror(errno));
    scree_status status =
        read_lines(&(reader){.file = file, .line = 1, .settings = settings, .path = path}, stream, error);
    fclose(stream);
    if (status == SCREE_OK && path->count == 0)
        return FAIL(error, SCREE_ERROR_FORMAT, "%s: holds no views; a line is eye xyz, target xyz and angle", file);
    return status;
}
