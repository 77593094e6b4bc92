/* Repeatable randomness for procedural shapes. */
#ifndef SCREE_CLI_DEMO_NOISE_H
#define SCREE_CLI_DEMO_NOISE_H

#include "vector.h"

#include <stdint.h>

/* `state` starts as the seed. */
double random_between(uint64_t *state, double low, double high);
vector random_vector(uint64_t *state, double reach); /* Each coordinate within `reach` of 0. */
vector random_direction(uint64_t *state);

/* Smooth noise, roughly -1 to 1, with features one unit wide and each further octave half as wide and high. */
double noise_fractal(vector point, int octaves);

/* Space broken into cells about one unit wide. */
typedef struct noise_cell {
    double border; /* Roughly the distance to the next cell. */
    double value;  /* 0 to 1, the same throughout the cell. */
} noise_cell;

noise_cell noise_cells(vector point);

/* Rises smoothly from 0 at `from` to 1 at `to`, which may be the smaller. */
static inline double ramp(double from, double to, double x)
{
    double t = fmin(fmax((x - from) / (to - from), 0), 1);
    return t * t * (3 - 2 * t);
}

#endif
