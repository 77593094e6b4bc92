/* The geometry on a device: each asset's hierarchy, which stays, and its pages, which come and go.
 *
 * A page is there only while those that hold its replacements are, and a cluster whose source page is missing stands
 * in for it. So whatever has arrived, a view's cut is closed. */
#ifndef SCREE_STREAM_PAGE_POOL_H
#define SCREE_STREAM_PAGE_POOL_H

#include "stream/page_transfer.h"

void page_pool_open(page_pool *pool, device *owner);
void page_pool_release(page_pool *pool);

/* The assets become the next meshes, with their coarsest pages loaded. The pool takes its room here, so the rest of the
 * renderer should have its own by then. */
scree_status page_pool_add(page_pool *pool, const scree_asset *const *assets, size_t count, scree_error *error);

/* Starts a frame: points it at the pool's buffers, which move when they grow, and gives it a new stamp. */
void page_pool_bind(page_pool *pool, frame_args *frame);

/* Loads what the last frame wanted, as far as it fits: at once, or else in the background with some that may be wanted
 * soon. While `outlook` says that some are coming, it only finds the coarsening. */
scree_status page_pool_serve(page_pool *pool, bool at_once, page_outlook *outlook, scree_error *error);

#endif
