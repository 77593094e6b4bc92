#include "base/memory.h"
#include "support/allocator.h"

#include <string.h>

static void test_blocks_of_any_size_are_aligned_and_zeroed(void **state)
{
    for (size_t size = 0; size < 8 << 20; size = 5 * size + 1) {
        char *block = memory_take_zeroed(*state, size, 1);
        CHECK(block && (uintptr_t)block % 64 == 0, "%zu bytes at %p", size, (void *)block);
        CHECK(size == 0 || (block[0] == 0 && block[size - 1] == 0), "%zu bytes are not zeroed", size);
        memset(block, 1, size);
        memory_release(*state, block);
    }
}

static void test_overflowing_sizes_are_refused(void **state)
{
    assert_null(memory_take(*state, SIZE_MAX / 2 + 2, 2));
    arena memory = arena_make(*state);
    assert_null(arena_take(&memory, SIZE_MAX / 2 + 2, 2));
    assert_null(arena_take(&memory, 1, 1));
    assert_true(memory.failed);
    arena_reset(&memory);
    assert_non_null(arena_take(&memory, 1, 1));
    arena_release(&memory);
}

static void test_list_keeps_its_items_when_it_cannot_grow(void **state)
{
    (void)state;
    test_allocator allocator = {.refused_request = 8};
    scree_context *context = counted_context(&allocator);
    LIST(size_t) numbers = {0};
    size_t refusals = 0;
    while (numbers.count < 1000) {
        size_t next = numbers.count;
        refusals += !list_push(context, &numbers, next);
    }
    assert_int_equal(refusals, 1);
    for (size_t i = 0; i < numbers.count; i++)
        assert_int_equal(numbers.at[i], i);
    list_release(context, &numbers);
    scree_context_destroy(context);
    assert_int_equal(allocator.live_blocks, 0);
}

static scree_status fill_arena(scree_context *context, void *argument, scree_error *error)
{
    (void)argument;
    enum { BLOCKS = 40 };
    arena memory = arena_make(context);
    uint8_t *blocks[BLOCKS];
    size_t sizes[BLOCKS];
    uint64_t seed = 1;
    for (int i = 0; i < BLOCKS; i++) {
        sizes[i] = 1 + random_bits(&seed) % 100000;
        blocks[i] = arena_array(&memory, uint8_t, sizes[i]);
        if (blocks[i]) memset(blocks[i], i, sizes[i]);
    }
    for (int i = 0; i < BLOCKS && blocks[i]; i++)
        CHECK((uintptr_t)blocks[i] % 64 == 0 && blocks[i][0] == i && blocks[i][sizes[i] - 1] == i, "block %d", i);
    error->status = memory.failed ? SCREE_ERROR_MEMORY : SCREE_OK;
    arena_release(&memory);
    return error->status;
}

static void test_arena_blocks_never_overlap_or_leak(void **state)
{
    (void)state;
    check_each_allocation_failing(fill_arena, NULL);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_blocks_of_any_size_are_aligned_and_zeroed),
        cmocka_unit_test(test_overflowing_sizes_are_refused),
        cmocka_unit_test(test_list_keeps_its_items_when_it_cannot_grow),
        cmocka_unit_test(test_arena_blocks_never_overlap_or_leak),
    };
    return cmocka_run_group_tests(tests, context_set_up, context_tear_down);
}
