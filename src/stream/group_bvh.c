/* Each level gets its own subtrees, since a node that mixes levels is opened for its coarsest group alone. The
 * subtrees hang from a chain of nodes, coarsest first, so a distant instance reads one node. */
#include "stream/group_bvh.h"

#include "base/spatial.h"

enum { MOST_ROOTS_PER_LEVEL = 4 };

typedef struct bvh_entry {
    box bounds;
    float error;
    int32_t child, page; /* As in a node. */
    uint32_t depth;      /* Of the nodes below. */
} bvh_entry;

typedef struct bvh_builder {
    int32_t *nodes; /* Filled from the end, so that parents come before their children. */
    uint32_t first_node;
    spatial_item *items;
    bvh_entry *sorted;
} bvh_builder;

static bvh_entry add_node(bvh_builder *builder, const bvh_entry *children, size_t count)
{
    bvh_entry parent = {box_empty(), 0, (int32_t)--builder->first_node, -1, 1};
    int32_t *node = builder->nodes + (size_t)builder->first_node * (size_t)NODE_WORDS;
    for (size_t lane = 0; lane < PACKET; lane++) {
        bvh_entry child = lane < count ? children[lane] : (bvh_entry){.error = -1};
        packet_set_box(node + NODE_BOX + lane, child.bounds);
        node[(size_t)NODE_ERROR + lane] = bits_of_float(child.error);
        node[(size_t)NODE_CHILD + lane] = child.child;
        node[(size_t)NODE_PAGE + lane] = child.page;
        if (lane >= count) continue;
        parent.bounds = box_union(parent.bounds, child.bounds);
        parent.error = MAX(parent.error, child.error);
        parent.depth = MAX(parent.depth, child.depth + 1);
    }
    return parent;
}

/* Replaces one level's entries by the roots of subtrees over them, and returns how many those are. */
static size_t gather_level(bvh_builder *builder, bvh_entry *entries, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        vec_store3(builder->items[i].at, box_centre(entries[i].bounds));
        builder->items[i].index = (uint32_t)i;
    }
    spatial_order(builder->items, count, PACKET);
    for (size_t i = 0; i < count; i++)
        builder->sorted[i] = entries[builder->items[i].index];
    memcpy(entries, builder->sorted, count * sizeof *entries);
    for (; count > MOST_ROOTS_PER_LEVEL; count = DIVIDE_UP(count, PACKET))
        for (size_t first = 0; first < count; first += PACKET)
            entries[first / PACKET] = add_node(builder, entries + first, MIN(count - first, PACKET));
    return count;
}

/* The BVH is entered only when the tail is too coarse, so the group below the tail is then always refined. */
static size_t list_level(const scree_asset *asset, uint32_t tail_count, uint32_t level, bvh_entry *entries)
{
    size_t count = 0;
    for (uint32_t g = tail_count; g < asset->header.group_count; g++) {
        const group_record *group = &asset->tables.groups[g];
        for (uint32_t first = 0; group->level == level && first < group->cluster_count; first += PACKET)
            entries[count++] = (bvh_entry){group_box(group), g == tail_count ? INFINITY : group->error,
                                           (int32_t)packet_lane(first), (int32_t)g, 0};
    }
    return count;
}

bool group_bvh_build(const scree_asset *asset, uint32_t tail_count, arena *memory, group_bvh *out)
{
    size_t packets = 0, roots = 0;
    uint32_t level_count = 0;
    for (const group_record *group = asset->tables.groups; group < asset->tables.groups + asset->header.group_count;
         group++) {
        packets += DIVIDE_UP(group->cluster_count, PACKET);
        level_count = MAX(level_count, group->level + 1);
    }
    uint32_t most_nodes = (uint32_t)(packets / (PACKET - 1)) + 8 * level_count;
    bvh_builder builder = {arena_array(memory, int32_t, (size_t)most_nodes * (size_t)NODE_WORDS), most_nodes,
                           arena_array(memory, spatial_item, packets), arena_array(memory, bvh_entry, packets)};
    bvh_entry *entries = arena_array(memory, bvh_entry, packets);
    if (memory->failed) return false;

    for (uint32_t level = level_count; level-- > 0;)
        roots += gather_level(&builder, entries + roots, list_level(asset, tail_count, level, entries + roots));
    while (roots > PACKET) {
        size_t link = (roots - 2) / (PACKET - 1) * (PACKET - 1);
        entries[link] = add_node(&builder, entries + link, roots - link);
        roots = link + 1;
    }
    out->depth = add_node(&builder, entries, roots).depth;

    int32_t *nodes = builder.nodes + (size_t)builder.first_node * (size_t)NODE_WORDS;
    out->node_count = most_nodes - builder.first_node;
    for (size_t i = 0; i < (size_t)out->node_count * PACKET; i++) {
        int32_t *lane = nodes + i / PACKET * (size_t)NODE_WORDS + i % PACKET;
        if (lane[NODE_PAGE] < 0) lane[NODE_CHILD] -= (int32_t)builder.first_node;
    }
    out->nodes = nodes;
    return true;
}
