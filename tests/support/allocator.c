#include "support/allocator.h"

#include "base/context.h"

enum { ALIGNMENT = 64 };

static void *allocate(void *user, size_t bytes)
{
    test_allocator *allocator = user;
    for (size_t largest = allocator->largest_bytes; bytes > largest;)
        if (atomic_compare_exchange_weak(&allocator->largest_bytes, &largest, bytes)) break;
    void *block;
    if (++allocator->requests == allocator->refused_request || posix_memalign(&block, ALIGNMENT, bytes) != 0)
        return NULL;
    allocator->live_blocks++;
    return block;
}

static void release(void *user, void *block)
{
    ((test_allocator *)user)->live_blocks--;
    free(block);
}

scree_hooks test_allocator_hooks(test_allocator *allocator)
{
    return (scree_hooks){.user = allocator, .allocate = allocate, .release = release};
}

scree_context *counted_context(test_allocator *allocator)
{
    scree_context_options options = {.threads = 1, .hooks = test_allocator_hooks(allocator)};
    scree_context *context;
    CHECK_OK(scree_context_create(&options, &context, &error));
    return context;
}

scree_context *cramped_context(size_t memory_bytes, uint32_t threads, scree_hooks hooks)
{
    scree_context_options options = {.threads = threads, .hooks = hooks};
    scree_context *context;
    CHECK_OK(scree_context_create(&options, &context, &error));
    context->memory_bytes = memory_bytes;
    *context->spill_allowance = memory_bytes / 8;
    return context;
}

void check_each_allocation_failing(allocating_work *work, void *argument)
{
    for (size_t nth = 1;; nth++) {
        test_allocator allocator = {0};
        scree_context *context = counted_context(&allocator);
        allocator.refused_request = allocator.requests + nth;
        scree_error error = {SCREE_OK, ""};
        scree_status status = work(context, argument, &error);
        scree_context_destroy(context);

        bool refused = allocator.requests >= allocator.refused_request;
        scree_status expected = refused ? SCREE_ERROR_MEMORY : SCREE_OK;
        CHECK(status == expected && error.status == expected, "allocation %zu: status %d: %s", nth, status,
              error.message);
        CHECK(allocator.live_blocks == 0, "allocation %zu: %zu blocks leak", nth, (size_t)allocator.live_blocks);
        CHECK(refused || nth > 1, "the work allocates nothing, so nothing was tested");
        if (!refused) return;
    }
}
