/* Reading the MTL files that an OBJ file names. */
#ifndef SCREE_IMPORT_MTL_H
#define SCREE_IMPORT_MTL_H

#include "import/text.h"
#include "scree/mesh.h"

/* Gives the material that a definition is to fill in, or NULL to skip it. */
typedef scree_material *mtl_finder(void *argument, text_span name);

/* Reads the library that `model` calls `name`. One that is missing or malformed is logged, and is not a failure. */
scree_status mtl_read(const scree_context *context, const char *model, const char *name, mtl_finder *find,
                      void *argument, scree_error *error);

#endif
