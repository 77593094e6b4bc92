/* What every call that takes the caller's mesh checks first. */
#ifndef SCREE_BASE_MESH_CHECK_H
#define SCREE_BASE_MESH_CHECK_H

#include "scree/mesh.h"

/* Passes when the counts are within the limits, the arrays that they call for are there and every index is in range.
 * `name` stands for the mesh in messages. */
scree_status mesh_check(const scree_mesh *mesh, const char *name, scree_error *error);

#endif
