/* Lossless scan-line EXR through OpenEXR's C core, which, unlike its C++ library, adds nothing to start-up time. */
#include "base/error.h"
#include "image/encoders.h"

#include <openexr.h>
#include <string.h>

enum { PART = 0, SAMPLE_BYTES = 4, FASTEST_ZIP_LEVEL = 1 };

#define EXR_TRY(call)                                                                                                  \
    do {                                                                                                               \
        exr_result_t tried = (call);                                                                                   \
        if (tried != EXR_ERR_SUCCESS) return tried;                                                                    \
    } while (0)

/* One letter for each channel. Two channels are a pair of values, such as ids, and not grey with alpha. */
static const char *channel_letters(const scree_image *image) { return image->channels == 1 ? "Y" : "RGBA"; }

static int64_t write_at(exr_const_context_t file, void *stream, const void *bytes, uint64_t count, uint64_t offset,
                        exr_stream_error_func_ptr_t report)
{
    (void)file, (void)report;
    if (ftell(stream) != (long)offset && fseek(stream, (long)offset, SEEK_SET) != 0) return -1;
    return (int64_t)fwrite(bytes, 1, count, stream);
}

static void ignore_message(exr_const_context_t file, exr_result_t code, const char *message)
{
    (void)file, (void)code, (void)message;
}

static exr_result_t write_header(exr_context_t file, const scree_image *image)
{
    int part;
    EXR_TRY(exr_add_part(file, NULL, EXR_STORAGE_SCANLINE, &part));
    EXR_TRY(exr_initialize_required_attr_simple(file, PART, (int32_t)image->width, (int32_t)image->height,
                                                EXR_COMPRESSION_ZIP));
    EXR_TRY(exr_set_zip_compression_level(file, PART, FASTEST_ZIP_LEVEL));
    exr_pixel_type_t type = image->type == SCREE_SAMPLE_FLOAT ? EXR_PIXEL_FLOAT : EXR_PIXEL_UINT;
    for (uint32_t channel = 0; channel < image->channels; channel++) {
        char name[] = {channel_letters(image)[channel], '\0'};
        EXR_TRY(exr_add_channel(file, PART, name, type, EXR_PERCEPTUALLY_LOGARITHMIC, 1, 1));
    }
    return exr_write_header(file);
}

/* The file orders channels by name. */
static void aim_channels(exr_encode_pipeline_t *encoder, const scree_image *image, uint32_t y)
{
    const char *letters = channel_letters(image);
    for (int i = 0; i < encoder->channel_count; i++) {
        exr_coding_channel_info_t *channel = &encoder->channels[i];
        channel->encode_from_ptr = image_row(image, y) + SAMPLE_BYTES * strcspn(letters, channel->channel_name);
        channel->user_pixel_stride = SAMPLE_BYTES * (int32_t)image->channels;
        channel->user_line_stride = (int32_t)image_row_bytes(image);
    }
}

static exr_result_t write_chunks(exr_context_t file, exr_encode_pipeline_t *encoder, const scree_image *image)
{
    exr_chunk_info_t chunk;
    for (uint32_t y = 0; y < image->height; y += (uint32_t)chunk.height) {
        EXR_TRY(exr_write_scanline_chunk_info(file, PART, (int)y, &chunk));
        EXR_TRY((y == 0 ? exr_encoding_initialize : exr_encoding_update)(file, PART, &chunk, encoder));
        aim_channels(encoder, image, y);
        EXR_TRY(exr_encoding_choose_default_routines(file, PART, encoder));
        EXR_TRY(exr_encoding_run(file, PART, encoder));
    }
    return EXR_ERR_SUCCESS;
}

static exr_result_t write_exr(FILE *stream, const image_job *job)
{
    exr_context_initializer_t settings = EXR_DEFAULT_CONTEXT_INITIALIZER;
    settings.user_data = stream;
    settings.write_fn = write_at;
    settings.error_handler_fn = ignore_message;
    exr_context_t file;
    EXR_TRY(exr_start_write(&file, "<stream>", EXR_WRITE_FILE_DIRECTLY, &settings));

    exr_encode_pipeline_t encoder = EXR_ENCODE_PIPELINE_INITIALIZER;
    exr_result_t result = write_header(file, job->image);
    if (result == EXR_ERR_SUCCESS) result = write_chunks(file, &encoder, job->image);
    exr_encoding_destroy(file, &encoder);
    exr_result_t finished = exr_finish(&file);
    return result == EXR_ERR_SUCCESS ? finished : result;
}

scree_status encode_exr(FILE *stream, const void *argument, scree_error *error)
{
    const image_job *job = argument;
    exr_result_t result = write_exr(stream, job);
    if (result == EXR_ERR_SUCCESS) return SCREE_OK;
    if (result == EXR_ERR_OUT_OF_MEMORY) return fail_memory(error);
    return fail(error, SCREE_ERROR_IO, "%s: cannot encode: %s", job->path, exr_get_default_error_message(result));
}
