/* Dressed stone and natural rock. Each piece is centred on its origin. */
#ifndef SCREE_CLI_DEMO_STONES_H
#define SCREE_CLI_DEMO_STONES_H

#include "demo/site.h"

/* Whole sizes. Boulders and pebbles have a radius of about 1. */
#define BLOCK_SIZE ((vector){1.5, 0.7, 0.9})
#define BEAM_SIZE ((vector){3.9, 1.2, 1.5}) /* Of the frieze too. */
#define DRUM_SIZE ((vector){1.8, 1.2, 1.8})
#define ECHINUS_SIZE ((vector){2.2, 0.6, 2.2})
#define DRUM_TAPER 0.965 /* The top's width over the bottom's. */

void stones_define(site *place);

#endif
