/* The geometry on a device: each asset's hierarchy, which stays, and its pages, which come when a frame wants them. */
#ifndef SCREE_STREAM_PAGE_POOL_H
#define SCREE_STREAM_PAGE_POOL_H

#include "device/device.h"
#include "format/asset.h"

typedef struct pooled_page {
    const scree_asset *asset;
    uint32_t page;
} pooled_page;

/* Empty when zeroed but for `owner`. */
typedef struct page_pool {
    device *owner;
    device_buffer meshes, nodes, materials, words, places, wanted;
    size_t mesh_count, node_count, material_count, word_count;
    uint32_t node_depth; /* Of the deepest BVH. */
    LIST(pooled_page) pages;
    page_codec *codecs;
} page_pool;

/* The asset becomes the next mesh, with its coarsest page loaded. */
scree_status page_pool_add(page_pool *pool, const scree_asset *asset, scree_error *error);

/* Loads the pages that kernels have asked for, and adds their number to `loaded`. */
scree_status page_pool_load_wanted(page_pool *pool, uint64_t *loaded, scree_error *error);

/* Points the frame at the pool's buffers, which move when they grow. */
void page_pool_bind(const page_pool *pool, frame_args *frame);

void page_pool_release(page_pool *pool);

#endif
