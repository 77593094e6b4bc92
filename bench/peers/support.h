/* What the peers share. They are short-lived, so any failure ends the program. */
#ifndef SCREE_BENCH_SUPPORT_H
#define SCREE_BENCH_SUPPORT_H

#include <stddef.h>
#include <stdint.h>

/* On disk, in the machine's byte order: the two counts, the positions, the indices. */
typedef struct mesh {
    uint32_t vertex_count, triangle_count;
    float (*positions)[3];
    uint32_t *indices;
} mesh;

__attribute__((format(printf, 1, 2))) _Noreturn void die(const char *format, ...);

void *allocate(size_t count, size_t size); /* Zeroed. */
double seconds_now(void);

/* Sets `count` to the number of items of `size` bytes. The block is padded, as Embree reads past its buffers. */
void *file_read(const char *path, size_t size, size_t *count);
void file_write(const char *path, const void *bytes, size_t size);

mesh mesh_read(const char *path);
void mesh_write(const char *path, const mesh *source);

/* Runs task(argument, i) for each i below `count`, on one lasting thread per core. */
void parallel_for(size_t count, void (*task)(void *argument, size_t i), void *argument);

#endif
