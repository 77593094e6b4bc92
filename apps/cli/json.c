#include "json.h"

#include "failure.h"
#include "terminal.h"

#include <stdlib.h>
#include <string.h>

json_t *json_file_name(const char *path)
{
    json_t *name = json_string(path);
    if (name) return name;

    char *ascii = strdup(path);
    for (char *letter = ascii; letter && *letter; letter++)
        if ((unsigned char)*letter > 127) *letter = '?';
    name = json_string(ascii);
    free(ascii);
    return name;
}

json_t *json_joined(json_t *object, json_t *more)
{
    if (json_object_update_new(object, more) == 0) return object;
    json_decref(object);
    return NULL;
}

scree_status json_print(json_t *object, scree_error *error)
{
    char *text = json_dumps(object, JSON_INDENT(2));
    json_decref(object);
    if (!text) return FAIL_MEMORY(error);
    terminal_clear_progress();
    puts(text);
    free(text);
    return SCREE_OK;
}
