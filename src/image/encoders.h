/* One file_producer for each image format. Each takes an image_job whose image suits the format. */
#ifndef SCREE_IMAGE_ENCODERS_H
#define SCREE_IMAGE_ENCODERS_H

#include "base/file.h"
#include "scree/image.h"

typedef struct image_job {
    const scree_context *context;
    const scree_image *image;
    const char *path;
} image_job;

file_producer encode_png, encode_jpeg, encode_exr, encode_npy;

static inline size_t image_row_bytes(const scree_image *image)
{
    return (size_t)image->width * image->channels * (image->type == SCREE_SAMPLE_UINT8 ? 1 : 4);
}

static inline const uint8_t *image_row(const scree_image *image, uint32_t y)
{
    return (const uint8_t *)image->pixels + y * image_row_bytes(image);
}

#endif
