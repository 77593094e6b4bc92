/* Reading NumPy's .npy files. */
#ifndef SCREE_IMAGE_NPY_H
#define SCREE_IMAGE_NPY_H

#include "scree/context.h"

/* C order, host byte order. Release `values` with memory_release. */
typedef struct npy_array {
    uint32_t rank;
    size_t shape[4];
    bool is_double;
    void *values;
} npy_array;

/* Takes float32 and float64 arrays. On failure `out` is zeroed. */
scree_status npy_read_floats(const scree_context *context, const char *path, npy_array *out, scree_error *error);

#endif
