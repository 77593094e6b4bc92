/* Chooses cuts from the tables alone. */
#ifndef SCREE_FORMAT_RANKING_H
#define SCREE_FORMAT_RANKING_H

#include "format/asset.h"

/* The roots are always taken. A limit of 0 is none. */
typedef struct cut_limits {
    bool with_shading; /* Whether shading counts toward the error. */
    double error;
    uint64_t triangles, bytes; /* `bytes` is for a file of the groups taken. */
} cut_limits;

/* Marks in `refined` the groups whose clusters stand in the finest cut within the limits, or that finer ones replace.
 * `distance` receives the cut's bound, in steps. */
scree_status choose_groups(const scree_asset *asset, cut_limits limits, bool *refined, float *distance,
                           scree_error *error);

#endif
