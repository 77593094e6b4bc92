/* Assets that are read through the caller's function. */
#include "support/memory_file.h"

static void opening_reads_no_page_and_saving_gives_the_file(void **state)
{
    memory_file file = {.content = shape_file(*state, with_every_attribute(shape_ball(12, 0.1)))};
    scree_asset *asset;
    CHECK_OK(memory_file_open(*state, &file, &asset, &error));
    assert_int_equal(file.bytes_read, scree_asset_describe(asset).table_bytes);
    CHECK_OK(scree_asset_verify(asset, &error));
    assert_int_equal(file.bytes_read, file.content.size);
    check_same_bytes(asset_bytes(asset), file.content);
    scree_asset_destroy(asset);
    free(file.content.bytes);
}

static scree_status open_and_verify(scree_context *context, memory_file *file, scree_error *error)
{
    scree_asset *asset;
    scree_status status = memory_file_open(context, file, &asset, error);
    if (status == SCREE_OK) status = scree_asset_verify(asset, error);
    scree_asset_destroy(asset);
    return status;
}

static void a_failed_read_is_an_error_wherever_it_falls(void **state)
{
    memory_file file = {.content = shape_file(*state, shape_ball(4, 0.1)), .fault = READ_FAILS};
    for (; file.faulty_byte < file.content.size; file.faulty_byte += 7)
        CHECK_REFUSED(open_and_verify(*state, &file, &error), SCREE_ERROR_IO, MEMORY_FILE_NAME ": cannot read");
    free(file.content.bytes);
}

static void a_short_file_is_not_read_past_its_end(void **state)
{
    memory_file file = {.content = shape_file(*state, shape_ball(4, 0.1))};
    while (file.content.size-- > 0)
        CHECK_REFUSED(open_and_verify(*state, &file, &error), SCREE_ERROR_FORMAT, MEMORY_FILE_NAME);
    free(file.content.bytes);
}

static void a_reader_needs_a_function(void **state)
{
    scree_asset *asset;
    CHECK_REFUSED(scree_asset_open_reader(*state, &(scree_reader){.size = 1000}, &asset, &error), SCREE_ERROR_ARGUMENT,
                  "read function");
    assert_null(asset);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(opening_reads_no_page_and_saving_gives_the_file),
        cmocka_unit_test(a_failed_read_is_an_error_wherever_it_falls),
        cmocka_unit_test(a_short_file_is_not_read_past_its_end),
        cmocka_unit_test(a_reader_needs_a_function),
    };
    return cmocka_run_group_tests(tests, context_set_up, context_tear_down);
}
