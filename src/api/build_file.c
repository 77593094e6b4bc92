/* Builds a mesh file without holding it in memory. */
#include "base/error.h"
#include "build/build.h"
#include "import/import.h"

scree_status scree_asset_build_file(scree_context *context, const char *path, const scree_build_options *options,
                                    scree_asset **out, scree_error *error)
{
    *out = NULL;
    mesh_columns mesh;
    TRY(import_mesh(context, path, &mesh, error));
    scree_status status = build_asset(context, &mesh, options, out, error);
    mesh_columns_release(&mesh);
    return status;
}
