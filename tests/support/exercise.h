/* Does everything that can be done with an asset, and checks what must hold whatever its file said. */
#ifndef SCREE_TESTS_EXERCISE_H
#define SCREE_TESTS_EXERCISE_H

#include "support/memory_file.h"

/* Cuts it, trims it, and draws it on the CPU. Stops at the first failure. */
scree_status exercise_asset(scree_context *context, const scree_asset *asset, scree_error *error);

typedef enum file_fate { FILE_REFUSED, FILE_USABLE, FILE_VERIFIED } file_fate;

/* Reseals a copy of the bytes, then opens, verifies and exercises it. A refusal must name the file. */
file_fate exercise_resealed(scree_context *context, const void *bytes, size_t size);

#endif
