/* The library's own threads, used when the caller gives no task hook. */
#ifndef SCREE_BASE_THREAD_POOL_H
#define SCREE_BASE_THREAD_POOL_H

#include "scree/context.h"

typedef struct thread_pool thread_pool;

/* Starts up to `helpers` threads; the thread that runs tasks works too. NULL when memory runs out. */
thread_pool *thread_pool_create(const scree_context *context, uint32_t helpers);
void thread_pool_destroy(const scree_context *context, thread_pool *pool);

/* As the run_tasks hook. Task 0 runs on the calling thread, and all of them do while the pool is busy. */
void thread_pool_run(thread_pool *pool, uint32_t count, void (*task)(void *, uint32_t), void *argument);

#endif
