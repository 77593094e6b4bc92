#include "base/context.h"
#include "base/jobs.h"
#include "support/files.h"

#include "base/error.h"

#include <stdatomic.h>

enum { THREADS = 4, ITEMS = 1000, GRAIN = 7 };

typedef struct tally {
    const scree_context *context;
    atomic_int visits[ITEMS], busy[THREADS], faults;
} tally;

typedef struct host {
    int batches;
    double fraction, cancel_from;
    bool fell_back;
} host;

static void run_backward(void *user, uint32_t count, void (*task)(void *, uint32_t), void *argument)
{
    ((host *)user)->batches++;
    while (count--)
        task(argument, count);
}

static void note_progress(void *user, const char *stage, double fraction)
{
    (void)stage;
    host *watcher = user;
    watcher->fell_back |= fraction < watcher->fraction;
    watcher->fraction = fraction;
}

static bool is_cancelled(void *user) { return ((host *)user)->fraction >= ((host *)user)->cancel_from; }

static scree_context *context_with(uint32_t threads, scree_hooks hooks)
{
    scree_context_options options = {.threads = threads, .hooks = hooks};
    scree_context *context;
    CHECK_OK(scree_context_create(&options, &context, &error));
    return context;
}

static void visit(void *argument, size_t begin, size_t end, uint32_t worker)
{
    tally *counts = argument;
    counts->faults += begin % GRAIN != 0 || end - begin > GRAIN || worker >= counts->context->threads;
    counts->faults += counts->busy[worker % THREADS]++;
    for (size_t i = begin; i < end; i++)
        counts->visits[i]++;
    counts->busy[worker % THREADS]--;
}

static bool covers_once(const scree_context *context, size_t count)
{
    tally counts = {.context = context};
    jobs_for(context, count, GRAIN, visit, &counts);
    for (size_t i = 0; i < ITEMS; i++)
        counts.faults += counts.visits[i] != (i < count);
    return counts.faults == 0;
}

static void test_loop_covers_each_item_once(void **state)
{
    (void)state;
    for (uint32_t threads = 1; threads <= THREADS; threads++) {
        scree_context *context = context_with(threads, (scree_hooks){0});
        for (size_t count = 0; count <= ITEMS; count += 1 + count / 4)
            CHECK(covers_once(context, count), "%u threads, %zu items", threads, count);
        scree_context_destroy(context);
    }
}

static void test_callers_tasks_replace_the_pool(void **state)
{
    (void)state;
    host tasks = {0};
    scree_context *context = context_with(THREADS, (scree_hooks){.user = &tasks, .run_tasks = run_backward});
    assert_true(covers_once(context, ITEMS));
    assert_int_equal(tasks.batches, 1);
    scree_context_destroy(context);
}

static scree_status run_inner_loop(void *context, size_t index, uint32_t worker, scree_error *error)
{
    (void)worker;
    return covers_once(context, ITEMS) ? SCREE_OK : fail(error, SCREE_ERROR_ARGUMENT, "inner loop %zu", index);
}

static void test_loops_nest(void **state)
{
    (void)state;
    scree_context *context = context_with(THREADS, (scree_hooks){0});
    CHECK_OK(jobs_try(context, 50, run_inner_loop, context, NULL, &error));
    scree_context_destroy(context);
}

static scree_status fail_from(void *first, size_t index, uint32_t worker, scree_error *error)
{
    (void)worker;
    return index < *(size_t *)first ? SCREE_OK : fail(error, SCREE_ERROR_FORMAT, "job %zu.", index);
}

static void test_lowest_failure_is_reported(void **state)
{
    (void)state;
    scree_context *context = context_with(THREADS, (scree_hooks){0});
    size_t first = 617;
    for (int round = 0; round < 100; round++)
        CHECK_REFUSED(jobs_try(context, ITEMS, fail_from, &first, NULL, &error), SCREE_ERROR_FORMAT, "job 617.");
    scree_context_destroy(context);
}

static void test_progress_rises_and_cancelling_stops_it(void **state)
{
    (void)state;
    host watcher = {.cancel_from = 2};
    scree_context *context =
        context_with(1, (scree_hooks){.user = &watcher, .progress = note_progress, .cancelled = is_cancelled});
    progress_span span = {"test", 0.25, 0.75};
    size_t never = ITEMS;
    CHECK_OK(jobs_try(context, ITEMS, fail_from, &never, &span, &error));
    CHECK(watcher.fraction == 0.75 && !watcher.fell_back, "progress ended at %g", watcher.fraction);

    watcher = (host){.cancel_from = 0.5};
    CHECK_REFUSED(jobs_try(context, ITEMS, fail_from, &never, &span, &error), SCREE_ERROR_CANCELLED, "cancelled");
    CHECK(watcher.fraction < 0.51, "work went on to %g", watcher.fraction);
    scree_context_destroy(context);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_loop_covers_each_item_once),
        cmocka_unit_test(test_callers_tasks_replace_the_pool),
        cmocka_unit_test(test_loops_nest),
        cmocka_unit_test(test_lowest_failure_is_reported),
        cmocka_unit_test(test_progress_rises_and_cancelling_stops_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
