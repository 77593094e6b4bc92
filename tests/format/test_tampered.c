/* Files whose content is wrong though their checksums are right: each is refused by name, or is safe to use. The
 * sanitizers judge safety. */
#include "format/records.h"
#include "support/exercise.h"

static scree_context *context;
static file_content file;
static file_header header;

static int set_up(void **state)
{
    (void)state;
    context = context_with(1, SCREE_INSTRUCTIONS_BEST);
    file = shape_file(context, with_every_attribute(with_shared_vertices(shape_ball(5, 0.1))));
    memcpy(&header, file.bytes, sizeof header);
    return header.group_count < 3 || exercise_resealed(context, file.bytes, file.size) != FILE_VERIFIED;
}

static int tear_down(void **state)
{
    (void)state;
    free(file.bytes);
    scree_context_destroy(context);
    return 0;
}

enum { EVERY_VALUE = 11 };

/* Changes `width` bytes at every `stride`, in `tries` ways. */
static void tamper(size_t begin, size_t end, size_t width, size_t stride, uint32_t tries)
{
    uint32_t used = 0, refused = 0;
    for (uint64_t at = begin, seed = begin; at + width <= end; at += stride) {
        uint32_t original = 0, bits = random_bits(&seed);
        memcpy(&original, file.bytes + at, width);
        /* Neighbours, extreme integers, extreme floats and the top half of an extreme double, and noise. */
        const uint32_t values[EVERY_VALUE] = {original + 1,
                                              original - 1,
                                              0,
                                              UINT32_MAX,
                                              0x80000000,
                                              0x7f800000,
                                              0x7f7fffff,
                                              0xff7fffff,
                                              0x7fefffff,
                                              bits,
                                              original ^ 1u << bits % (8 * width)};
        for (uint32_t i = 0; i < tries; i++) {
            memcpy(file.bytes + at, &values[(bits / 2 + i) % EVERY_VALUE], width);
            ++*(exercise_resealed(context, file.bytes, file.size) == FILE_REFUSED ? &refused : &used);
        }
        memcpy(file.bytes + at, &original, width);
    }
    CHECK(used > 10 && refused > 10, "%u files were used and %u refused", used, refused);
}

static size_t pages_start(void) { return sizeof header + header_tables_bytes(&header); }

static void header_words(void **state)
{
    (void)state;
    tamper(0, offsetof(file_header, tables_checksum), 4, 4, EVERY_VALUE);
}

static void table_words(void **state)
{
    (void)state;
    tamper(sizeof header, pages_start(), 4, 4, 5);
}

static void page_bytes(void **state)
{
    (void)state;
    /* The first pages are too small to be entropy-coded, so an edit there reaches the decoder proper. */
    tamper(pages_start(), pages_start() + 400, 1, 1, 1);
    tamper(pages_start(), file.size, 1, 17, 1);
}

static void check_edit_refused(size_t at, const void *value, const char *cause)
{
    memory_file edited = {.content = {memcpy(new_array(file.size, 1), file.bytes, file.size), file.size}};
    memcpy(edited.content.bytes + at, value, sizeof(uint32_t));
    reseal(edited.content);
    scree_asset *asset;
    CHECK_REFUSED(memory_file_open(context, &edited, &asset, &error), SCREE_ERROR_FORMAT, cause);
    free(edited.content.bytes);
}

static void tables_that_would_open_a_cut_are_refused(void **state)
{
    (void)state;
    size_t second = sizeof header + sizeof(group_record);
    size_t links = sizeof header + header.group_count * sizeof(group_record);
    check_edit_refused(second + offsetof(group_record, distance), &(float){1e-9f}, "error falls");
    check_edit_refused(second + offsetof(group_record, low), &(float){(header.low[0] + header.high[0]) / 2}, "box");
    check_edit_refused(links, &(uint32_t){0}, "cannot precede");
    check_edit_refused(links, &header.group_count, "cannot precede");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(header_words),
        cmocka_unit_test(table_words),
        cmocka_unit_test(page_bytes),
        cmocka_unit_test(tables_that_would_open_a_cut_are_refused),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
