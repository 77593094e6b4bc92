/* Polygons are cut only after the whole file is read, because faces may come before the vertices. */
#ifndef SCREE_IMPORT_TRIANGULATE_H
#define SCREE_IMPORT_TRIANGULATE_H

#include "base/mesh_columns.h"

/* Cuts anew each polygon in `fans`, a column of fan_run, for which a fan is wrong. Corners keep their attributes. */
scree_status triangulate_fans(mesh_columns *mesh, const column *fans, scree_error *error);

#endif
