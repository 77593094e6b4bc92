#ifndef SCREE_TESTS_SAME_MESH_H
#define SCREE_TESTS_SAME_MESH_H

#include "support/testing.h"

/* Every count and array must match bit for bit. `label` goes into the message. */
void check_same_mesh(const scree_mesh *found, const scree_mesh *expected, const char *label);

#endif
