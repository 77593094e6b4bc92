/* Builds an asset from a mesh of any size, within the context's memory. */
#ifndef SCREE_BUILD_BUILD_H
#define SCREE_BUILD_BUILD_H

#include "base/mesh_columns.h"
#include "scree/asset.h"

/* Releases the columns as soon as it has read them. */
scree_status build_asset(scree_context *context, mesh_columns *mesh, const scree_build_options *options,
                         scree_asset **out, scree_error *error);

#endif
