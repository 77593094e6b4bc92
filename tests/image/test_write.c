/* PNG and JPEG are read back by their libraries' decoders, EXR by its specification. */
#include "base/byte_order.h"
#include "support/allocator.h"
#include "support/files.h"

#include <stdio.h>

#include <jpeglib.h>
#include <png.h>
#include <zlib.h>

enum { WIDTH = 37, HEIGHT = 21, MOST_SAMPLES = 4 * WIDTH * HEIGHT, EXR_CHUNK_ROWS = 16 };

static scree_image byte_ramps(uint32_t channels)
{
    static uint8_t pixels[MOST_SAMPLES];
    for (uint32_t i = 0; i < channels * WIDTH * HEIGHT; i++)
        pixels[i] = (uint8_t)(2 * (i / channels % WIDTH) + 3 * (i / channels / WIDTH) + 40 * (i % channels));
    return (scree_image){WIDTH, HEIGHT, channels, SCREE_SAMPLE_UINT8, pixels};
}

/* With every bit random, no chunk compresses. */
static scree_image random_words(uint32_t channels, scree_sample_type type, uint32_t random_mask)
{
    static uint32_t pixels[MOST_SAMPLES];
    uint64_t seed = channels;
    for (uint32_t i = 0; i < MOST_SAMPLES; i++)
        pixels[i] = random_bits(&seed) & random_mask;
    return (scree_image){WIDTH, HEIGHT, channels, type, pixels};
}

static file_content encode(scree_context *context, const scree_image *image, const char *name)
{
    CHECK_OK(scree_image_write(context, image, scratch(name).text, &error));
    return load_file(scratch(name).text);
}

static void test_png_is_exact_and_tagged(void **state)
{
    for (uint32_t channels = 1; channels <= 4; channels++) {
        scree_image image = byte_ramps(channels);
        file_content file = encode(*state, &image, "a.png");
        png_image png = {.version = PNG_IMAGE_VERSION};
        uint8_t pixels[MOST_SAMPLES];
        assert_true(png_image_begin_read_from_memory(&png, file.bytes, file.size));
        assert_true(png.width == WIDTH && png.height == HEIGHT && PNG_IMAGE_PIXEL_SIZE(png.format) == channels);
        assert_true(png_image_finish_read(&png, NULL, pixels, 0, NULL));
        assert_memory_equal(pixels, image.pixels, (size_t)channels * WIDTH * HEIGHT);
        assert_non_null(memmem(file.bytes, file.size, "sRGB", 4));
        free(file.bytes);
    }
}

static void test_jpeg_is_close(void **state)
{
    for (uint32_t channels = 1; channels <= 3; channels += 2) {
        scree_image image = byte_ramps(channels);
        file_content file = encode(*state, &image, "a.JPEG");
        struct jpeg_error_mgr errors;
        struct jpeg_decompress_struct jpeg = {.err = jpeg_std_error(&errors)};
        jpeg_create_decompress(&jpeg);
        jpeg_mem_src(&jpeg, (unsigned char *)file.bytes, file.size);
        jpeg_read_header(&jpeg, TRUE);
        jpeg_start_decompress(&jpeg);
        assert_true(jpeg.output_width == WIDTH && jpeg.output_components == (int)channels);
        const uint8_t *expected = image.pixels;
        for (uint32_t y = 0; y < HEIGHT; y++) {
            uint8_t row[3 * WIDTH];
            assert_int_equal(jpeg_read_scanlines(&jpeg, &(JSAMPROW){row}, 1), 1);
            for (uint32_t i = 0; i < channels * WIDTH; i++)
                CHECK(abs(row[i] - *expected++) <= 4, "row %u, sample %u", y, i);
        }
        jpeg_destroy_decompress(&jpeg);
        free(file.bytes);
    }
}

/* An attribute is a name, a type name, a size and a value. An empty `name` finds the end of the header. */
static const char *exr_attribute(const char *file, const char *name)
{
    for (const char *at = file + 8; *at;) {
        const char *size = strchr(strchr(at, 0) + 1, 0) + 1;
        if (strcmp(at, name) == 0) return size + 4;
        at = size + 4 + ordered_load32(size, false);
        if (!*at && !*name) return at + 1;
    }
    test_failed(__FILE__, __LINE__, "no attribute %s", name);
}

/* A chunk holds deflated differences, with even bytes before odd ones, unless that would not be smaller. */
static void exr_unpack(const char *chunk, uint8_t *raw, size_t raw_bytes)
{
    uint32_t stored_bytes = ordered_load32(chunk + 4, false);
    if (stored_bytes >= raw_bytes) {
        assert_int_equal(stored_bytes, raw_bytes);
        memcpy(raw, chunk + 8, raw_bytes);
        return;
    }
    uint8_t differences[4 * MOST_SAMPLES], byte = 128;
    assert_int_equal(uncompress(differences, &(uLongf){raw_bytes}, (const Bytef *)chunk + 8, stored_bytes), Z_OK);
    for (size_t i = 0; i < raw_bytes; i++) {
        byte = (uint8_t)(byte + differences[i] - 128);
        raw[2 * i < raw_bytes ? 2 * i : 2 * i - raw_bytes + 1] = byte;
    }
}

static void check_exr(scree_context *context, scree_image image)
{
    enum { CHANNEL_ENTRY_BYTES = 18, EXR_UINT = 0, EXR_FLOAT = 2 };
    file_content file = encode(context, &image, "a.exr");
    size_t channels = image.channels;
    const char *list = exr_attribute(file.bytes, "channels"), *offsets = exr_attribute(file.bytes, "");
    assert_memory_equal(exr_attribute(file.bytes, "dataWindow"), ((int32_t[]){0, 0, WIDTH - 1, HEIGHT - 1}), 16);
    assert_int_equal(list[2], image.type == SCREE_SAMPLE_FLOAT ? EXR_FLOAT : EXR_UINT);
    for (size_t i = 0; i < channels; i++)
        assert_int_equal(list[CHANNEL_ENTRY_BYTES * i], channels == 1 ? 'Y' : "RGBA"[channels - 1 - i]);

    uint32_t planar[MOST_SAMPLES] = {0};
    for (size_t y = 0; y < HEIGHT; y += EXR_CHUNK_ROWS, offsets += 8) {
        size_t rows = HEIGHT - y < EXR_CHUNK_ROWS ? HEIGHT - y : EXR_CHUNK_ROWS;
        exr_unpack(file.bytes + ordered_load64(offsets, false), (uint8_t *)(planar + y * channels * WIDTH),
                   4 * rows * channels * WIDTH);
    }
    for (size_t i = 0; i < channels * WIDTH * HEIGHT; i++) {
        size_t x = i / channels % WIDTH, y = i / channels / WIDTH, plane = channels - 1 - i % channels;
        CHECK(planar[(y * channels + plane) * WIDTH + x] == ((const uint32_t *)image.pixels)[i], "sample %zu", i);
    }
    free(file.bytes);
}

static void test_exr_is_exact(void **state)
{
    for (uint32_t channels = 1; channels <= 4; channels++) {
        check_exr(*state, random_words(channels, SCREE_SAMPLE_FLOAT, 0x3f0f0000));
        check_exr(*state, random_words(channels, SCREE_SAMPLE_UINT32, UINT32_MAX));
    }
}

static void check_npy(scree_context *context, scree_image image, size_t sample_bytes, const char *dictionary)
{
    char header[129];
    snprintf(header, sizeof header, "\x93NUMPY\1%c\x76%c%-117s\n", 0, 0, dictionary);
    file_content file = encode(context, &image, "a.npy");
    assert_int_equal(file.size, 128 + sample_bytes * image.channels * WIDTH * HEIGHT);
    assert_memory_equal(file.bytes, header, 128);
    assert_memory_equal(file.bytes + 128, image.pixels, file.size - 128);
    free(file.bytes);
}

static void test_npy_has_the_bytes_that_numpy_writes(void **state)
{
    check_npy(*state, byte_ramps(3), 1, "{'descr': '|u1', 'fortran_order': False, 'shape': (21, 37, 3), }");
    check_npy(*state, random_words(1, SCREE_SAMPLE_FLOAT, UINT32_MAX), 4,
              "{'descr': '<f4', 'fortran_order': False, 'shape': (21, 37), }");
    check_npy(*state, random_words(2, SCREE_SAMPLE_UINT32, UINT32_MAX), 4,
              "{'descr': '<u4', 'fortran_order': False, 'shape': (21, 37, 2), }");
}

static void test_unsuitable_images_are_refused(void **state)
{
    scree_image bytes = byte_ramps(4), floats = random_words(3, SCREE_SAMPLE_FLOAT, 0), empty = {0};
    assert_int_equal(scree_image_format_of("png"), SCREE_IMAGE_UNKNOWN);
    CHECK_REFUSED(scree_image_write(*state, &bytes, scratch("b.gif").text, &error), SCREE_ERROR_UNSUPPORTED, ".png");
    CHECK_REFUSED(scree_image_write(*state, &bytes, scratch("b.jpg").text, &error), SCREE_ERROR_ARGUMENT, "1 or 3");
    CHECK_REFUSED(scree_image_write(*state, &bytes, scratch("b.exr").text, &error), SCREE_ERROR_ARGUMENT, "float");
    CHECK_REFUSED(scree_image_write(*state, &floats, scratch("b.png").text, &error), SCREE_ERROR_ARGUMENT, "8-bit");
    CHECK_REFUSED(scree_image_write(*state, &empty, scratch("b.npy").text, &error), SCREE_ERROR_ARGUMENT, "no pixels");
}

static void test_every_encoder_reports_running_out_of_room(void **state)
{
    enum { SIDE = 256 };
    static uint32_t noise[SIDE * SIDE];
    uint64_t seed = 1;
    for (size_t i = 0; i < sizeof noise / sizeof *noise; i++)
        noise[i] = random_bits(&seed);
    const char *names[] = {"c.png", "c.jpg", "c.exr", "c.npy"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        scree_image image = {SIDE, SIDE, 1, i < 2 ? SCREE_SAMPLE_UINT8 : SCREE_SAMPLE_UINT32, noise};
        scratch_path path = save_text(names[i], "old");
        CHECK_REFUSED(WITH_FILE_LIMIT(scree_image_write(*state, &image, path.text, &error)), SCREE_ERROR_IO,
                      "cannot write: File too large");
        check_file_text(path.text, "old");
    }
}

static scree_status write_png(scree_context *context, void *image, scree_error *error)
{
    return scree_image_write(context, image, scratch("a.png").text, error);
}

static void test_any_allocation_may_fail(void **state)
{
    (void)state;
    scree_image image = byte_ramps(3);
    check_each_allocation_failing(write_png, &image);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_png_is_exact_and_tagged),
        cmocka_unit_test(test_jpeg_is_close),
        cmocka_unit_test(test_exr_is_exact),
        cmocka_unit_test(test_npy_has_the_bytes_that_numpy_writes),
        cmocka_unit_test(test_unsuitable_images_are_refused),
        cmocka_unit_test(test_every_encoder_reports_running_out_of_room),
        cmocka_unit_test(test_any_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, context_set_up, context_tear_down);
}
