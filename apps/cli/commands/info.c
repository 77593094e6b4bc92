#include "asset_report.h"
#include "commands/commands.h"
#include "failure.h"
#include "flags.h"

static scree_status run(scree_context *context, const request *asked, scree_error *error)
{
    scree_asset *asset;
    TRY(scree_asset_load(context, asked->input, NULL, &asset, error));
    scree_asset_info info = scree_asset_describe(asset);
    scree_asset_destroy(asset);
    if (asked->json) return json_print(asset_report_json(asked->input, &info), error);
    asset_report_print(asked->input, &info);
    return SCREE_OK;
}

const command info_command = {
    .name = "info",
    .operands = "INPUT",
    .summary = "Describe a model, its levels of detail and their sizes",
    .details = "INPUT is a .scree file, or a mesh file, which is built on the way.",
    .examples = {"dragon.scree", "dragon.scree --json"},
    .flag_groups = FLAGS_GENERAL,
    .run = run,
};
