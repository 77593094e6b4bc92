/* Moves pages into the pool and out of it. */
#ifndef SCREE_STREAM_PAGE_TRANSFER_H
#define SCREE_STREAM_PAGE_TRANSFER_H

#include "stream/pool_state.h"

/* Puts the pages that have come from the background in place. With `wait`, all of them. */
void page_pool_receive(page_pool *pool, bool wait, page_outlook *outlook);

/* Loads pages that are marked as coming, on all threads. Those after a failure become absent again. */
scree_status page_pool_load(page_pool *pool, const uint32_t *numbers, size_t count, scree_error *error);
/* Returns how many it took; the rest become absent again. */
size_t page_pool_start_loading(page_pool *pool, const uint32_t *numbers, size_t count);
void page_pool_evict(page_pool *pool, uint32_t number);

#endif
