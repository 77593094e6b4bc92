/* The code that is compiled once for each instruction set. */
#ifndef SCREE_DEVICE_CPU_KERNELS_H
#define SCREE_DEVICE_CPU_KERNELS_H

#include "device/device.h"

/* Pixels, both ends included. */
typedef struct pixel_rect {
    int left, top, right, bottom;
} pixel_rect;

/* A visible cluster in a tile's list, with all that is needed to find it hidden. */
typedef struct tile_entry {
    int32_t visible;
    float nearest;
    uint16_t left, top, right, bottom;
} tile_entry;

typedef struct tile_job {
    pixel_rect bounds; /* Whole blocks; `top` is a multiple of 64. */
    const tile_entry *entries;
    size_t entry_count;
    bool clear;
} tile_job;

typedef struct cpu_kernels {
    void (*run[KERNEL_COUNT])(frame_args *frame, pass_args pass, int begin, int end);
    void (*rasterize_tile)(frame_args *frame, const tile_job *tile);
} cpu_kernels;

extern const cpu_kernels cpu_kernels_baseline, cpu_kernels_avx2, cpu_kernels_avx512;

#endif
