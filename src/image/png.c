#include "base/error.h"
#include "base/memory.h"
#include "image/encoders.h"

#include <png.h>
#include <zlib.h>

enum { CHUNK_BYTES = 64 << 10 };

typedef struct png_session {
    const image_job *job;
    scree_error *error;
    bool out_of_memory;
} png_session;

static void *allocate(png_structp png, png_alloc_size_t bytes)
{
    png_session *session = png_get_mem_ptr(png);
    void *block = memory_take(session->job->context, bytes, 1);
    session->out_of_memory |= !block;
    return block;
}

static void release(png_structp png, void *block)
{
    const png_session *session = png_get_mem_ptr(png);
    memory_release(session->job->context, block);
}

static void give_up(png_structp png, const char *message)
{
    const png_session *session = png_get_error_ptr(png);
    error_describe(session->error, SCREE_ERROR_IO, "%s: cannot encode: %s", session->job->path, message);
    png_longjmp(png, 1);
}

static void ignore_warning(png_structp png, const char *message) { (void)png, (void)message; }

static bool write_png(png_structp png, png_infop info, FILE *stream, const scree_image *image)
{
    static const int color_types[] = {PNG_COLOR_TYPE_GRAY, PNG_COLOR_TYPE_GRAY_ALPHA, PNG_COLOR_TYPE_RGB,
                                      PNG_COLOR_TYPE_RGB_ALPHA};
    if (setjmp(png_jmpbuf(png))) return false;
    png_init_io(png, stream);
    png_set_IHDR(png, info, image->width, image->height, 8, color_types[image->channels - 1], PNG_INTERLACE_NONE,
                 PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    png_set_sRGB_gAMA_and_cHRM(png, info, PNG_sRGB_INTENT_PERCEPTUAL);
    /* One cheap filter and the fastest level: with libpng's defaults, encoding takes far longer than rendering. */
    png_set_filter(png, PNG_FILTER_TYPE_BASE, PNG_FILTER_UP);
    png_set_compression_level(png, Z_BEST_SPEED);
    png_set_compression_strategy(png, Z_DEFAULT_STRATEGY);
    png_set_compression_buffer_size(png, CHUNK_BYTES);
    png_write_info(png, info);
    for (uint32_t y = 0; y < image->height; y++)
        png_write_row(png, image_row(image, y));
    png_write_end(png, info);
    return true;
}

scree_status encode_png(FILE *stream, const void *argument, scree_error *error)
{
    png_session session = {.job = argument, .error = error};
    png_structp png = png_create_write_struct_2(PNG_LIBPNG_VER_STRING, &session, give_up, ignore_warning, &session,
                                                allocate, release);
    png_infop info = png_create_info_struct(png);
    bool written = info && write_png(png, info, stream, session.job->image);
    bool started = info != NULL;
    png_destroy_write_struct(&png, &info);
    if (written) return SCREE_OK;
    return session.out_of_memory || !started ? fail_memory(error) : SCREE_ERROR_IO;
}
