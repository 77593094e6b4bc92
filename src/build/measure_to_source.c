/* Measures how far each level's vertices and triangle centres lie from the source, through a tree of boxes over the
 * source's packets of triangles. A point is done as soon as any triangle is within its group's distance. */
#include "base/context.h"
#include "base/error.h"
#include "base/jobs.h"
#include "build/nearest.h"
#include "build/stages.h"

enum {
    BOXES_WORDS = 6 * PACKET,
    LEAVES_PER_CLUSTER = CLUSTER_MAX_TRIANGLES / PACKET,
    MAX_DEPTH = 8,
    CACHED_LEAVES = 256
};

typedef struct source_index {
    hierarchy *tree;
    const nearest_kernels *kernels;
    int depth;
    /* Box i of a layer is lane i % PACKET of its packet i / PACKET, and holds packet i of the layer below. */
    int32_t *layers[MAX_DEPTH];
} source_index;

typedef struct search {
    const source_index *index;
    vec4 point;
    float enough, best; /* Squared. */
    size_t last_leaf;
    size_t cached[CACHED_LEAVES];
    triangle_frames frames[CACHED_LEAVES];
} search;

static int32_t *box_lane(int32_t *layer, size_t number)
{
    return layer + number / PACKET * BOXES_WORDS + number % PACKET;
}

static void bound_leaves(void *argument, size_t begin, size_t end, uint32_t worker)
{
    (void)worker;
    source_index *index = argument;
    for (size_t c = begin; c < end; c++) {
        open_cluster open;
        open.triangle_count = 0;
        if (c < index->tree->source_cluster_count) cluster_unpack_shape(index->tree->clusters.at[c].packed, &open);
        for (uint32_t leaf = 0; leaf < LEAVES_PER_CLUSTER; leaf++) {
            box bounds = box_empty();
            for (uint32_t t = leaf * PACKET; t < MIN((leaf + 1) * PACKET, open.triangle_count); t++)
                for (int k = 0; k < 3; k++)
                    bounds = box_with(bounds, open.positions[open.corners[t][k]]);
            packet_set_box(box_lane(index->layers[0], c * LEAVES_PER_CLUSTER + leaf), bounds);
        }
    }
}

static bool build_index(source_index *index, arena *memory)
{
    size_t packets = DIVIDE_UP((size_t)index->tree->source_cluster_count * LEAVES_PER_CLUSTER, PACKET);
    index->layers[0] = arena_array(memory, int32_t, packets * BOXES_WORDS);
    if (memory->failed) return false;
    jobs_for(index->tree->context, packets * PACKET / LEAVES_PER_CLUSTER, 256, bound_leaves, index);
    for (index->depth = 1; packets > 1; packets = DIVIDE_UP(packets, PACKET)) {
        int32_t *below = index->layers[index->depth - 1];
        int32_t *layer = index->layers[index->depth++] =
            arena_array(memory, int32_t, DIVIDE_UP(packets, PACKET) * BOXES_WORDS);
        if (!layer) return false;
        for (size_t i = 0; i < ROUND_UP(packets, PACKET); i++) {
            box bounds = box_empty();
            for (size_t lane = 0; lane < PACKET && i < packets; lane++)
                bounds = box_union(bounds, packet_box(box_lane(below, i * PACKET + lane)));
            packet_set_box(box_lane(layer, i), bounds);
        }
    }
    return true;
}

static bool search_leaf(search *s, size_t leaf)
{
    size_t slot = leaf % CACHED_LEAVES;
    if (s->cached[slot] != leaf) {
        const build_cluster *cluster = &s->index->tree->clusters.at[leaf / LEAVES_PER_CLUSTER];
        s->index->kernels->frame_cluster(cluster->packed, (int)(leaf % LEAVES_PER_CLUSTER), &s->frames[slot]);
        s->cached[slot] = leaf;
    }
    float distance = s->index->kernels->to_triangles(&s->frames[slot], s->point);
    s->best = MIN(s->best, distance);
    if (distance > s->enough) return false;
    s->last_leaf = leaf;
    return true;
}

/* Nearest box first, leaving out those that `skipped` names. */
static bool search_packet(search *s, int layer, size_t packet, int skipped)
{
    float distances[PACKET];
    int open =
        s->index->kernels->to_boxes(s->index->layers[layer] + packet * BOXES_WORDS, s->point, s->best, distances) &
        ~skipped;
    while (open) {
        int lane = __builtin_ctz((unsigned)open);
        for (int rest = open & (open - 1); rest; rest &= rest - 1)
            lane = distances[__builtin_ctz((unsigned)rest)] < distances[lane] ? __builtin_ctz((unsigned)rest) : lane;
        if (distances[lane] > s->best) break;
        size_t child = packet * PACKET + (size_t)lane;
        if (layer == 0 ? search_leaf(s, child) : search_packet(s, layer - 1, child, 0)) return true;
        open &= ~(1 << lane);
    }
    return false;
}

static void measure_point(search *s, vec4 point)
{
    s->point = point;
    s->best = s->enough;
    /* Points come in order, so the search widens from where the last one ended. */
    size_t number = s->last_leaf;
    if (search_leaf(s, number)) return;
    for (int layer = 0; layer < s->index->depth; layer++, number /= PACKET)
        if (search_packet(s, layer, number / PACKET, 1 << number % PACKET)) return;
    s->best = 1e30f;
    if (!search_packet(s, s->index->depth - 1, 0, 0)) s->enough = s->best;
}

static scree_status measure_group(void *argument, size_t number, uint32_t worker, scree_error *error)
{
    source_index *index = argument;
    build_group *group = &index->tree->groups.at[number];
    arena_reset(&index->tree->scratch[worker]);
    search *s = arena_array(&index->tree->scratch[worker], search, 1);
    if (!s) return fail_memory(error);
    s->index = index;
    s->enough = group->distance * group->distance;
    s->last_leaf = 0;
    memset(s->cached, 0xff, sizeof s->cached);
    for (uint32_t c = group->first_output; c < group->first_output + group->output_count; c++) {
        open_cluster open;
        cluster_unpack_shape(index->tree->clusters.at[c].packed, &open);
        for (uint32_t t = 0, next_vertex = 0; t < open.triangle_count; t++) {
            const uint8_t *corners = open.corners[t];
            measure_point(s, (open.positions[corners[0]] + open.positions[corners[1]] + open.positions[corners[2]]) *
                                 (1.0f / 3));
            for (; next_vertex <= MAX(corners[0], MAX(corners[1], corners[2])); next_vertex++)
                measure_point(s, open.positions[next_vertex]);
        }
    }
    group->distance = MAX(group->distance, sqrtf(s->enough));
    return SCREE_OK;
}

scree_status measure_to_source(hierarchy *tree, scree_error *error)
{
    source_index index = {.tree = tree, .kernels = FOR_INSTRUCTIONS(tree->context, nearest)};
    arena memory = arena_make(tree->context);
    scree_status status = build_index(&index, &memory) ? jobs_try(tree->context, tree->groups.count, measure_group,
                                                                  &index, &(progress_span){"Measuring", 0.4, 1}, error)
                                                       : fail_memory(error);
    arena_release(&memory);
    return status;
}
