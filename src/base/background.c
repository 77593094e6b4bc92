#include "base/background.h"

#include <sys/resource.h>
#include <unistd.h>

enum { NICENESS = 5 };

static void *run(void *argument)
{
    background_thread *thread = argument;
    /* On Linux a priority belongs to one thread. */
    setpriority(PRIO_PROCESS, (id_t)gettid(), NICENESS);
    thread->work(thread->argument);
    return NULL;
}

bool background_start(background_thread *thread, void (*work)(void *argument), void *argument)
{
    thread->work = work;
    thread->argument = argument;
    return pthread_create(&thread->handle, NULL, run, thread) == 0;
}

void background_join(background_thread *thread) { pthread_join(thread->handle, NULL); }
