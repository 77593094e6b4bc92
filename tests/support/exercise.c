#include "support/exercise.h"

#include "base/error.h"
#include "support/studio.h"

enum { SIDE = 16 };

static scree_status cut(const scree_asset *asset, scree_cut_options options, scree_error *error)
{
    scree_mesh *mesh;
    TRY(scree_asset_cut(asset, &options, &mesh, NULL, error));
    for (uint32_t corner = 0; corner < 3 * mesh->triangle_count; corner++)
        CHECK(mesh->indices[corner] < mesh->vertex_count &&
                  isfinite(length(mesh_position(mesh, mesh->indices[corner]))),
              "corner %u of a cut has no position", corner);
    scree_mesh_destroy(mesh);
    return SCREE_OK;
}

static scree_status draw_frames(scree_renderer *renderer, uint32_t materials, scree_error *error)
{
    scree_view views[] = {view_from(xyz(0, 0.5, 1.5), xyz(0, 0, 0), SIDE, SIDE),
                          view_from(xyz(0, 0, 5), xyz(0, 0, 0), 8, 8)};
    views[0].error_px = 0;
    TRY(scree_renderer_draw(renderer, views, COUNT_OF(views), NULL, NULL, error));
    uint32_t ids[SIDE * SIDE][2];
    TRY(scree_renderer_read(renderer, 0, SCREE_OUTPUT_IDS, ids, error));
    for (size_t pixel = 0; pixel < COUNT_OF(ids); pixel++)
        CHECK(ids[pixel][0] == SCREE_NO_ID || ids[pixel][1] < materials, "there is no material %u", ids[pixel][1]);
    return SCREE_OK;
}

static scree_status draw(scree_context *context, const scree_asset *asset, scree_error *error)
{
    scree_scene *scene;
    scree_renderer *renderer = NULL;
    scree_transform identity = scree_transform_identity();
    TRY(scree_scene_create(context, &scene, error));
    scree_status status = scree_scene_add(scene, asset, &identity, 1, NULL, error);
    if (status == SCREE_OK)
        status = scree_renderer_create(scene, &(scree_device_options){.device = SCREE_DEVICE_CPU}, &renderer, error);
    if (status == SCREE_OK) status = draw_frames(renderer, scree_asset_describe(asset).materials, error);
    scree_renderer_destroy(renderer);
    scree_scene_destroy(scene);
    return status;
}

scree_status exercise_asset(scree_context *context, const scree_asset *asset, scree_error *error)
{
    TRY(draw(context, asset, error));
    TRY(cut(asset, scree_cut_options_default(), error));
    scree_asset *trimmed;
    TRY(scree_asset_trim(asset, &(scree_trim_options){.error = 0.3}, &trimmed, error));
    scree_status status = cut(trimmed, (scree_cut_options){.positions_only = true}, error);
    scree_asset_destroy(trimmed);
    return status;
}

static bool accepted(scree_status status, const scree_error *error)
{
    CHECK(status == SCREE_OK || (status == error->status && strstr(error->message, MEMORY_FILE_NAME)),
          "status %d: \"%s\"", status, error->message);
    return status == SCREE_OK;
}

file_fate exercise_resealed(scree_context *context, const void *bytes, size_t size)
{
    memory_file file = {.content = {memcpy(new_array(size, 1), bytes, size), size}};
    reseal(file.content);
    scree_asset *asset;
    scree_error error;
    bool opened = accepted(memory_file_open(context, &file, &asset, &error), &error);
    bool verified = opened && accepted(scree_asset_verify(asset, &error), &error);
    bool used = opened && accepted(exercise_asset(context, asset, &error), &error);
    CHECK(used || !verified, "a file that passes verification cannot be used: %s", error.message);
    scree_asset_destroy(asset);
    free(file.content.bytes);
    return verified ? FILE_VERIFIED : used ? FILE_USABLE : FILE_REFUSED;
}
