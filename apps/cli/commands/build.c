#include "asset_report.h"
#include "commands/commands.h"
#include "destination.h"
#include "failure.h"
#include "flags.h"
#include "stopwatch.h"
#include "terminal.h"
#include "text.h"

static scree_status prepare(request *asked, scree_error *error)
{
    if (name_has_extension(asked->input, ".scree"))
        return FAIL_USAGE(error, "%s is already built; build takes a mesh file", asked->input);
    if (!asked->outputs[OUTPUT_MAIN]) destination_choose(asked, asked->input, ".scree");
    return destination_prepare_asset(asked, error);
}

static scree_status report(const request *asked, const scree_asset_info *info, double seconds, scree_error *error)
{
    const char *path = asked->outputs[OUTPUT_MAIN];
    terminal_say("wrote %s: %s triangles, %s, in %.2f s", path, phrase_count(info->triangles).text,
                 phrase_bytes(info->file_bytes).text, seconds);
    if (!asked->json) return SCREE_OK;
    return json_print(json_joined(asset_report_json(path, info), json_pack("{sf}", "seconds", seconds)), error);
}

static scree_status run(scree_context *context, const request *asked, scree_error *error)
{
    stopwatch start = stopwatch_start();
    scree_build_options options = scree_build_options_default();
    if (asked->precision.given) options.precision = asked->precision.value;

    scree_asset *asset;
    TRY(scree_asset_build_file(context, asked->input, &options, &asset, error));
    scree_status status = scree_asset_save(asset, asked->outputs[OUTPUT_MAIN], error);
    scree_asset_info info = scree_asset_describe(asset);
    scree_asset_destroy(asset);
    return status == SCREE_OK ? report(asked, &info, stopwatch_ms(start) / 1000, error) : status;
}

const command build_command = {
    .name = "build",
    .operands = "INPUT [-o OUT.scree]",
    .summary = "Build a mesh into a .scree file, which opens at once",
    .details = "INPUT is a PLY or OBJ file, and may be gzipped.",
    .examples = {"dragon.ply.gz -o dragon.scree", "survey.ply --precision 0.001 --memory 2G"},
    .flag_groups = FLAGS_BUILD | FLAGS_GENERAL,
    .prepare = prepare,
    .run = run,
};
