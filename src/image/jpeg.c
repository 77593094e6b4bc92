#include "base/error.h"
#include "image/encoders.h"

#include <setjmp.h>

#include <jpeglib.h>

enum { QUALITY = 92 };

static void give_up(j_common_ptr jpeg) { longjmp(*(jmp_buf *)jpeg->client_data, 1); }

static void ignore_message(j_common_ptr jpeg) { (void)jpeg; }

static bool write_jpeg(struct jpeg_compress_struct *jpeg, FILE *stream, const scree_image *image)
{
    if (setjmp(*(jmp_buf *)jpeg->client_data)) return false;
    jpeg_create_compress(jpeg);
    jpeg_stdio_dest(jpeg, stream);
    jpeg->image_width = image->width;
    jpeg->image_height = image->height;
    jpeg->input_components = (int)image->channels;
    jpeg->in_color_space = image->channels == 1 ? JCS_GRAYSCALE : JCS_RGB;
    jpeg_set_defaults(jpeg);
    jpeg_set_quality(jpeg, QUALITY, TRUE);
    /* Colour at full resolution: the debug views change hue from one pixel to the next. */
    jpeg->comp_info[0].h_samp_factor = jpeg->comp_info[0].v_samp_factor = 1;
    jpeg_start_compress(jpeg, TRUE);
    while (jpeg->next_scanline < image->height)
        jpeg_write_scanlines(jpeg, &(JSAMPROW){(JSAMPROW)image_row(image, jpeg->next_scanline)}, 1);
    jpeg_finish_compress(jpeg);
    return true;
}

scree_status encode_jpeg(FILE *stream, const void *argument, scree_error *error)
{
    const image_job *job = argument;
    jmp_buf escape;
    struct jpeg_error_mgr errors;
    struct jpeg_compress_struct jpeg = {.err = jpeg_std_error(&errors), .client_data = &escape};
    errors.error_exit = give_up;
    errors.output_message = ignore_message;

    scree_status status = SCREE_OK;
    if (!write_jpeg(&jpeg, stream, job->image)) {
        char message[JMSG_LENGTH_MAX];
        errors.format_message((j_common_ptr)&jpeg, message);
        status = fail(error, SCREE_ERROR_IO, "%s: cannot encode: %s", job->path, message);
    }
    jpeg_destroy_compress(&jpeg);
    return status;
}
