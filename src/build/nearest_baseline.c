#define NEAREST_KERNELS nearest_baseline
#include "build/nearest_body.h"
