/* Gathers clusters into groups that share few vertices with one another. */
#ifndef SCREE_BUILD_GROUPING_H
#define SCREE_BUILD_GROUPING_H

#include "build/hierarchy.h"

#include <stdatomic.h>

/* What is known of each vertex id, kept from level to level. A level's marks are greater than all before them, so
 * nothing needs clearing. */
typedef struct vertex_marks {
    atomic_uint *last_user;  /* `first_mark` plus the greatest of this level's clusters that has the vertex. */
    atomic_uchar *shared_at; /* One more than the latest level at which two groups had the vertex. */
    uint32_t first_mark;
} vertex_marks;

typedef struct grouping {
    uint32_t group_count;
    uint32_t *starts;  /* Group g is members[starts[g]] up to members[starts[g + 1]]. */
    uint32_t *members; /* Cluster numbers. */
} grouping;

/* Groups the `count` clusters that `pending` lists, and marks the vertices that groups share. The result lies in
 * `memory`. Fails only when memory runs out. */
bool group_clusters(const hierarchy *tree, const uint32_t *pending, uint32_t count, uint32_t level, vertex_marks *marks,
                    arena *memory, grouping *out);

#endif
