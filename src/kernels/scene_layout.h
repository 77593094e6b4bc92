/* How instances lie in memory, in 32-bit words. Packets are as in geometry_layout.h.
 *
 * A world position is a cell, which is the nearest float, plus a float offset from it. Kernels subtract the camera's
 * cell and offset separately, so that nothing is rebased when the camera moves. */
#ifndef SCREE_KERNELS_SCENE_LAYOUT_H
#define SCREE_KERNELS_SCENE_LAYOUT_H

#include "kernels/dialect.h"

/* A packet of instances. */
#define INSTANCES_MATRIX 0 /* Nine fields, by rows: from grid steps to world directions. */
#define INSTANCES_CELL (9 * PACKET)
#define INSTANCES_OFFSET (12 * PACKET)
#define INSTANCES_SHRINK (15 * PACKET) /* One over the most that the matrix lengthens a vector. */
#define INSTANCES_MESH (16 * PACKET)   /* The mesh's number above the flags; negative for no instance. */
#define INSTANCES_ID (17 * PACKET)
#define INSTANCES_WORDS (18 * PACKET)

#define INSTANCE_MIRRORED 1
#define INSTANCE_SOLID 2 /* Not so flattened that its inside and outside could be confused. */
#define INSTANCE_FLAG_BITS 2

/* A node of the BVH over instances: a header, then a packet of boxes relative to its origin. An empty box has its
 * least corner above its greatest. */
#define BRANCH_ORIGIN 0      /* A cell. */
#define BRANCH_FIRST_CHILD 3 /* The children's numbers are consecutive. */
#define BRANCH_IS_LAST 4     /* Whether they are packets of instances. */
#define BRANCH_BOX PACKET
#define BRANCH_WORDS (7 * PACKET)

#endif
