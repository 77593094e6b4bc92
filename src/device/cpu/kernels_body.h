/* The body of cpu_kernels.h, compiled once for each instruction set with CPU_KERNELS as the table's name. */
#include "device/cpu/raster_tile.h"
#include "kernels/cull.h"
#include "kernels/output.h"
#include "kernels/pyramid.h"

enum { ITEMS_PREFETCHED = 2 };

/* Instances are the one table that is both too large for the cache and read in short runs. */
KERNEL void prefetch_instances(const frame_args *frame, int queue, int item)
{
    size_t packet = (size_t)frame->queues[queue].at[(size_t)item * ITEM_WORDS + ITEM_PLACE];
    for (size_t word = 0; word < (size_t)INSTANCES_WORDS; word += PACKET)
        __builtin_prefetch(frame->instances.at + packet * (size_t)INSTANCES_WORDS + word);
}

#define DEFINE_RUN(name, grain)                                                                                        \
    static void run_##name(frame_args *frame, pass_args pass, int begin, int end)                                      \
    {                                                                                                                  \
        for (int item = begin; item < end; item++) {                                                                   \
            if (strcmp(#name, "cull_instances") == 0 && item + ITEMS_PREFETCHED < end)                                 \
                prefetch_instances(frame, pass.from, item + ITEMS_PREFETCHED);                                         \
            _Pragma("GCC unroll 1") for (int first = 0; first < PACKET; first += LANES)                                \
                name((frame_buffer){frame}, pass, item, first);                                                        \
        }                                                                                                              \
    }
EACH_KERNEL(DEFINE_RUN)

#define NAME_RUN(name, grain) run_##name,
const cpu_kernels CPU_KERNELS = {{EACH_KERNEL(NAME_RUN)}, rasterize_tile};
