#define CPU_KERNELS cpu_kernels_avx512
#include "device/cpu/kernels_body.h"
