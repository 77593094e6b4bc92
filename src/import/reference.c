#include "import/reference.h"

#include <stdio.h>
#include <string.h>

static bool is_allowed(const char *model, const char *resolved)
{
    char beside[PATH_MAX], folder[PATH_MAX];
    if (path_beside(model, ".", beside) && path_resolve(beside, folder) && path_is_under(resolved, folder)) return true;
    return path_resolve(".", folder) && path_is_under(resolved, folder);
}

static reference_place look_at(const char *model, const char *name, char *resolved)
{
    char path[PATH_MAX];
    if (!path_beside(name[0] == '/' ? "" : model, name, path) || !path_resolve(path, resolved))
        return REFERENCE_MISSING;
    return is_allowed(model, resolved) ? REFERENCE_FOUND : REFERENCE_OUTSIDE;
}

void reference_find(const char *model, const char *name, reference *out)
{
    char slashed[PATH_MAX];
    snprintf(slashed, sizeof slashed, "%s", name);
    for (char *at = strchr(slashed, '\\'); at; at = strchr(at, '\\'))
        *at = '/';
    out->place = look_at(model, slashed, out->path);
    const char *slash = strrchr(slashed, '/');
    if (out->place == REFERENCE_FOUND || !slash || !slash[1]) return;
    reference_place beside = look_at(model, slash + 1, out->path);
    if (beside != REFERENCE_MISSING) out->place = beside;
}
