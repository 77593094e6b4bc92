/* Reduces a patch by collapsing edges, least harmful first.
 *
 * Quadrics rank the edges and place the vertices, but they average. So each collapse is tried against the source's own
 * samples before it is made, and one that would leave any of them too far behind goes back in the queue.
 *
 * A collapse removes just the triangles on its edge, whatever that does to the topology. Edges then stay paired, so a
 * closed surface stays closed, and handles, fins and seams never stall the reduction. */
#ifndef SCREE_BUILD_SIMPLIFY_H
#define SCREE_BUILD_SIMPLIFY_H

#include "build/patch.h"

/* In grid steps. */
typedef struct simplify_errors {
    float distance; /* From the patch's samples to its triangles. */
    float shading;  /* The size of the largest feature of normals, colours, UVs or materials that was lost. */
} simplify_errors;

/* Aims for `goal` triangles, with no vertex outside `limits`. `errors` comes in as what the patch already has, and is
 * raised. Fails only when memory runs out. */
bool simplify(patch *piece, box limits, uint32_t goal, simplify_errors *errors, uint32_t *kept_triangles);

#endif
