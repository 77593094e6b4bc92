#include "demo/demo.h"

#include "demo/scenes.h"
#include "failure.h"
#include "text.h"

#include <string.h>

static const char *const names[] = {"temple", "sketch", NULL};
static demo_builder *const builders[] = {demo_build_temple, demo_build_sketch};

static scree_status find_demo(const char *name, size_t *index, scree_error *error)
{
    for (*index = 0; *index < sizeof builders / sizeof *builders; ++*index)
        if (strcmp(names[*index], name) == 0) return SCREE_OK;
    return FAIL_USAGE(error, "unknown demo '%s'; choose %s", name, phrase_choices(names).text);
}

scree_status demo_check_name(const char **name, scree_error *error)
{
    size_t index;
    if (!*name) *name = names[0];
    return find_demo(*name, &index, error);
}

scree_status demo_build(scree_context *context, const char *name, scree_scene *scene, demo *out, scree_error *error)
{
    size_t index;
    TRY(find_demo(name, &index, error));
    return builders[index](context, scene, out, error);
}

void demo_release(demo *built)
{
    while (built->asset_count > 0)
        scree_asset_destroy(built->assets[--built->asset_count]);
}
