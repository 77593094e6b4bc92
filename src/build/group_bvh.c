/* Each level gets its own subtrees, since a node that mixes levels is opened for its coarsest group alone. The
 * subtrees hang from a chain of nodes, coarsest first, so a distant instance reads one node. */
#include "build/group_bvh.h"

#include "base/spatial.h"

enum { MOST_ROOTS_PER_LEVEL = 4 };

typedef struct bvh_entry {
    box bounds;
    float error;
    int32_t child, page; /* As in a node. */
    uint32_t level;
} bvh_entry;

typedef struct bvh_builder {
    int32_t *nodes; /* Filled from the end, so that parents come before their children. */
    uint32_t first_node;
    spatial_item *items;
    bvh_entry *sorted;
} bvh_builder;

static bvh_entry add_node(bvh_builder *builder, const bvh_entry *children, size_t count)
{
    bvh_entry parent = {box_empty(), 0, (int32_t)--builder->first_node, -1, 0};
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

static size_t list_packets(const file_header *header, const file_tables *tables, bvh_entry *entries)
{
    size_t count = 0;
    for (uint32_t page = 0, g = 0; page < header->page_count; page++)
        for (uint32_t end = g + tables->pages[page].group_count; g < end; g++) {
            const group_record *group = &tables->groups[g];
            for (uint32_t first = 0; first < group->cluster_count && g >= header->tail_count; first += PACKET)
                entries[count++] = (bvh_entry){group_box(group), group_node_error(header, g, group),
                                               (int32_t)group_lane(group, first), (int32_t)page, group->level};
        }
    return count;
}

bool build_group_bvh(file_header *header, file_tables *tables, arena *memory)
{
    size_t most_packets = header->group_count + header->cluster_count / PACKET;
    uint32_t most_nodes = (uint32_t)(most_packets / (PACKET - 1)) + 8 * SCREE_MAX_LEVELS;
    bvh_builder builder = {arena_array(memory, int32_t, (size_t)most_nodes * (size_t)NODE_WORDS), most_nodes,
                           arena_array(memory, spatial_item, most_packets),
                           arena_array(memory, bvh_entry, most_packets)};
    bvh_entry *entries = arena_array(memory, bvh_entry, most_packets);
    if (memory->failed) return false;

    size_t count = list_packets(header, tables, entries), roots = 0;
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && entries[end].level == entries[first].level)
            end++;
        size_t level_roots = gather_level(&builder, entries + first, end - first);
        memmove(entries + roots, entries + first, level_roots * sizeof *entries);
        roots += level_roots;
    }
    while (roots > PACKET) {
        size_t link = (roots - 2) / (PACKET - 1) * (PACKET - 1);
        entries[link] = add_node(&builder, entries + link, roots - link);
        roots = link + 1;
    }
    add_node(&builder, entries, roots);

    int32_t *nodes = builder.nodes + (size_t)builder.first_node * (size_t)NODE_WORDS;
    header->node_count = most_nodes - builder.first_node;
    for (size_t i = 0; i < (size_t)header->node_count * PACKET; i++) {
        int32_t *lane = nodes + i / PACKET * (size_t)NODE_WORDS + i % PACKET;
        if (lane[NODE_PAGE] < 0) lane[NODE_CHILD] -= (int32_t)builder.first_node;
    }
    tables->nodes = nodes;
    return true;
}
