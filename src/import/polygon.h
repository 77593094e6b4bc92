/* Cuts a polygon of n corners, which may be concave, into n - 2 triangles that keep its winding. */
#ifndef SCREE_IMPORT_POLYGON_H
#define SCREE_IMPORT_POLYGON_H

#include "base/memory.h"

typedef struct polygon_point {
    double xyz[3];
} polygon_point;

/* True when the fan from the first corner is a right answer with no flat triangle. */
bool polygon_fan_suffices(const polygon_point *points, uint32_t count);

/* Writes three corner numbers for each triangle. A polygon that crosses itself, or has no area, still gets its n - 2.
 * False when `scratch` runs out. */
bool polygon_triangulate(const polygon_point *points, uint32_t count, arena *scratch, uint32_t *corners);

#endif
