#define NEAREST_KERNELS nearest_avx512
#include "build/nearest_body.h"
