/* The geometry on a device: each asset's hierarchy, which stays, and its pages, which come and go.
 *
 * A page is there only while those that hold its replacements are, and a cluster whose source page is missing stands
 * in for it. So whatever has arrived, a view's cut is closed. */
#ifndef SCREE_STREAM_PAGE_POOL_H
#define SCREE_STREAM_PAGE_POOL_H

#include "device/device.h"
#include "format/asset.h"
#include "stream/extents.h"
#include "stream/page_loader.h"

typedef enum page_state { PAGE_ABSENT, PAGE_COMING, PAGE_PRESENT, PAGE_DAMAGED } page_state;

typedef struct pooled_page {
    const scree_asset *asset;
    uint32_t group;
    uint32_t place; /* Its first word, while it is coming or present. */
    uint32_t need;  /* As kernels report it: the last frame to want it, above how badly. */
    uint8_t state;
    bool pinned, in_tail;
} pooled_page;

typedef struct page_pool {
    device *owner;
    device_buffer meshes, nodes, materials, words, places, needs;
    size_t mesh_count, mesh_pages, node_count, material_count;
    uint32_t node_depth;     /* Of the deepest BVH. */
    LIST(pooled_page) pages; /* Each asset's, in the order of its groups. */

    size_t capacity; /* Words. */
    extent_list vacant;
    page_loader loader;
    uint32_t stamp;   /* Counts frames, and starts again from 1. */
    bool turned_back; /* A page of the loader's batch has failed. */
    bool told_full;
    arena memory;
} page_pool;

/* What a look at a frame's needs found. */
typedef struct page_outlook {
    uint32_t loaded, coming;
    float coarsening;
} page_outlook;

void page_pool_open(page_pool *pool, device *owner);
void page_pool_release(page_pool *pool);

/* The assets become the next meshes, with their coarsest pages loaded. The pool takes its room here, so the rest of the
 * renderer should have its own by then. */
scree_status page_pool_add(page_pool *pool, const scree_asset *const *assets, size_t count, scree_error *error);

/* Starts a frame: points it at the pool's buffers, which move when they grow, and gives it a new stamp. */
void page_pool_bind(page_pool *pool, frame_args *frame);

/* Loads what the last frame wanted, as far as it fits: at once, or else in the background with some that may be wanted
 * soon. Nothing may be on its way already. */
scree_status page_pool_serve(page_pool *pool, bool at_once, page_outlook *outlook, scree_error *error);

/* Puts the pages that have come from the background in place. With `wait`, all of them. */
void page_pool_receive(page_pool *pool, bool wait, page_outlook *outlook);

/* For the pool's own files. */
static inline const group_record *page_group(const pooled_page *page)
{
    return &page->asset->tables.groups[page->group];
}

/* Nothing reads the packet of a page in a tail. */
static inline uint32_t page_skipped_words(const pooled_page *page) { return page->in_tail ? CLUSTERS_WORDS : 0; }

/* Packets stay aligned to cache lines. */
static inline uint32_t page_room(const pooled_page *page)
{
    return ROUND_UP(page_group(page)->word_count - page_skipped_words(page), PACKET);
}

/* Loads pages that are marked as coming, on all threads. Those after a failure become absent again. */
scree_status page_pool_load(page_pool *pool, const uint32_t *numbers, size_t count, scree_error *error);
/* Returns how many it took; the rest become absent again. */
size_t page_pool_start_loading(page_pool *pool, const uint32_t *numbers, size_t count);
void page_pool_evict(page_pool *pool, uint32_t number);

#endif
