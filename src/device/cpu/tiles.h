/* Sorts visible clusters into screen tiles, each small enough for one core's cache, and draws the tiles in parallel. */
#ifndef SCREE_DEVICE_CPU_TILES_H
#define SCREE_DEVICE_CPU_TILES_H

#include "base/memory.h"
#include "device/cpu/cpu_kernels.h"
#include "device/cpu/queues.h"

/* One thread's copy of the frame, whose cursors are its own. */
typedef struct cpu_worker {
    _Alignas(64) frame_args frame;
    int32_t cursors[CURSOR_WORDS];
} cpu_worker;

typedef struct tile_grid {
    const scree_context *context;
    const cpu_kernels *kernels;
    cpu_worker *workers;
    int x_shift, y_shift, columns, rows;
    LIST(bool) is_empty; /* By tile: it is known to be cleared. */
    arena memory;
} tile_grid;

/* Each fails only when memory runs out. */
bool tiles_reset(tile_grid *grid, int width, int height);
bool tiles_draw(tile_grid *grid, int first_visible, int end_visible, bool clear);

void tiles_release(tile_grid *grid);

#endif
