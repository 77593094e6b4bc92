/* Turns a function of two parameters into an asset. */
#ifndef SCREE_CLI_DEMO_SURFACE_H
#define SCREE_CLI_DEMO_SURFACE_H

#include "demo/demo.h"

/* Square patches, joined wherever their borders give equal points. */
typedef struct surface {
    uint32_t patches;
    uint32_t cells; /* Along each side of a patch. A power of two keeps u and v exact. */
    /* u and v run from -1 to 1, and turn counter-clockwise seen from the front. */
    vector (*point)(const void *shape, uint32_t patch, double u, double v);
    const void *shape;
    scree_material material;
} surface;

/* The asset joins those of `owner`. */
scree_status surface_build(scree_context *context, const surface *source, demo *owner, const scree_asset **out,
                           scree_error *error);

/* The point at u, v on face `patch`, 0 to 5, of the cube from -1 to 1. */
vector surface_cube_point(uint32_t patch, double u, double v);

#endif
