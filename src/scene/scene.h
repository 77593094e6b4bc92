/* The inside of a scene: instances in packets, as kernels read them, under a BVH.
 *
 * The BVH is implicit: packet p hangs from lane p % PACKET of branch p / PACKET in the last layer, and so on upward.
 * Edits refit the branches above them. When that has loosened the tree too far, the instances are sorted again. */
#ifndef SCREE_SCENE_SCENE_H
#define SCREE_SCENE_SCENE_H

#include "base/memory.h"
#include "format/asset.h"
#include "kernels/scene_layout.h"
#include "scree/scene.h"

#define NO_SLOT UINT32_MAX
enum { MAX_BRANCH_LAYERS = 7 };

typedef struct world_box {
    double low[3], high[3];
} world_box;

typedef struct instance_packet {
    int32_t words[INSTANCES_WORDS];
} instance_packet;

typedef struct branch {
    int32_t words[BRANCH_WORDS];
} branch;

struct scree_scene {
    scree_context *context;
    LIST(const scree_asset *) meshes;
    LIST(uint32_t) mesh_slots; /* A hash table of mesh numbers plus 1, by asset. */

    LIST(instance_packet) packets;
    LIST(uint32_t) slots; /* By instance id: its packet times PACKET, plus its lane. */
    uint32_t slot_count;  /* In use, or freed since the last sort. */
    uint64_t instance_count, triangle_count;

    /* Layer 0 is the root. Empty until the first commit after the packets outgrow it. */
    LIST(branch) branches;
    uint32_t layer_count, layer_starts[MAX_BRANCH_LAYERS + 1];
    LIST(world_box) packet_boxes, branch_boxes;
    double girth, sorted_girth; /* The sum of the packet boxes' sides, now and after the last sort. */

    LIST(uint32_t) edited; /* Packets, once each, that the BVH does not reflect yet. */
    LIST(bool) is_edited;
    uint64_t edit_count;

    /* For mirrors on devices: the commit that last changed each branch or the packets under it, and the last commit
     * that moved or rewrote the arrays. */
    LIST(uint64_t) branch_commits;
    uint64_t commit, rebuild_commit;
};

/* Brings the BVH up to date. Fails only when memory runs out. */
bool scene_commit(scree_scene *scene);

static inline int32_t *scene_lane(const scree_scene *scene, size_t slot)
{
    return scene->packets.at[slot / PACKET].words + slot % PACKET;
}

static inline scree_transform grid_to_world(const int32_t *lane)
{
    scree_transform matrix;
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 3; column++)
            matrix.m[row][column] = float_of_bits(lane[INSTANCES_MATRIX + (3 * row + column) * PACKET]);
        matrix.m[row][3] = (double)float_of_bits(lane[INSTANCES_CELL + row * PACKET]) +
                           float_of_bits(lane[INSTANCES_OFFSET + row * PACKET]);
    }
    return matrix;
}

static inline void packet_clear(instance_packet *packet)
{
    memset(packet, 0, sizeof *packet);
    memset(packet->words + INSTANCES_MESH, 0xff, sizeof(int32_t[PACKET]));
}

/* Of everything, without needing memory. Empty boxes have their least corner above their greatest. */
world_box scene_bounds(scree_scene *scene);

#endif
