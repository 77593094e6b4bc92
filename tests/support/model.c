#include "support/model.h"

model model_build(scree_context *context, scree_mesh shape)
{
    model built = {shape, reference_make(&shape), NULL};
    CHECK_OK(scree_asset_build(context, &shape, NULL, &built.asset, &error));
    CHECK_OK(scree_asset_verify(built.asset, &error));
    return built;
}

void model_release(model *built)
{
    scree_asset_destroy(built->asset);
    reference_release(&built->surface);
    shape_release(&built->mesh);
}

scree_context *context_with(uint32_t threads, scree_instructions instructions)
{
    scree_context_options options = {.threads = threads, .instructions = instructions};
    scree_context *context;
    scree_error error;
    scree_status status = scree_context_create(&options, &context, &error);
    CHECK(status == SCREE_OK || status == SCREE_ERROR_UNSUPPORTED, "%s", error.message);
    return context;
}

scree_mesh *take_cut(const scree_asset *asset, scree_cut_options options, double *achieved_error)
{
    scree_mesh *cut;
    CHECK_OK(scree_asset_cut(asset, &options, &cut, achieved_error, &error));
    return cut;
}
