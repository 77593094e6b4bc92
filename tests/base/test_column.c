#include "support/allocator.h"

#include "base/column.h"
#include "base/context.h"

enum { VALUE_COUNT = 9000, INDEX_COUNT = 20000, MOST_ITEM_BYTES = 24 };

static void append_unevenly(column *items, const void *added, size_t count, uint64_t *seed)
{
    for (size_t done = 0, step; done < count; done += step) {
        step = random_bits(seed) % 700;
        if (step > count - done) step = count - done;
        CHECK_OK(column_append(items, (const char *)added + done * items->item_bytes, step, &error));
    }
}

static void check_join(const scree_context *context, size_t item_bytes, uint64_t seed)
{
    static uint8_t values[VALUE_COUNT * MOST_ITEM_BYTES];
    static uint32_t indices[INDEX_COUNT];
    for (size_t i = 0; i < sizeof values; i++)
        values[i] = (uint8_t)random_bits(&seed);
    /* Half in order, so that some blocks are skipped. */
    for (uint32_t i = 0; i < INDEX_COUNT; i++)
        indices[i] = (i < INDEX_COUNT / 2 ? i : random_bits(&seed)) % VALUE_COUNT;

    column from = column_make(context, item_bytes), by = column_make(context, sizeof *indices), joined;
    append_unevenly(&from, values, VALUE_COUNT, &seed);
    append_unevenly(&by, indices, INDEX_COUNT, &seed);
    CHECK_OK(column_join(&from, &by, 0, &joined, &error));
    CHECK_OK(column_load(&joined, &error));
    assert_int_equal(joined.count, INDEX_COUNT);
    for (size_t i = 0; i < INDEX_COUNT; i++)
        assert_memory_equal((char *)joined.memory + i * item_bytes, values + indices[i] * item_bytes, item_bytes);
    column_release(&from);
    column_release(&by);
    column_release(&joined);
}

static void test_joining_in_memory_on_disk_and_in_between(void **state)
{
    (void)state;
    const size_t sizes[] = {2, 4, 8, 12, MOST_ITEM_BYTES};
    for (uint64_t memory_bytes = 1; memory_bytes <= 1 << 30; memory_bytes <<= 10) {
        scree_context *context = cramped_context(memory_bytes, 1, (scree_hooks){0});
        size_t allowance = *context->spill_allowance;
        for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++)
            check_join(context, sizes[i], i);
        assert_int_equal(*context->spill_allowance, allowance);
        scree_context_destroy(context);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(test_joining_in_memory_on_disk_and_in_between)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
