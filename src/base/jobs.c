#include "base/jobs.h"

#include "base/context.h"
#include "base/thread_pool.h"

#include <pthread.h>
#include <stdatomic.h>

typedef struct range_loop {
    range_job *job;
    void *argument;
    size_t count, grain;
    _Alignas(64) atomic_size_t next;
} range_loop;

typedef struct fallible_loop {
    const scree_context *context;
    fallible_job *job;
    void *argument;
    const progress_span *progress;
    size_t count;
    pthread_mutex_t lock;
    atomic_size_t failed_index;
    scree_error failure;
} fallible_loop;

static void run_ranges(void *argument, uint32_t worker)
{
    range_loop *loop = argument;
    for (size_t begin; (begin = atomic_fetch_add(&loop->next, loop->grain)) < loop->count;)
        loop->job(loop->argument, begin, loop->count - begin < loop->grain ? loop->count : begin + loop->grain, worker);
}

void jobs_for(const scree_context *context, size_t count, size_t grain, range_job *job, void *argument)
{
    range_loop loop = {.job = job, .argument = argument, .count = count, .grain = grain};
    size_t ranges = (count + grain - 1) / grain;
    uint32_t workers = ranges < context->threads ? (uint32_t)ranges : context->threads;
    if (workers < 2)
        run_ranges(&loop, 0);
    else if (context->pool)
        thread_pool_run(context->pool, workers, run_ranges, &loop);
    else
        context->hooks.run_tasks(context->hooks.user, workers, run_ranges, &loop);
}

static void run_fallible(void *argument, size_t index, size_t end, uint32_t worker)
{
    (void)end;
    fallible_loop *loop = argument;
    if (index > loop->failed_index) return;
    const progress_span *span = loop->progress;
    scree_error error;
    error.message[0] = '\0';
    scree_status status = SCREE_OK;
    if (span && worker == 0) {
        double fraction = span->from + (span->to - span->from) * (double)index / (double)loop->count;
        status = context_progress(loop->context, span->stage, fraction, &error);
    }
    if (status == SCREE_OK) status = loop->job(loop->argument, index, worker, &error);
    if (status == SCREE_OK) return;

    pthread_mutex_lock(&loop->lock);
    if (index < loop->failed_index) {
        loop->failed_index = index;
        loop->failure = error;
        loop->failure.status = status;
    }
    pthread_mutex_unlock(&loop->lock);
}

scree_status jobs_try(const scree_context *context, size_t count, fallible_job *job, void *argument,
                      const progress_span *progress, scree_error *error)
{
    fallible_loop loop = {context, job, argument, progress, count, PTHREAD_MUTEX_INITIALIZER, SIZE_MAX, {SCREE_OK, ""}};
    jobs_for(context, count, 1, run_fallible, &loop);
    if (loop.failure.status != SCREE_OK && error) *error = loop.failure;
    if (loop.failure.status != SCREE_OK || !progress) return loop.failure.status;
    return context_progress(context, progress->stage, progress->to, error);
}
