/* A shape together with the asset built from it. */
#ifndef SCREE_TESTS_MODEL_H
#define SCREE_TESTS_MODEL_H

#include "support/files.h"
#include "support/reference.h"

typedef struct model {
    scree_mesh mesh;
    reference surface;
    scree_asset *asset;
} model;

/* Takes over `shape`. */
model model_build(scree_context *context, scree_mesh shape);
void model_release(model *built);

/* NULL when the processor lacks the instructions. */
scree_context *context_with(uint32_t threads, scree_instructions instructions);
/* Its tasks run on the calling thread, the last one first. */
scree_context *context_with_task_hook(uint32_t threads);

/* The file that the asset saves. */
file_content asset_bytes(const scree_asset *asset);
/* Releases `found`. */
void check_same_bytes(file_content found, file_content expected);

/* `achieved_error` may be NULL. */
scree_mesh *take_cut(const scree_asset *asset, scree_cut_options options, double *achieved_error);

#endif
