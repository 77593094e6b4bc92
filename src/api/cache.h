/* Building a mesh file only once. */
#ifndef SCREE_API_CACHE_H
#define SCREE_API_CACHE_H

#include "scree/asset.h"

/* Gives, and logs, what building the file would. Trouble with the cache itself is never a failure. */
scree_status cache_build(scree_context *context, const char *path, const scree_build_options *options,
                         scree_asset **out, scree_error *error);

#endif
