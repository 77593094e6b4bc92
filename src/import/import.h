/* Reading a mesh file of any kind and size. */
#ifndef SCREE_IMPORT_IMPORT_H
#define SCREE_IMPORT_IMPORT_H

#include "base/mesh_columns.h"

/* `path` becomes the mesh's name, and so must outlive it. On failure there is nothing to release. */
scree_status import_mesh(scree_context *context, const char *path, mesh_columns *out, scree_error *error);

#endif
