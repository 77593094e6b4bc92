#include "scree/mesh.h"

#include "base/error.h"
#include "base/owned_mesh.h"
#include "import/ply.h"

scree_status scree_mesh_read(scree_context *context, const char *path, scree_mesh **out, scree_error *error)
{
    *out = NULL;
    mesh_draft draft = {.context = context, .mesh = owned_mesh_create(context, path)};
    if (!draft.mesh) return fail_memory(error);
    byte_stream bytes;
    scree_status status = byte_stream_open(&bytes, context, path, error);
    if (status == SCREE_OK) status = ply_read(&bytes, &draft, error);
    byte_stream_close(&bytes);
    if (status == SCREE_OK) status = draft_finish(&draft, out, error);
    draft_release(&draft);
    return status;
}
