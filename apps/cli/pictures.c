#include "pictures.h"

#include "destination.h"
#include "failure.h"
#include "preview.h"

#include <stdlib.h>

typedef struct picture_kind {
    const char *flag;
    const char *extensions[6];
    scree_output output;
    uint32_t channels;
    scree_sample_type type;
    preview_painter *preview; /* For formats that hold bytes. */
} picture_kind;

static const picture_kind kinds[OUTPUT_SLOTS] = {
    {"-o", {".png", ".jpg", ".jpeg", ".exr", ".npy"}, SCREE_OUTPUT_COLOR, 3, SCREE_SAMPLE_FLOAT, NULL},
    {"--depth", {".npy", ".exr", ".png"}, SCREE_OUTPUT_DEPTH, 1, SCREE_SAMPLE_FLOAT, preview_depth},
    {"--normals", {".npy", ".exr", ".png"}, SCREE_OUTPUT_NORMALS, 3, SCREE_SAMPLE_FLOAT, preview_normals},
    {"--ids", {".npy", ".exr"}, SCREE_OUTPUT_IDS, 2, SCREE_SAMPLE_UINT32, NULL},
};

bool pictures_any(const request *asked)
{
    for (int slot = 0; slot < OUTPUT_SLOTS; slot++)
        if (asked->outputs[slot]) return true;
    return false;
}

bool pictures_numbered(const request *asked)
{
    for (int slot = 0; slot < OUTPUT_SLOTS; slot++)
        if (asked->outputs[slot] && destination_is_numbered(asked->outputs[slot])) return true;
    return false;
}

scree_status pictures_check(const request *asked, size_t frame, scree_error *error)
{
    file_name names[OUTPUT_SLOTS];
    const char *paths[OUTPUT_SLOTS] = {0};
    for (int slot = 0; slot < OUTPUT_SLOTS; slot++) {
        const char *pattern = asked->outputs[slot];
        if (!pattern) continue;
        TRY(destination_check_extension(kinds[slot].flag, pattern, kinds[slot].extensions, error));
        TRY(destination_for_frame(pattern, frame, &names[slot], error));
        paths[slot] = names[slot].text;
    }
    return destination_check(asked, paths, error);
}

/* `bytes` is NULL for a format that takes the samples as they are. */
static scree_status read_pixels(const shot *take, const picture_kind *kind, size_t pixel_count, void *samples,
                                uint8_t *bytes, scree_error *error)
{
    if (bytes && !kind->preview) return scree_renderer_read(take->renderer, 0, SCREE_OUTPUT_DISPLAY, bytes, error);
    TRY(scree_renderer_read(take->renderer, 0, kind->output, samples, error));
    if (bytes) kind->preview(samples, pixel_count, bytes);
    return SCREE_OK;
}

static scree_status write_picture(const shot *take, const picture_kind *kind, const char *path, scree_error *error)
{
    const scree_view *view = take->path.views;
    size_t pixel_count = (size_t)view->width * view->height, sample_count = pixel_count * kind->channels;
    float *samples = malloc(sample_count * (sizeof(float) + sizeof(uint8_t)));
    if (!samples) return FAIL_MEMORY(error);

    scree_image image = {view->width, view->height, kind->channels, kind->type, samples};
    scree_image_format format = scree_image_format_of(path);
    uint8_t *bytes = NULL;
    if (format == SCREE_IMAGE_PNG || format == SCREE_IMAGE_JPEG) {
        image.pixels = bytes = (uint8_t *)(samples + sample_count);
        image.type = SCREE_SAMPLE_UINT8;
    }
    scree_status status = read_pixels(take, kind, pixel_count, samples, bytes, error);
    if (status == SCREE_OK) status = scree_image_write(take->context, &image, path, error);
    free(samples);
    return status;
}

scree_status pictures_write(const shot *take, size_t frame, scree_error *error)
{
    /* A numbered name may run into an input at any frame, not only the first. */
    TRY(pictures_check(take->asked, frame, error));
    for (int slot = 0; slot < OUTPUT_SLOTS; slot++) {
        const char *pattern = take->asked->outputs[slot];
        if (!pattern || (frame + 1 < take->path.count && !destination_is_numbered(pattern))) continue;
        file_name name;
        TRY(destination_for_frame(pattern, frame, &name, error));
        TRY(write_picture(take, &kinds[slot], name.text, error));
    }
    return SCREE_OK;
}
