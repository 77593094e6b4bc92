/* Opens whatever kind of file a user names. */
#include "api/cache.h"
#include "base/error.h"
#include "format/asset.h"

scree_status scree_asset_load(scree_context *context, const char *path, const scree_build_options *options,
                              scree_asset **out, scree_error *error)
{
    *out = NULL;
    bool built;
    TRY(asset_recognize(path, &built, error));
    /* By name too, so that a .scree file with a damaged start is reported as one. */
    if (built || path_has_extension(path, ".scree")) return scree_asset_open(context, path, out, error);
    return cache_build(context, path, options, out, error);
}
