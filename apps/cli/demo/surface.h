/* Turns a function of two parameters into an asset. */
#ifndef SCREE_CLI_DEMO_SURFACE_H
#define SCREE_CLI_DEMO_SURFACE_H

#include "scree/asset.h"
#include "vector.h"

typedef struct surface_point {
    vector position;
    vector albedo; /* Linear RGB. */
} surface_point;

/* Square patches, joined wherever their borders give equal points. */
typedef struct surface {
    uint32_t patches;
    uint32_t cells; /* Along each side of a patch. */
    /* u and v run from -1 to 1, and turn counter-clockwise seen from the front. */
    surface_point (*point)(const void *shape, uint32_t patch, double u, double v);
    const void *shape;
} surface;

scree_status surface_build(scree_context *context, const surface *source, scree_asset **out, scree_error *error);

static inline vector vector_moved(vector v, vector along, double amount)
{
    return vector_add(v, vector_scale(along, amount));
}

static inline vector vector_mix(vector a, vector b, double share)
{
    return vector_moved(a, vector_subtract(b, a), share);
}

#endif
