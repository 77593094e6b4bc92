/* A thread that works beside the caller's, and gives way to it. */
#ifndef SCREE_BASE_BACKGROUND_H
#define SCREE_BASE_BACKGROUND_H

#include <pthread.h>
#include <stdbool.h>

typedef struct background_thread {
    pthread_t handle;
    void (*work)(void *argument);
    void *argument;
} background_thread;

/* False when the system refuses a thread. `thread` must stay where it is until it is joined. */
bool background_start(background_thread *thread, void (*work)(void *argument), void *argument);
void background_join(background_thread *thread);

#endif
