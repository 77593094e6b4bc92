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

static void run_backward(void *user, uint32_t count, void (*task)(void *argument, uint32_t i), void *argument)
{
    (void)user;
    while (count > 0)
        task(argument, --count);
}

scree_context *context_with_task_hook(uint32_t threads)
{
    scree_context *context;
    CHECK_OK(scree_context_create(&(scree_context_options){.threads = threads, .hooks.run_tasks = run_backward},
                                  &context, &error));
    return context;
}

file_content asset_bytes(const scree_asset *asset)
{
    scratch_path path = scratch("bytes.scree");
    CHECK_OK(scree_asset_save(asset, path.text, &error));
    return load_file(path.text);
}

void check_same_bytes(file_content found, file_content expected)
{
    CHECK(found.size == expected.size && memcmp(found.bytes, expected.bytes, found.size) == 0,
          "files of %zu and %zu bytes differ", found.size, expected.size);
    free(found.bytes);
}

scree_mesh *take_cut(const scree_asset *asset, scree_cut_options options, double *achieved_error)
{
    scree_mesh *cut;
    CHECK_OK(scree_asset_cut(asset, &options, &cut, achieved_error, &error));
    return cut;
}
