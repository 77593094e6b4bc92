/* Blobs hold their bytes wherever they lie, and give their room back. */
#include "base/context.h"
#include "base/spill.h"
#include "support/allocator.h"
#include "support/files.h"

enum { SLOTS = 40, MOST_BYTES = 5000, ALLOWANCE = 20000 };

static void fill(uint8_t *bytes, size_t count, uint64_t seed)
{
    for (size_t i = 0; i < count; i++)
        bytes[i] = (uint8_t)random_bits(&seed);
}

static void check_blob(const blob_store *store, blob held, uint64_t seed)
{
    uint8_t expected[MOST_BYTES], room[MOST_BYTES];
    const void *found;
    fill(expected, held.bytes, seed);
    CHECK_OK(blob_view(store, held, room, &found, &error));
    assert_memory_equal(found, expected, held.bytes);
    CHECK_OK(blob_read(store, held, held.bytes / 3, held.bytes / 2, room, &error));
    assert_memory_equal(room, expected + held.bytes / 3, held.bytes / 2);
}

static void blobs_come_and_go_in_bounded_room(void **state)
{
    (void)state;
    test_allocator allocator = {0};
    scree_context *context = counted_context(&allocator);
    *context->spill_allowance = ALLOWANCE;
    blob_store store;
    blob_store_open(&store, context);
    blob blobs[SLOTS] = {0};
    uint64_t seeds[SLOTS] = {0}, seed = 1;
    uint32_t on_disk = 0, steps = 2000;
    for (uint32_t step = 0; step < steps; step++) {
        uint32_t slot = random_bits(&seed) % SLOTS, bytes = step % 50 ? random_bits(&seed) % MOST_BYTES : 0;
        check_blob(&store, blobs[slot], seeds[slot]);
        blob_release(&store, &blobs[slot]);
        uint8_t data[MOST_BYTES];
        fill(data, bytes, seeds[slot] = step);
        CHECK_OK(blob_put(&store, data, bytes, &blobs[slot], &error));
        assert_int_equal(blobs[slot].bytes, bytes);
        on_disk += blobs[slot].on_disk;
    }
    CHECK(on_disk > steps / 4 && on_disk < steps - steps / 10, "%u blobs went to disk", on_disk);
    CHECK(store.end < 3 * SLOTS * (uint64_t)MOST_BYTES, "the file grew to %zu bytes", (size_t)store.end);
    for (int slot = 0; slot < SLOTS; slot++)
        blob_release(&store, &blobs[slot]);
    blob_store_close(&store);
    assert_int_equal(*context->spill_allowance, ALLOWANCE);
    scree_context_destroy(context);
    assert_int_equal(allocator.live_blocks, 0);
}

static void a_missing_scratch_folder_is_named(void **state)
{
    (void)state;
    scratch_path folder = scratch("missing");
    scree_context *context;
    CHECK_OK(scree_context_create(&(scree_context_options){.scratch_folder = folder.text}, &context, &error));
    *context->spill_allowance = 0;
    blob_store store;
    blob_store_open(&store, context);
    blob held;
    CHECK_REFUSED(blob_put(&store, "data", 4, &held, &error), SCREE_ERROR_IO, folder.text);
    assert_int_equal(held.bytes, 0);
    blob_store_close(&store);
    scree_context_destroy(context);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(blobs_come_and_go_in_bounded_room),
        cmocka_unit_test(a_missing_scratch_folder_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
