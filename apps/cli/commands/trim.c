#include "asset_report.h"
#include "commands/commands.h"
#include "destination.h"
#include "failure.h"
#include "flags.h"
#include "terminal.h"
#include "text.h"

static scree_status prepare(request *asked, scree_error *error)
{
    if (!asked->outputs[OUTPUT_MAIN]) return FAIL_USAGE(error, "trim needs -o OUT.scree");
    if (!asked->trim_bytes && !asked->cut_error.given && !asked->cut_triangles)
        return FAIL_USAGE(error, "trim needs --size, --error or --triangles");
    return destination_prepare_asset(asked, error);
}

static scree_status save(const request *asked, const scree_asset *whole, const scree_asset *trimmed, scree_error *error)
{
    const char *path = asked->outputs[OUTPUT_MAIN];
    TRY(scree_asset_save(trimmed, path, error));
    scree_asset_info info = scree_asset_describe(trimmed);
    terminal_say("wrote %s: %s, from %s", path, phrase_bytes(info.file_bytes).text,
                 phrase_bytes(scree_asset_describe(whole).file_bytes).text);
    return asked->json ? json_print(asset_report_json(path, &info), error) : SCREE_OK;
}

static scree_status run(scree_context *context, const request *asked, scree_error *error)
{
    scree_trim_options options = {
        .error = asked->cut_error.value, .max_triangles = asked->cut_triangles, .max_bytes = asked->trim_bytes};
    scree_asset *whole, *trimmed;
    TRY(scree_asset_load(context, asked->input, NULL, &whole, error));
    scree_status status = scree_asset_trim(whole, &options, &trimmed, error);
    if (status == SCREE_OK) status = save(asked, whole, trimmed, error);
    scree_asset_destroy(trimmed);
    scree_asset_destroy(whole);
    return status;
}

const command trim_command = {
    .name = "trim",
    .operands = "INPUT -o OUT.scree",
    .summary = "Make a smaller .scree file by dropping the finest detail",
    .details = "Needs no source mesh. Give one limit or several; the one that drops the most counts.",
    .examples = {"dragon.scree -o small.scree --size 500K", "survey.scree -o coarse.scree --error 0.01"},
    .flag_groups = FLAGS_TRIM | FLAGS_GENERAL,
    .prepare = prepare,
    .run = run,
};
