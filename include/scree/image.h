/* Image files. */
#ifndef SCREE_IMAGE_H
#define SCREE_IMAGE_H

#include "scree/context.h"

typedef enum scree_sample_type {
    SCREE_SAMPLE_UINT8,
    SCREE_SAMPLE_UINT32,
    SCREE_SAMPLE_FLOAT,
} scree_sample_type;

typedef enum scree_image_format {
    SCREE_IMAGE_UNKNOWN,
    SCREE_IMAGE_PNG,  /* Bytes. */
    SCREE_IMAGE_JPEG, /* Bytes, 1 or 3 channels. */
    SCREE_IMAGE_EXR,  /* Floats or uint32. */
    SCREE_IMAGE_NPY,  /* Any samples. The shape is (H, W) for one channel and (H, W, C) for more. */
} scree_image_format;

typedef struct scree_image {
    uint32_t width, height;
    uint32_t channels; /* 1 to 4. */
    scree_sample_type type;
    const void *pixels; /* Packed rows, the top one first. */
} scree_image;

/* By the extension, in any letter case. */
SCREE_API scree_image_format scree_image_format_of(const char *path);

/* Writes the format that the extension names. The file appears whole or not at all. */
SCREE_API scree_status scree_image_write(scree_context *context, const scree_image *image, const char *path,
                                         scree_error *error);

#endif
