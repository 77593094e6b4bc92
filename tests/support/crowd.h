/* A busy scene for tests that compare one picture with another. */
#ifndef SCREE_TESTS_CROWD_H
#define SCREE_TESTS_CROWD_H

#include "support/studio.h"

#define CROWD_REACH 12.0

/* In *state, between the group's set-up and tear-down. */
typedef struct crowd {
    scree_context *context;
    model rock, ring, wall;
} crowd;

int crowd_set_up(void **state);
int crowd_tear_down(void **state);

/* Rocks and rings of many sizes, partly hidden by walls. */
studio crowd_studio(const crowd *cast);

/* A view from among them. Some are orthographic, and their errors vary. */
scree_view crowd_view(uint64_t *seed, uint32_t width, uint32_t height);

#endif
