/* Reading Wavefront OBJ, with its MTL files, into a draft. */
#ifndef SCREE_IMPORT_OBJ_H
#define SCREE_IMPORT_OBJ_H

#include "import/byte_stream.h"
#include "import/draft.h"

/* Whether the text at the start of a file is that of an OBJ file. */
bool obj_recognize(const char *text);
scree_status obj_read(byte_stream *bytes, mesh_draft *draft, scree_error *error);

#endif
