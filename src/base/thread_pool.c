#include "base/thread_pool.h"

#include "base/memory.h"
#include "base/system.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

/* A frame is dozens of short passes, and waking a sleeper takes longer than many of them. */
#define SPIN_MILLISECONDS 0.5

struct thread_pool {
    pthread_mutex_t in_use, lock;
    pthread_cond_t started, finished;
    void (*task)(void *, uint32_t);
    void *argument;
    _Alignas(64) atomic_int unclaimed; /* Tasks 1 to `unclaimed` wait for a thread. */
    _Alignas(64) atomic_int unfinished;
    atomic_int sleepers;
    atomic_bool stopping;
    uint32_t helper_count;
    pthread_t helpers[];
};

static bool has_work(thread_pool *pool) { return pool->unclaimed > 0 || pool->stopping; }
static bool is_done(thread_pool *pool) { return pool->unfinished == 0; }

static void await(thread_pool *pool, bool (*ready)(thread_pool *), pthread_cond_t *signal)
{
    for (double give_up = system_milliseconds() + SPIN_MILLISECONDS; system_milliseconds() < give_up; sched_yield())
        for (int spin = 0; spin < 1000; spin++)
            if (ready(pool)) return;
    pthread_mutex_lock(&pool->lock);
    pool->sleepers++;
    while (!ready(pool))
        pthread_cond_wait(signal, &pool->lock);
    pool->sleepers--;
    pthread_mutex_unlock(&pool->lock);
}

static void wake(thread_pool *pool, pthread_cond_t *signal)
{
    if (pool->sleepers == 0) return;
    pthread_mutex_lock(&pool->lock);
    pthread_cond_broadcast(signal);
    pthread_mutex_unlock(&pool->lock);
}

static void run_unclaimed(thread_pool *pool)
{
    for (int next = pool->unclaimed; next > 0;) {
        if (!atomic_compare_exchange_weak(&pool->unclaimed, &next, next - 1)) continue;
        pool->task(pool->argument, (uint32_t)next);
        if (--pool->unfinished == 0) wake(pool, &pool->finished);
        next = pool->unclaimed;
    }
}

static void *help(void *argument)
{
    thread_pool *pool = argument;
    while (!pool->stopping) {
        await(pool, has_work, &pool->started);
        run_unclaimed(pool);
    }
    return NULL;
}

thread_pool *thread_pool_create(const scree_context *context, uint32_t helpers)
{
    thread_pool *pool = memory_take_zeroed(context, 1, sizeof *pool + helpers * sizeof *pool->helpers);
    if (!pool) return NULL;
    pthread_mutex_init(&pool->in_use, NULL);
    pthread_mutex_init(&pool->lock, NULL);
    pthread_cond_init(&pool->started, NULL);
    pthread_cond_init(&pool->finished, NULL);
    /* Results never depend on the thread count, so threads that the system refuses are only missed for speed. */
    while (pool->helper_count < helpers && pthread_create(&pool->helpers[pool->helper_count], NULL, help, pool) == 0)
        pool->helper_count++;
    return pool;
}

void thread_pool_destroy(const scree_context *context, thread_pool *pool)
{
    if (!pool) return;
    pool->stopping = true;
    wake(pool, &pool->started);
    for (uint32_t i = 0; i < pool->helper_count; i++)
        pthread_join(pool->helpers[i], NULL);
    pthread_cond_destroy(&pool->finished);
    pthread_cond_destroy(&pool->started);
    pthread_mutex_destroy(&pool->lock);
    pthread_mutex_destroy(&pool->in_use);
    memory_release(context, pool);
}

void thread_pool_run(thread_pool *pool, uint32_t count, void (*task)(void *, uint32_t), void *argument)
{
    if (count < 2 || pthread_mutex_trylock(&pool->in_use) != 0) {
        for (uint32_t i = 0; i < count; i++)
            task(argument, i);
        return;
    }
    pool->task = task;
    pool->argument = argument;
    pool->unfinished = (int)count - 1;
    pool->unclaimed = (int)count - 1;
    wake(pool, &pool->started);
    task(argument, 0);
    run_unclaimed(pool);
    await(pool, is_done, &pool->finished);
    pthread_mutex_unlock(&pool->in_use);
}
