#define CPU_KERNELS cpu_kernels_baseline
#include "device/cpu/kernels_body.h"
