/* Repeatable randomness for procedural shapes. */
#ifndef SCREE_CLI_DEMO_NOISE_H
#define SCREE_CLI_DEMO_NOISE_H

#include "vector.h"

#include <stdint.h>

/* `state` starts as the seed. */
double random_between(uint64_t *state, double low, double high);
vector random_direction(uint64_t *state);

/* Smooth noise, roughly -1 to 1, with features one unit wide and each further octave half as wide and high. */
double noise_fractal(vector point, int octaves);

#endif
