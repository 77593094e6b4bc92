/* An allocator that counts its blocks and can refuse one. */
#ifndef SCREE_TESTS_ALLOCATOR_H
#define SCREE_TESTS_ALLOCATOR_H

#include "support/testing.h"

#include <stdatomic.h>

/* Starts zeroed. */
typedef struct test_allocator {
    atomic_size_t requests, live_blocks, largest_bytes;
    size_t refused_request; /* Counted from 1; 0 refuses none. */
} test_allocator;

scree_hooks test_allocator_hooks(test_allocator *allocator);

/* A context with one thread that allocates from `allocator`. */
scree_context *counted_context(test_allocator *allocator);

/* A context with less memory than a caller may ask for, so that even small work goes to scratch files. */
scree_context *cramped_context(size_t memory_bytes, uint32_t threads, scree_hooks hooks);

/* Runs `work` again and again, refusing its first allocation, then its second, and so on until it succeeds. Each
 * refusal must give SCREE_ERROR_MEMORY, and no run may leave a block behind. */
typedef scree_status allocating_work(scree_context *context, void *argument, scree_error *error);
void check_each_allocation_failing(allocating_work *work, void *argument);

#endif
