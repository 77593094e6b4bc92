/* Fails the Nth allocation, read and write, for every N, in the whole life of a small asset. */
#include "base/context.h"
#include "base/error.h"
#include "support/allocator.h"
#include "support/exercise.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

typedef enum operation { ALLOCATION, READ, WRITE } operation;
typedef scree_status fallible_work(scree_context *context, scree_error *error);

static operation failing;
static size_t countdown; /* The operation that brings it to 0 fails. */
static scratch_path source, output, intact;
static file_content expected;

/* The linker sends the library's calls to the wrappers. */
ssize_t real_pread(int file, void *into, size_t bytes, off_t offset) __asm__("__real_pread");
ssize_t wrapped_pread(int file, void *into, size_t bytes, off_t offset) __asm__("__wrap_pread");
ssize_t real_pwrite(int file, const void *data, size_t bytes, off_t offset) __asm__("__real_pwrite");
ssize_t wrapped_pwrite(int file, const void *data, size_t bytes, off_t offset) __asm__("__wrap_pwrite");
size_t real_fwrite(const void *data, size_t size, size_t count, FILE *stream) __asm__("__real_fwrite");
size_t wrapped_fwrite(const void *data, size_t size, size_t count, FILE *stream) __asm__("__wrap_fwrite");

static bool fails_now(operation kind)
{
    if (kind != failing || countdown == 0 || --countdown > 0) return false;
    errno = EIO;
    return true;
}

ssize_t wrapped_pread(int file, void *into, size_t bytes, off_t offset)
{
    return fails_now(READ) ? -1 : real_pread(file, into, bytes, offset);
}

ssize_t wrapped_pwrite(int file, const void *data, size_t bytes, off_t offset)
{
    return fails_now(WRITE) ? -1 : real_pwrite(file, data, bytes, offset);
}

/* Only a real failure sets a stream's error state. */
size_t wrapped_fwrite(const void *data, size_t size, size_t count, FILE *stream)
{
    if (!fails_now(WRITE)) return real_fwrite(data, size, count, stream);
    impose_file_limit();
    real_fwrite(data, size, count, stream);
    fflush(stream);
    lift_file_limit(SCREE_OK);
    return 0;
}

static int open_descriptors(void)
{
    int count = 0;
    for (int descriptor = 0; descriptor < 64; descriptor++)
        count += fcntl(descriptor, F_GETFD) >= 0;
    return count;
}

static scree_status build_and_save(scree_context *context, scree_error *error)
{
    scree_asset *asset;
    TRY(scree_asset_build_file(context, source.text, NULL, &asset, error));
    scree_status status = scree_asset_save(asset, output.text, error);
    scree_asset_destroy(asset);
    return status;
}

static scree_status open_use_and_save(scree_context *context, scree_error *error)
{
    scree_asset *asset;
    TRY(scree_asset_open(context, intact.text, &asset, error));
    scree_status status = scree_asset_verify(asset, error);
    if (status == SCREE_OK) status = exercise_asset(context, asset, error);
    if (status == SCREE_OK) status = scree_asset_save(asset, output.text, error);
    scree_asset_destroy(asset);
    return status;
}

/* Returns whether the work got as far as its `nth` operation. */
static bool check_failure(fallible_work *work, operation kind, size_t nth)
{
    output = save_text("output.scree", "earlier");
    int descriptors = open_descriptors();
    test_allocator allocator = {0};
    scree_context *context = counted_context(&allocator);
    *context->spill_allowance = 0;
    if (kind == ALLOCATION) allocator.refused_request = allocator.requests + nth;
    failing = kind, countdown = nth;
    scree_error error = {SCREE_OK, ""};
    scree_status status = work(context, &error);
    bool reached = kind == ALLOCATION ? allocator.requests >= allocator.refused_request : countdown == 0;
    countdown = 0;
    scree_context_destroy(context);

    /* The work may do without an allocation, if the result is the same. */
    bool proper = status == SCREE_OK ? !reached || kind == ALLOCATION
                                     : reached && status == (kind == ALLOCATION ? SCREE_ERROR_MEMORY : SCREE_ERROR_IO);
    CHECK(proper && error.status == status, "operation %zu: status %d: %s", nth, status, error.message);
    CHECK(allocator.live_blocks == 0 && open_descriptors() == descriptors, "operation %zu leaks", nth);
    if (status == SCREE_OK)
        check_same_bytes(load_file(output.text), expected);
    else
        check_file_text(output.text, "earlier");
    return reached;
}

static void check_every_failure(operation kind)
{
    fallible_work *works[] = {build_and_save, open_use_and_save};
    for (size_t i = 0; i < COUNT_OF(works); i++) {
        size_t nth = 1;
        while (check_failure(works[i], kind, nth))
            nth++;
        CHECK(nth > 4, "only %zu operations were failed", nth - 1);
    }
}

static int set_up(void **state)
{
    if (context_set_up(state)) return 1;
    scree_mesh shape = with_every_attribute(with_shared_vertices(shape_ball(4, 0.1)));
    source = scratch("source.ply"), output = intact = scratch("intact.scree");
    CHECK_OK(scree_mesh_write(*state, &shape, source.text, &error));
    CHECK_OK(build_and_save(*state, &error));
    expected = load_file(intact.text);
    shape_release(&shape);
    return 0;
}

static int tear_down(void **state)
{
    free(expected.bytes);
    return context_tear_down(state);
}

static void every_allocation_can_fail(void **state) { (void)state, check_every_failure(ALLOCATION); }
static void every_read_can_fail(void **state) { (void)state, check_every_failure(READ); }
static void every_write_can_fail(void **state) { (void)state, check_every_failure(WRITE); }

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_allocation_can_fail),
        cmocka_unit_test(every_read_can_fail),
        cmocka_unit_test(every_write_can_fail),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
