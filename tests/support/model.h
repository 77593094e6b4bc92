/* A shape together with the asset built from it. */
#ifndef SCREE_TESTS_MODEL_H
#define SCREE_TESTS_MODEL_H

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

/* `achieved_error` may be NULL. */
scree_mesh *take_cut(const scree_asset *asset, scree_cut_options options, double *achieved_error);

#endif
