#define CPU_KERNELS cpu_kernels_avx2
#include "device/cpu/kernels_body.h"
