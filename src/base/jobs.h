/* Loops spread over the context's threads.
 *
 * `worker` is below context->threads, and within one loop no two jobs run under the same worker at once, so it can
 * index scratch memory. Which worker gets which job varies: results must not depend on it. */
#ifndef SCREE_BASE_JOBS_H
#define SCREE_BASE_JOBS_H

#include "base/atomics.h"
#include "scree/context.h"

#include <stdatomic.h>

/* Covers 0 to `count` in ranges that start at the multiples of `grain`. */
typedef void range_job(void *argument, size_t begin, size_t end, uint32_t worker);
void jobs_for(const scree_context *context, size_t count, size_t grain, range_job *job, void *argument);

/* The stretch of a stage's progress that a loop stands for. */
typedef struct progress_span {
    const char *stage;
    double from, to;
} progress_span;

/* Runs jobs that can fail, and reports the failure with the lowest index. With `progress`, which may be NULL, the
 * loop reports how far it is and can be cancelled. */
typedef scree_status fallible_job(void *argument, size_t index, uint32_t worker, scree_error *error);
scree_status jobs_try(const scree_context *context, size_t count, fallible_job *job, void *argument,
                      const progress_span *progress, scree_error *error);

#endif
