#include "commands/commands.h"
#include "failure.h"
#include "flags.h"
#include "json.h"
#include "terminal.h"

static scree_status run(scree_context *context, const request *asked, scree_error *error)
{
    scree_asset *asset;
    TRY(scree_asset_open(context, asked->input, &asset, error));
    scree_status status = scree_asset_verify(asset, error);
    scree_asset_destroy(asset);
    if (status != SCREE_OK) return status;

    if (asked->json) return json_print(json_pack("{so sb}", "file", json_file_name(asked->input), "ok", true), error);
    terminal_say("%s: ok", asked->input);
    return SCREE_OK;
}

const command verify_command = {
    .name = "verify",
    .operands = "FILE.scree",
    .summary = "Check a .scree file for damage",
    .details = "Checks every byte against its checksum, and the hierarchy against its invariants.",
    .examples = {"dragon.scree"},
    .flag_groups = FLAGS_GENERAL,
    .run = run,
};
