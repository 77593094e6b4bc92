/* Rays and distances against a mesh, in doubles. Every triangle is tried, except runs whose box rules them out. */
#ifndef SCREE_TESTS_REFERENCE_H
#define SCREE_TESTS_REFERENCE_H

#include "support/shapes.h"

typedef struct reference {
    uint32_t triangle_count;
    vector (*triangles)[3];
    vector (*run_boxes)[2];
} reference;

typedef struct ray_hit {
    double distance; /* In lengths of the direction. Infinite for a miss. */
    uint32_t triangle;
    vector weights;
} ray_hit;

reference reference_make(const scree_mesh *mesh);
void reference_release(reference *surface);

ray_hit reference_cast(const reference *surface, vector origin, vector direction);

/* The greatest distance from a vertex or triangle centre of either to the surface of the other. */
double two_way_distance(const reference *a, const reference *b);

#endif
