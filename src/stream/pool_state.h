/* The state that the parts of the page pool share. */
#ifndef SCREE_STREAM_POOL_STATE_H
#define SCREE_STREAM_POOL_STATE_H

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

#endif
