#ifndef SCREE_FORMAT_CHECKSUM_H
#define SCREE_FORMAT_CHECKSUM_H

#include <stddef.h>
#include <stdint.h>

/* XXH3, 64 bits. */
uint64_t checksum(const void *bytes, size_t count);

#endif
