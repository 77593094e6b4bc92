#include "format/checksum.h"

#include <xxhash.h>

uint64_t checksum(const void *bytes, size_t count) { return XXH3_64bits(bytes, count); }
