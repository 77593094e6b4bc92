#include "import/reference.h"

#include "base/error.h"
#include "base/journal.h"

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

static void locate(const char *model, const char *name, reference *out)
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

scree_status reference_fingerprint(const scree_context *context, const char *model, const char *name, fingerprint *sum,
                                   scree_error *error)
{
    reference file;
    locate(model, name, &file);
    scree_status status = SCREE_OK;
    if (file.place == REFERENCE_FOUND) status = fingerprint_add_file(context, sum, file.path, NULL, NULL);
    uint32_t outcome[] = {file.place, status};
    digest_add(&sum->content, outcome, sizeof outcome);
    return status == SCREE_ERROR_MEMORY ? fail_memory(error) : SCREE_OK;
}

scree_status reference_find(const scree_context *context, const char *model, const char *name, reference *out,
                            scree_error *error)
{
    journal *notes = journal_find(context);
    if (notes && !text_list_add(context, &notes->references, name, strlen(name))) return fail_memory(error);
    if (notes) TRY(reference_fingerprint(context, model, name, &notes->referenced, error));
    locate(model, name, out);
    return SCREE_OK;
}
