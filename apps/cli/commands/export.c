#include "commands/commands.h"
#include "destination.h"
#include "failure.h"
#include "flags.h"
#include "json.h"
#include "terminal.h"
#include "text.h"

static scree_status prepare(request *asked, scree_error *error)
{
    const char *path = asked->outputs[OUTPUT_MAIN];
    /* No default name: it would usually be that of the source mesh. */
    if (!path) return FAIL_USAGE(error, "export needs -o OUT.ply");
    if (asked->cut_error.given && asked->cut_triangles)
        return FAIL_USAGE(error, "give --error or --triangles, not both");
    TRY(destination_check(asked, asked->outputs, error));
    return destination_check_extension("-o", path, (const char *[]){".ply", NULL}, error);
}

static scree_status write_cut(scree_context *context, const request *asked, const scree_mesh *cut, double bound,
                              scree_error *error)
{
    const char *path = asked->outputs[OUTPUT_MAIN];
    TRY(scree_mesh_write(context, cut, path, error));
    terminal_say("wrote %s: %s triangles, within %.3g of the source", path, phrase_count(cut->triangle_count).text,
                 bound);
    if (!asked->json) return SCREE_OK;
    return json_print(json_pack("{so sI sI sf}", "file", json_file_name(path), "triangles",
                                (json_int_t)cut->triangle_count, "vertices", (json_int_t)cut->vertex_count, "error",
                                bound),
                      error);
}

static scree_status run(scree_context *context, const request *asked, scree_error *error)
{
    scree_cut_options options = scree_cut_options_default();
    options.error = asked->cut_error.value;
    options.max_triangles = asked->cut_triangles;
    options.positions_only = asked->positions_only;

    scree_asset *asset;
    TRY(scree_asset_load(context, asked->input, NULL, &asset, error));
    scree_mesh *cut;
    double bound;
    scree_status status = scree_asset_cut(asset, &options, &cut, &bound, error);
    if (status == SCREE_OK) status = write_cut(context, asked, cut, bound, error);
    scree_mesh_destroy(cut);
    scree_asset_destroy(asset);
    return status;
}

const command export_command = {
    .name = "export",
    .operands = "INPUT -o OUT.ply",
    .summary = "Write a crack-free, simpler mesh, by error or by triangle budget",
    .details = "INPUT is a .scree file, or a mesh file, which is built on the way.",
    .examples = {"dragon.scree -o coarse.ply --error 0.001",
                 "dragon.scree -o collision.ply --triangles 2000 --positions-only"},
    .flag_groups = FLAGS_EXPORT | FLAGS_GENERAL,
    .prepare = prepare,
    .run = run,
};
