#include "build/source_blocks.h"

#include "base/error.h"

/* `marks` holds, for each vertex, `stamp` plus its number in the block, or something less. Returns the vertex count. */
static uint32_t fill_block(const indexed_mesh *mesh, const uint32_t *order, uint32_t count, uint32_t *marks,
                           uint32_t stamp, stored_block *block, box *whole)
{
    block->leaf_count = DIVIDE_UP(count, PACKET);
    point3 *positions = block_positions(block);
    uint32_t vertex_count = 0;
    for (uint32_t branch = 0; branch < PACKET; branch++) {
        box branch_box = box_empty();
        for (uint32_t leaf = branch * PACKET; leaf < (branch + 1) * PACKET; leaf++) {
            box leaf_box = box_empty();
            for (uint32_t t = leaf * PACKET; t < (leaf + 1) * PACKET && leaf < block->leaf_count; t++)
                for (int k = 0; k < 3; k++) {
                    uint32_t vertex = mesh->triangles[order[MIN(t, count - 1)]].vertices[k],
                             number = MIN(marks[vertex] - stamp, vertex_count);
                    marks[vertex] = stamp + number;
                    block->corners[3 * t + k] = (uint16_t)number;
                    memcpy(&positions[vertex_count], &mesh->positions[vertex], sizeof(vec4));
                    vertex_count += number == vertex_count;
                    leaf_box = box_with(leaf_box, mesh->positions[vertex]);
                }
            packet_set_box(block->leaf_boxes[branch] + leaf % PACKET, leaf_box);
            branch_box = box_union(branch_box, leaf_box);
        }
        packet_set_box(block->branch_boxes + branch, branch_box);
        *whole = box_union(*whole, branch_box);
    }
    return vertex_count;
}

scree_status source_blocks_store(hierarchy *tree, const patch *piece, const uint32_t *order, block_list *blocks,
                                 scree_error *error)
{
    uint32_t count = piece->mesh.triangle_count,
             *marks = arena_zeroed(piece->memory, uint32_t, piece->mesh.vertex_count);
    stored_block *block = arena_take(piece->memory, MAX_BLOCK_BYTES + sizeof(vec4), 1);
    if (!block || !list_reserve(tree->context, blocks, DIVIDE_UP(count, BLOCK_TRIANGLES))) return fail_memory(error);
    for (uint32_t first = 0; first < count; first += BLOCK_TRIANGLES) {
        source_block *made = &blocks->at[blocks->count++];
        *made = (source_block){.bounds = box_empty()};
        uint32_t vertex_count = fill_block(&piece->mesh, order + first, MIN(count - first, BLOCK_TRIANGLES), marks,
                                           3 * first + 1, block, &made->bounds);
        TRY(blob_put(&tree->work, block,
                     (size_t)((char *)(block_positions(block) + vertex_count) - (char *)block) + sizeof(float),
                     &made->stored, error));
    }
    return SCREE_OK;
}
