/* What the fuzz targets share with the programs that make and replay their seeds. */
#ifndef SCREE_TESTS_FUZZ_H
#define SCREE_TESTS_FUZZ_H

#include "support/exercise.h"

/* Starts an input of the page target; the stored page follows. */
typedef struct page_preamble {
    uint8_t colors, uv_sets, materials, cluster_count;
    uint32_t triangle_count;
    int32_t low[3], high[3]; /* The asset's box. */
} page_preamble;

/* Returns 0, as libFuzzer asks. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* Whether the input was sound. Each target defines it. */
bool try_input(scree_context *context, const uint8_t *data, size_t size);

#endif
