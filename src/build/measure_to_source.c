/* Measures how far each level lies from the source, at its vertices and the middles of its edges and triangles, through
 * a tree of boxes over the source. A point is done as soon as any triangle is within its group's distance. */
#include "base/context.h"
#include "base/error.h"
#include "base/jobs.h"
#include "build/nearest.h"
#include "build/source_blocks.h"
#include "build/stages.h"

enum { BLOCK_LAYERS = 2, MAX_LAYERS = 10, CACHED_LEAVES = 128, CACHED_BLOCKS = 16, CLUSTERS_PER_JOB = 4 };

typedef struct source_index {
    hierarchy *tree;
    const nearest_kernels *kernels;
    int layer_count;
    /* Box i of a layer is lane i % PACKET of its packet i / PACKET, and holds packet i of the layer below. The first
     * layers are in the blocks. */
    int32_t *layers[MAX_LAYERS];
    atomic_uint *farthest;    /* By group: the bits of a squared distance. */
    struct search **searches; /* By thread, kept for their caches. */
} source_index;

typedef struct search {
    const source_index *index;
    vec4 point;
    float enough, best; /* Squared. */
    size_t last_leaf;
    scree_status status;
    scree_error *error;

    size_t cached_leaves[CACHED_LEAVES];
    triangle_frames frames[CACHED_LEAVES];
    size_t cached_blocks[CACHED_BLOCKS], next_room;
    _Alignas(64) char rooms[CACHED_BLOCKS][ROUND_UP(MAX_BLOCK_BYTES, 64)];
} search;

static int32_t *box_lane(int32_t *layer, size_t number)
{
    return layer + number / PACKET * BOXES_WORDS + number % PACKET;
}

static bool build_index(source_index *index, arena *memory)
{
    const block_list *blocks = &index->tree->blocks;
    index->layer_count = BLOCK_LAYERS;
    for (size_t count = blocks->count; count > 1; count = DIVIDE_UP(count, PACKET), index->layer_count++) {
        int32_t *below = index->layers[index->layer_count - 1];
        int32_t *layer = index->layers[index->layer_count] =
            arena_array(memory, int32_t, DIVIDE_UP(count, PACKET) * BOXES_WORDS);
        for (size_t i = 0; i < ROUND_UP(count, PACKET) && layer; i++) {
            box bounds = i < count && !below ? blocks->at[i].bounds : box_empty();
            for (size_t lane = 0; lane < PACKET && i < count && below; lane++)
                bounds = box_union(bounds, packet_box(box_lane(below, i * PACKET + lane)));
            packet_set_box(box_lane(layer, i), bounds);
        }
    }
    return !memory->failed;
}

/* NULL when it cannot be read. */
static const stored_block *find_block(search *s, size_t number)
{
    const hierarchy *tree = s->index->tree;
    blob stored = tree->blocks.at[number].stored;
    if (!stored.on_disk) return stored.memory;
    for (size_t room = 0; room < CACHED_BLOCKS; room++)
        if (s->cached_blocks[room] == number) return (const stored_block *)s->rooms[room];
    size_t room = s->next_room++ % CACHED_BLOCKS;
    if (s->status == SCREE_OK) s->status = blob_read(&tree->work, stored, 0, stored.bytes, s->rooms[room], s->error);
    s->cached_blocks[room] = s->status == SCREE_OK ? number : SIZE_MAX;
    return s->status == SCREE_OK ? (const stored_block *)s->rooms[room] : NULL;
}

/* These return true when the search is over, by success or by failure. */
static bool search_leaf(search *s, size_t leaf)
{
    size_t slot = (leaf + leaf / CACHED_LEAVES * 37) % CACHED_LEAVES;
    if (s->cached_leaves[slot] != leaf) {
        const stored_block *block = find_block(s, leaf / BLOCK_LEAVES);
        if (!block) return true;
        const uint16_t *vertex = block->corners + leaf % BLOCK_LEAVES * 3 * PACKET;
        vec4 corners[3][PACKET];
        for (int t = 0; t < PACKET; t++)
            for (int k = 0; k < 3; k++)
                memcpy(&corners[k][t], &block_positions(block)[*vertex++], sizeof(vec4));
        s->index->kernels->frame_triangles(corners[0], corners[1], corners[2], PACKET, &s->frames[slot]);
        s->cached_leaves[slot] = leaf;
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
    const stored_block *block = layer < BLOCK_LAYERS ? find_block(s, layer ? packet : packet / PACKET) : NULL;
    if (s->status != SCREE_OK) return true;
    const int32_t *boxes = !block  ? s->index->layers[layer] + packet * BOXES_WORDS
                           : layer ? block->branch_boxes
                                   : block->leaf_boxes[packet % PACKET];
    float distances[PACKET];
    for (int open = s->index->kernels->to_boxes(boxes, s->point, s->best, distances) & ~skipped; open;) {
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
    for (int layer = 0; layer < s->index->layer_count; layer++, number /= PACKET)
        if (search_packet(s, layer, number / PACKET, 1 << number % PACKET)) return;
    s->best = 1e30f;
    if (!search_packet(s, s->index->layer_count - 1, 0, 0)) s->enough = s->best;
}

static void measure_cluster(search *s, const open_cluster *open)
{
    uint64_t measured[CLUSTER_MAX_VERTICES][2] = {{0}}; /* A bit for each edge, and for each vertex with itself. */
    for (uint32_t t = 0; t < open->triangle_count; t++) {
        const uint8_t *corners = open->corners[t];
        measure_point(s, (open->positions[corners[0]] + open->positions[corners[1]] + open->positions[corners[2]]) *
                             (1.0f / 3));
        for (int i = 0; i < 6; i++) {
            uint8_t a = corners[i / 2], b = corners[(i + 1) / 2 % 3];
            uint64_t *word = &measured[MIN(a, b)][MAX(a, b) / 64], bit = (uint64_t)1 << MAX(a, b) % 64;
            if (!(*word & bit)) measure_point(s, (open->positions[a] + open->positions[b]) * 0.5f);
            *word |= bit;
        }
    }
}

static scree_status measure_clusters(void *argument, size_t job, uint32_t worker, scree_error *error)
{
    source_index *index = argument;
    hierarchy *tree = index->tree;
    search *s = index->searches[worker];
    if (!s) {
        arena_reset(&tree->scratch[worker]);
        if (!(s = index->searches[worker] = arena_array(&tree->scratch[worker], search, 1))) return fail_memory(error);
        memset(s->cached_leaves, 0xff, sizeof s->cached_leaves);
        memset(s->cached_blocks, 0xff, sizeof s->cached_blocks);
        s->next_room = 0;
    }
    s->index = index, s->last_leaf = 0, s->status = SCREE_OK, s->error = error;
    for (size_t c = job * CLUSTERS_PER_JOB; c < MIN((job + 1) * CLUSTERS_PER_JOB, tree->clusters.count); c++) {
        const build_cluster *cluster = &tree->clusters.at[c];
        if (cluster->source == NO_GROUP) continue;
        int32_t packed[MAX_CLUSTER_WORDS + READ_AHEAD_WORDS];
        open_cluster open;
        TRY(cluster_read(tree, cluster, packed, error));
        cluster_unpack_shape(packed, &open);
        float known = tree->groups.at[cluster->source].record.distance;
        s->enough = known * known;
        measure_cluster(s, &open);
        TRY(s->status);
        atomic_raise(&index->farthest[cluster->source], (uint32_t)bits_of_float(s->enough));
    }
    return SCREE_OK;
}

scree_status measure_to_source(hierarchy *tree, scree_error *error)
{
    arena memory = arena_make(tree->context);
    source_index index = {tree, FOR_INSTRUCTIONS(tree->context, nearest),
                          .farthest = arena_zeroed(&memory, atomic_uint, tree->groups.count),
                          .searches = arena_zeroed(&memory, search *, tree->context->threads)};
    scree_status status = build_index(&index, &memory) ? SCREE_OK : fail_memory(error);
    if (status == SCREE_OK)
        status = jobs_try(tree->context, DIVIDE_UP(tree->clusters.count, CLUSTERS_PER_JOB), measure_clusters, &index,
                          &(progress_span){BUILD_STAGE, 0.93, 1}, error);
    if (status == SCREE_OK) raise_distances(tree, index.farthest);
    arena_release(&memory);
    return status;
}
