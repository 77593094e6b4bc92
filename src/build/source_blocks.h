/* The source's triangles, kept in blocks for measuring distances to. */
#ifndef SCREE_BUILD_SOURCE_BLOCKS_H
#define SCREE_BUILD_SOURCE_BLOCKS_H

#include "build/hierarchy.h"
#include "build/patch.h"

enum { BOXES_WORDS = 6 * PACKET, BLOCK_LEAVES = PACKET * PACKET, BLOCK_TRIANGLES = BLOCK_LEAVES * PACKET };

/* A leaf is a packet of triangles; the last is filled up with copies. Unused boxes are empty. */
typedef struct stored_block {
    int32_t branch_boxes[BOXES_WORDS];
    int32_t leaf_boxes[PACKET][BOXES_WORDS];
    uint32_t leaf_count;
    uint16_t corners[]; /* Three for each triangle. Then a point3 for each vertex, and a spare word. */
} stored_block;

enum {
    MAX_BLOCK_BYTES = sizeof(stored_block) + 3 * BLOCK_TRIANGLES * (sizeof(uint16_t) + sizeof(point3)) + sizeof(float)
};

static inline point3 *block_positions(const stored_block *block)
{
    return (point3 *)(block->corners + (size_t)block->leaf_count * 3 * PACKET);
}

/* `order` lists all the patch's triangles, in compact runs. */
scree_status source_blocks_store(hierarchy *tree, const patch *piece, const uint32_t *order, block_list *blocks,
                                 scree_error *error);

#endif
