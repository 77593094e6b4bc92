/* The stages of a build, in order. */
#ifndef SCREE_BUILD_STAGES_H
#define SCREE_BUILD_STAGES_H

#include "build/hierarchy.h"
#include "build/source.h"

/* Makes a group of each cell of the source, and simplifies it. */
scree_status build_first_level(hierarchy *tree, source_mesh *source, scree_error *error);

/* Groups, simplifies and splits until a root remains. */
scree_status build_levels(hierarchy *tree, scree_error *error);

/* Each raises the groups' distances until they hold in one direction. */
scree_status measure_from_source(hierarchy *tree, scree_error *error);
scree_status measure_to_source(hierarchy *tree, scree_error *error);

/* What the first two do to each group: stores its page, and its replacements if it can be reduced to about `share` of
 * its triangles. `result` has its links. */
scree_status reduce_group(hierarchy *tree, uint32_t worker, patch *piece, const page_content *content, double share,
                          group_result *result, scree_error *error);

#endif
