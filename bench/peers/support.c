#include "support.h"

#include <errno.h>
#include <pthread.h>
#include <sched.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>

enum { PADDING_BYTES = 16 };

void die(const char *format, ...)
{
    va_list values;
    va_start(values, format);
    vfprintf(stderr, format, values);
    va_end(values);
    fputc('\n', stderr);
    exit(1);
}

void *allocate(size_t count, size_t size)
{
    void *block = calloc(count ? count : 1, size);
    if (!block) die("out of memory");
    return block;
}

double seconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static FILE *open_file(const char *path, const char *mode)
{
    FILE *file = fopen(path, mode);
    if (!file) die("%s: %s", path, strerror(errno));
    return file;
}

static void close_file(FILE *file, const char *path)
{
    if (ferror(file) || fclose(file) != 0) die("%s: %s", path, strerror(errno));
}

void *file_read(const char *path, size_t size, size_t *count)
{
    FILE *file = open_file(path, "rb");
    struct stat status;
    if (fstat(fileno(file), &status) != 0) die("%s: %s", path, strerror(errno));
    void *items = allocate((size_t)status.st_size + PADDING_BYTES, 1);
    *count = fread(items, size, (size_t)status.st_size / size, file);
    close_file(file, path);
    if (*count == 0) die("%s: holds nothing", path);
    return items;
}

void file_write(const char *path, const void *bytes, size_t size)
{
    FILE *file = open_file(path, "wb");
    fwrite(bytes, 1, size, file);
    close_file(file, path);
}

mesh mesh_read(const char *path)
{
    size_t count;
    uint32_t *words = file_read(path, sizeof *words, &count);
    if (count != 2 + 3 * ((size_t)words[0] + words[1])) die("%s: its counts do not match its size", path);
    return (mesh){words[0], words[1], (float(*)[3])(words + 2), words + 2 + 3 * (size_t)words[0]};
}

void mesh_write(const char *path, const mesh *source)
{
    FILE *file = open_file(path, "wb");
    fwrite((uint32_t[]){source->vertex_count, source->triangle_count}, sizeof(uint32_t), 2, file);
    fwrite(source->positions, sizeof *source->positions, source->vertex_count, file);
    fwrite(source->indices, 3 * sizeof *source->indices, source->triangle_count, file);
    close_file(file, path);
}

static struct {
    int threads;
    pthread_barrier_t gate;
    void (*task)(void *argument, size_t i);
    void *argument;
    size_t count;
    atomic_size_t next;
} pool;

static void share_work(void)
{
#ifdef __SSE__
    /* Embree asks for denormals to be flushed to zero. */
    __builtin_ia32_ldmxcsr(__builtin_ia32_stmxcsr() | 0x8040);
#endif
    pthread_barrier_wait(&pool.gate);
    for (size_t i = pool.next++; i < pool.count; i = pool.next++)
        pool.task(pool.argument, i);
    pthread_barrier_wait(&pool.gate);
}

static void *serve(void *unused)
{
    for (;;)
        share_work();
    return unused;
}

static void start_pool(void)
{
    cpu_set_t cores;
    if (sched_getaffinity(0, sizeof cores, &cores) != 0) die("cannot count the cores: %s", strerror(errno));
    pool.threads = CPU_COUNT(&cores);
    pthread_barrier_init(&pool.gate, NULL, (unsigned)pool.threads);
    for (int i = 1; i < pool.threads; i++) {
        pthread_t thread;
        if (pthread_create(&thread, NULL, serve, NULL) != 0) die("cannot start a thread");
    }
}

void parallel_for(size_t count, void (*task)(void *argument, size_t i), void *argument)
{
    if (!pool.threads) start_pool();
    pool.task = task;
    pool.argument = argument;
    pool.count = count;
    pool.next = 0;
    share_work();
}
