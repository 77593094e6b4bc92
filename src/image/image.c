#include "scree/image.h"

#include "base/error.h"
#include "image/encoders.h"

enum { BYTES = 1 << SCREE_SAMPLE_UINT8, WORDS = 1 << SCREE_SAMPLE_UINT32 | 1 << SCREE_SAMPLE_FLOAT };
enum { MOST_CHANNELS = 4, OPAQUE = 1 << 1 | 1 << 3, WITH_ALPHA = 1 << 2 | 1 << 4 };

typedef struct format_traits {
    file_producer *encode;
    unsigned types, channel_counts; /* One bit for each that the format holds. */
    uint32_t longest_side;
    const char *holds;
} format_traits;

static const format_traits formats[] = {
    [SCREE_IMAGE_PNG] = {encode_png, BYTES, OPAQUE | WITH_ALPHA, 1000000, "PNG holds 8-bit samples"},
    [SCREE_IMAGE_JPEG] = {encode_jpeg, BYTES, OPAQUE, 65500, "JPEG holds 8-bit samples in 1 or 3 channels"},
    [SCREE_IMAGE_EXR] = {encode_exr, WORDS, OPAQUE | WITH_ALPHA, 1000000, "EXR holds float or uint32 samples"},
    [SCREE_IMAGE_NPY] = {encode_npy, BYTES | WORDS, OPAQUE | WITH_ALPHA, UINT32_MAX, NULL},
};

scree_image_format scree_image_format_of(const char *path)
{
    if (path_has_extension(path, ".png")) return SCREE_IMAGE_PNG;
    if (path_has_extension(path, ".jpg") || path_has_extension(path, ".jpeg")) return SCREE_IMAGE_JPEG;
    if (path_has_extension(path, ".exr")) return SCREE_IMAGE_EXR;
    return path_has_extension(path, ".npy") ? SCREE_IMAGE_NPY : SCREE_IMAGE_UNKNOWN;
}

static scree_status check_image(const scree_image *image, const format_traits *format, const char *path,
                                scree_error *error)
{
    if (!image->pixels || !image->width || !image->height)
        return fail(error, SCREE_ERROR_ARGUMENT, "%s: the image has no pixels", path);
    if (image->channels < 1 || image->channels > MOST_CHANNELS)
        return fail(error, SCREE_ERROR_ARGUMENT, "%s: %u channels: an image has 1 to 4", path, image->channels);
    if ((unsigned)image->type > SCREE_SAMPLE_FLOAT)
        return fail(error, SCREE_ERROR_ARGUMENT, "%s: unknown sample type %u", path, (unsigned)image->type);
    if (!(format->types >> image->type & 1) || !(format->channel_counts >> image->channels & 1))
        return fail(error, SCREE_ERROR_ARGUMENT, "%s: %s; .npy holds any image", path, format->holds);
    if (image->width > format->longest_side || image->height > format->longest_side)
        return fail(error, SCREE_ERROR_LIMIT, "%s: %u by %u pixels: this format's limit is %u a side", path,
                    image->width, image->height, format->longest_side);
    return SCREE_OK;
}

scree_status scree_image_write(scree_context *context, const scree_image *image, const char *path, scree_error *error)
{
    scree_image_format format = scree_image_format_of(path);
    if (format == SCREE_IMAGE_UNKNOWN)
        return fail(error, SCREE_ERROR_UNSUPPORTED, "%s: an image's name must end in .png, .jpg, .exr or .npy", path);
    TRY(check_image(image, &formats[format], path, error));
    return file_write_whole(path, formats[format].encode, &(image_job){context, image, path}, error);
}
