/* The fixture of the streaming tests: copies of one ball, each an asset of its own, behind one unreliable reader. */
#ifndef SCREE_TESTS_STREAMING_H
#define SCREE_TESTS_STREAMING_H

#include "render/renderer.h"
#include "support/log_book.h"
#include "support/memory_file.h"
#include "support/studio.h"

typedef struct streaming {
    scree_context *context;
    memory_file file;
    studio set;
    page_pool *pool;
    scree_asset **assets; /* By instance. */
    log_book log;
} streaming;

/* These put the ball's file in *state. It is inside out, so that no cluster is culled for facing away. */
int streaming_set_up(void **state);
int streaming_tear_down(void **state);

/* An empty scene. Pages load one at a time, in order. `memory_bytes` is the context's. */
streaming *streaming_open(const file_content *file, uint64_t memory_bytes);
void streaming_close(streaming *stream);

void streaming_add(streaming *stream, scree_transform transform);
/* Before the first frame: leaves the pool room for about this many whole copies. */
void streaming_limit_pool(streaming *stream, double copies);

/* Draws in real time until nothing is on its way, and returns how many pages came. */
uint64_t streaming_settle(streaming *stream, scree_view view);

/* What a waiting frame shows, from a new renderer. */
picture streaming_expected(streaming *stream, scree_view view);

/* For one copy about the origin, drawn whole and without occlusion culling: the clusters that the kernels chose must
 * make one closed surface. Returns how many triangles they have. */
uint32_t check_drawn_cut(streaming *stream, uint32_t step);

#endif
