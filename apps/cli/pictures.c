#include "pictures.h"

#include "camera.h"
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

/* A picture's buffer holds the renderer's samples, the bytes of a format that cannot take those, or both. */
typedef struct buffer_layout {
    size_t pixel_count, sample_bytes, painted_bytes;
} buffer_layout;

static buffer_layout lay_out(const picture_kind *kind, const char *path, const scree_view *view)
{
    scree_image_format format = scree_image_format_of(path);
    bool painted = format == SCREE_IMAGE_PNG || format == SCREE_IMAGE_JPEG;
    size_t pixel_count = (size_t)view->width * view->height, sample_count = pixel_count * kind->channels;
    return (buffer_layout){pixel_count, painted && !kind->preview ? 0 : sample_count * sizeof(float),
                           painted ? sample_count : 0};
}

uint64_t pictures_bytes(const request *asked)
{
    scree_view view = scree_view_default();
    camera_apply_settings(asked, &view);
    size_t most = 0;
    for (int slot = 0; slot < OUTPUT_SLOTS; slot++) {
        if (!asked->outputs[slot]) continue;
        buffer_layout layout = lay_out(&kinds[slot], asked->outputs[slot], &view);
        if (layout.sample_bytes + layout.painted_bytes > most) most = layout.sample_bytes + layout.painted_bytes;
    }
    return most;
}

static scree_status write_picture(const shot *take, const picture_kind *kind, const char *path, scree_error *error)
{
    const scree_view *view = take->path.views;
    buffer_layout layout = lay_out(kind, path, view);
    void *buffer = malloc(layout.sample_bytes + layout.painted_bytes);
    if (!buffer) return FAIL_MEMORY(error);

    scree_image image = {view->width, view->height, kind->channels, kind->type, buffer};
    scree_output output = layout.sample_bytes ? kind->output : SCREE_OUTPUT_DISPLAY;
    scree_status status = scree_renderer_read(take->renderer, 0, output, buffer, error);
    if (status == SCREE_OK && layout.painted_bytes) {
        uint8_t *painted = (uint8_t *)buffer + layout.sample_bytes;
        if (kind->preview) kind->preview(buffer, layout.pixel_count, painted);
        image.pixels = painted;
        image.type = SCREE_SAMPLE_UINT8;
    }
    if (status == SCREE_OK) status = scree_image_write(take->context, &image, path, error);
    free(buffer);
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
