#include "import/import.h"

#include "import/obj.h"
#include "import/ply.h"

/* The kind of file is told from this much of its start. */
enum { TELLING_BYTES = 64 << 10 };

static scree_status read_any_kind(byte_stream *bytes, mesh_draft *draft, scree_error *error)
{
    TRY(byte_stream_skip_mark(bytes, error));
    TRY(byte_stream_fill(bytes, TELLING_BYTES, error));
    if (strspn(bytes->at, " \t\r\n") == bytes->available && bytes->ended)
        return fail(error, SCREE_ERROR_FORMAT, "%s: is empty", bytes->path);
    if (ply_recognize(bytes->at)) return ply_read(bytes, draft, error);
    if (obj_recognize(bytes->at)) return obj_read(bytes, draft, error);
    return fail(error, SCREE_ERROR_FORMAT, "%s: is not a PLY file or an OBJ file", bytes->path);
}

scree_status import_mesh(scree_context *context, const char *path, mesh_columns *out, scree_error *error)
{
    *out = (mesh_columns){0};
    mesh_draft draft = draft_make(context, path);
    byte_stream bytes;
    scree_status status = byte_stream_open(&bytes, context, path, "Reading", error);
    if (status == SCREE_OK) status = read_any_kind(&bytes, &draft, error);
    byte_stream_close(&bytes);
    if (status == SCREE_OK) status = draft_finish(&draft, out, error);
    draft_release(&draft);
    return status;
}
