/* The body of cpu_kernels.h, compiled once for each instruction set with CPU_KERNELS as the table's name. */
#include "device/cpu/raster_tile.h"
#include "kernels/cull.h"
#include "kernels/output.h"
#include "kernels/pyramid.h"

#define DEFINE_RUN(name, grain)                                                                                        \
    static void run_##name(frame_args *frame, pass_args pass, int begin, int end)                                      \
    {                                                                                                                  \
        for (int item = begin; item < end; item++)                                                                     \
            _Pragma("GCC unroll 1") for (int first = 0; first < PACKET; first += LANES)                                \
                name((frame_buffer){frame}, pass, item, first);                                                        \
    }
EACH_KERNEL(DEFINE_RUN)

#define NAME_RUN(name, grain) run_##name,
const cpu_kernels CPU_KERNELS = {{EACH_KERNEL(NAME_RUN)}, rasterize_tile};
