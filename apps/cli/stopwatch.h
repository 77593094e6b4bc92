#ifndef SCREE_CLI_STOPWATCH_H
#define SCREE_CLI_STOPWATCH_H

#include <time.h>

typedef struct timespec stopwatch;

static inline stopwatch stopwatch_start(void)
{
    stopwatch now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now;
}

static inline double stopwatch_ms(stopwatch start)
{
    stopwatch now = stopwatch_start();
    return 1e3 * (double)(now.tv_sec - start.tv_sec) + 1e-6 * (double)(now.tv_nsec - start.tv_nsec);
}

#endif
