#define NEAREST_KERNELS nearest_avx2
#include "build/nearest_body.h"
