/* The stages of a build, in order. */
#ifndef SCREE_BUILD_STAGES_H
#define SCREE_BUILD_STAGES_H

#include "build/hierarchy.h"
#include "build/source.h"
#include "scree/asset.h"

/* Cuts the source into the first clusters. */
scree_status cluster_source(hierarchy *tree, const source_mesh *source, scree_error *error);

/* Groups, simplifies and splits until a root remains. */
scree_status build_levels(hierarchy *tree, scree_error *error);

/* Each raises the groups' distances until they hold in one direction. */
scree_status measure_from_source(hierarchy *tree, scree_error *error);
scree_status measure_to_source(hierarchy *tree, scree_error *error);

/* Lays the groups out in pages, coarsest first, and releases the clusters' geometry as it goes. */
scree_status pack_asset(hierarchy *tree, scree_context *context, const scree_mesh *mesh, const char *name,
                        scree_asset **out, scree_error *error);

#endif
