/* Orders points so that runs of them are compact, by halving along the longest axis. */
#ifndef SCREE_BASE_SPATIAL_H
#define SCREE_BASE_SPATIAL_H

#include "scree/context.h"

typedef struct spatial_item {
    _Alignas(16) float at[3]; /* Finite. */
    uint32_t index;
} spatial_item;

/* Moves the `left` least items along the longest axis to the front, and returns that axis. Item `left` is then the
 * least of the others. */
int spatial_split(spatial_item *items, size_t count, size_t left);

/* Afterward every aligned run of `leaf` times a power of two items is a cell of a k-d tree. */
void spatial_order(spatial_item *items, size_t count, size_t leaf);
void spatial_order_threaded(const scree_context *context, spatial_item *items, size_t count, size_t leaf);

#endif
