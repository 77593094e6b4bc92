#ifndef SCREE_TESTS_CLOSED_H
#define SCREE_TESTS_CLOSED_H

#include "support/shapes.h"

/* Closed means that each edge is walked as often one way as the other. `how` and `amount` go into the message. */
void check_closed(const scree_mesh *cut, const char *how, double amount);

#endif
