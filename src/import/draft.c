#include "import/draft.h"

#include "base/context.h"
#include "base/maths.h"
#include "import/triangulate.h"

enum { MEMORY_PER_CORNER = 1024, CORNERS_ALWAYS_ALLOWED = 1 << 14, CORNERS_NEVER_ALLOWED = 1 << 26 };

mesh_draft draft_make(const scree_context *context, const char *name)
{
    return (mesh_draft){.mesh = {.context = context, .name = name},
                        .indices = writer_make(context, sizeof(uint32_t)),
                        .fans = writer_make(context, sizeof(fan_run))};
}

void draft_release(mesh_draft *draft)
{
    mesh_columns_release(&draft->mesh);
    writer_release(&draft->indices);
    writer_release(&draft->fans);
}

size_t draft_most_corners(const scree_context *context)
{
    return CLAMP(context->memory_bytes / MEMORY_PER_CORNER, CORNERS_ALWAYS_ALLOWED, CORNERS_NEVER_ALLOWED);
}

scree_status draft_count_triangles(mesh_draft *draft, uint64_t added, scree_error *error)
{
    if (added > SCREE_MAX_TRIANGLES - draft->mesh.triangle_count)
        return fail(error, SCREE_ERROR_LIMIT, "%s: has more than the limit of %u triangles", draft->mesh.name,
                    SCREE_MAX_TRIANGLES);
    draft->mesh.triangle_count += (uint32_t)added;
    return SCREE_OK;
}

scree_status draft_finish(mesh_draft *draft, mesh_columns *out, scree_error *error)
{
    if (!draft->mesh.triangle_count)
        return fail(error, SCREE_ERROR_FORMAT, "%s: has no triangles: no face has three corners", draft->mesh.name);
    TRY(writer_finish(&draft->indices, &draft->mesh.indices, error));
    column fans = {0};
    TRY(writer_finish(&draft->fans, &fans, error));
    scree_status status = triangulate_fans(&draft->mesh, &fans, error);
    column_release(&fans);
    TRY(status);
    *out = draft->mesh;
    draft->mesh = (mesh_columns){0};
    return SCREE_OK;
}
