#include "build/simplify.h"

#include "build/collapse.h"

/* A quadric's mean squared distance, times this, is about the squared worst one. */
#define WORST_OVER_MEAN 4.5f
/* On flat ground, where nothing else tells edges apart, the short ones go first. */
#define LENGTH_WEIGHT 1e-6f
#define NO_ENTRY UINT32_MAX

enum {
    /* Squared errors fall in buckets by their leading bits: 8 buckets for each doubling, from 2^-8 to 2^64. */
    BUCKET_SHIFT = 20,
    FIRST_BUCKET_KEY = (127 - 8) << 3,
    BUCKETS = 72 << 3,
};

typedef struct queued_edge {
    uint32_t a, b;
    uint32_t versions; /* The sum of the two vertices', when it was queued. */
    uint32_t next;
} queued_edge;

/* First in, first out within a bucket, which spreads equal collapses evenly. */
typedef struct edge_queue {
    arena *memory;
    queued_edge *edges;
    uint32_t count, capacity;
    uint32_t lowest; /* No bucket below this holds anything. */
    uint32_t heads[BUCKETS], tails[BUCKETS];
} edge_queue;

static uint32_t bucket_of(float squared_error)
{
    int key = (bits_of_float(squared_error) >> BUCKET_SHIFT) - FIRST_BUCKET_KEY;
    return (uint32_t)CLAMP(key, 0, BUCKETS - 1);
}

static float bucket_top(uint32_t bucket)
{
    return bucket == BUCKETS - 1 ? 1e37f : float_of_bits((((int)bucket + FIRST_BUCKET_KEY + 1) << BUCKET_SHIFT) - 1);
}

static void enqueue(edge_queue *queue, uint32_t entry, uint32_t bucket)
{
    queue->edges[entry].next = NO_ENTRY;
    *(queue->heads[bucket] == NO_ENTRY ? &queue->heads[bucket] : &queue->edges[queue->tails[bucket]].next) = entry;
    queue->tails[bucket] = entry;
    queue->lowest = MIN(queue->lowest, bucket);
}

static uint32_t dequeue(edge_queue *queue)
{
    while (queue->lowest < BUCKETS && queue->heads[queue->lowest] == NO_ENTRY)
        queue->lowest++;
    if (queue->lowest == BUCKETS) return NO_ENTRY;
    uint32_t entry = queue->heads[queue->lowest];
    queue->heads[queue->lowest] = queue->edges[entry].next;
    return entry;
}

static bool make_room(edge_queue *queue, uint32_t more)
{
    if (queue->edges && queue->count + more <= queue->capacity) return true;
    queue->capacity = 2 * (queue->count + more);
    queued_edge *edges = arena_array(queue->memory, queued_edge, queue->capacity);
    if (edges && queue->edges) memcpy(edges, queue->edges, queue->count * sizeof *edges);
    queue->edges = edges;
    return edges;
}

/* By the quadrics alone, at the best point on the edge. */
static float estimate(const simplifier *work, uint32_t a, uint32_t b)
{
    const mesh_vertex *from = &work->vertices[a], *to = &work->vertices[b];
    vec4 edge = work->piece->mesh.positions[b] - work->piece->mesh.positions[a];
    quadric both = quadric_sum(from->planes, quadric_moved(to->planes, -edge));
    float bend = vec_dot(edge, quadric_times(both, edge)), slope = vec_dot(edge, quadric_slope(both));
    float along = -slope / (bend + 1e-20f);
    along = from->hold > to->hold ? 0 : to->hold ? 1 : CLAMP(along, 0.0f, 1.0f);
    float mean = (both.linear[3] + along * (2 * slope + along * bend)) / (quadric_weight(both) + 1e-20f);
    return WORST_OVER_MEAN * MAX(mean, 0) + LENGTH_WEIGHT * vec_dot(edge, edge);
}

static void queue_edge(const simplifier *work, edge_queue *queue, uint32_t a, uint32_t b)
{
    const mesh_vertex *from = &work->vertices[a], *to = &work->vertices[b];
    if (from->hold == HOLD_LOCKED && to->hold == HOLD_LOCKED) return;
    queue->edges[queue->count] = (queued_edge){a, b, from->version + to->version, NO_ENTRY};
    /* Trying an edge between two crowded vertices is slow, so it waits until nothing else is left. */
    bool crowded = MIN(from->corner_count, to->corner_count) > CROWDED;
    enqueue(queue, queue->count++, crowded ? BUCKETS - 1 : bucket_of(estimate(work, a, b)));
}

/* Whether no triangle walks the edge that starts at `corner` the other way. */
static bool is_unpaired(const simplifier *work, uint32_t corner, uint32_t from, uint32_t to)
{
    if (!(work->vertices[from].on_feature & work->vertices[to].on_feature)) return false;
    bool reversed;
    return twin_corner(work, corner, &reversed) == UINT32_MAX || !reversed;
}

static bool queue_all_edges(const simplifier *work, edge_queue *queue)
{
    const patch *piece = work->piece;
    if (!make_room(queue, 3 * piece->mesh.triangle_count)) return false;
    for (uint32_t t = 0; t < piece->mesh.triangle_count; t++)
        for (uint32_t k = 0; k < 3; k++) {
            uint32_t from = piece->mesh.triangles[t].vertices[k], to = piece->mesh.triangles[t].vertices[next_place(k)];
            if (from < to || is_unpaired(work, 4 * t + k, from, to)) queue_edge(work, queue, from, to);
        }
    return true;
}

static bool queue_new_edges(const simplifier *work, edge_queue *queue)
{
    uint32_t centre = work->trial.to;
    if (!make_room(queue, 2 * work->trial.moved_count)) return false;
    for (uint32_t i = 0; i < work->trial.moved_count; i++) {
        uint32_t corner = work->trial.kept[i], after = next_place(corner_place(corner)), before = next_place(after);
        const uint32_t *ends = work->piece->mesh.triangles[corner_triangle(corner)].vertices;
        queue_edge(work, queue, centre, ends[after]);
        if (is_unpaired(work, (corner & ~3u) + before, ends[before], centre))
            queue_edge(work, queue, centre, ends[before]);
    }
    return true;
}

static bool collapse_edges(simplifier *work, edge_queue *queue, uint32_t goal, simplify_errors *errors)
{
    /* Up to the error that the patch already has, collapses are free. */
    uint32_t level = bucket_of(errors->distance * errors->distance);
    float shading = 0;
    for (uint32_t entry; work->live_triangles > goal && (entry = dequeue(queue)) != NO_ENTRY;) {
        queued_edge edge = queue->edges[entry];
        if (edge.versions != work->vertices[edge.a].version + work->vertices[edge.b].version) continue;
        float allowed = bucket_top(MAX(level, queue->lowest)), error = collapse_try(work, edge.a, edge.b, allowed);
        if (!(error <= allowed)) {
            if (error < 1e37f) enqueue(queue, entry, bucket_of(error));
            continue;
        }
        level = MAX(level, bucket_of(error));
        shading = MAX(shading, work->trial.shading);
        if (!collapse_make(work, shading) || !queue_new_edges(work, queue)) return false;
    }
    errors->shading = MAX(errors->shading, sqrtf(shading));
    return true;
}

static float farthest_sample(const patch *piece)
{
    float farthest = 0;
    for (const sample_range *range = piece->ranges; range < piece->ranges + piece->mesh.triangle_count; range++)
        for (uint32_t i = 0; i < range->count; i++)
            farthest = MAX(farthest, piece->samples[range->first + i][3]);
    return sqrtf(farthest);
}

bool simplify(patch *piece, box limits, uint32_t goal, simplify_errors *errors, uint32_t *kept_triangles)
{
    simplifier work;
    edge_queue queue = {.memory = piece->memory, .lowest = BUCKETS};
    memset(queue.heads, 0xff, sizeof queue.heads);
    if (!simplifier_begin(&work, piece, limits) || !loose_parts_begin(&work) || !wedges_begin(&work) ||
        !queue_all_edges(&work, &queue) || !collapse_edges(&work, &queue, goal, errors))
        return false;
    wedges_end(&work);
    errors->distance = fmaxf(errors->distance, farthest_sample(piece));
    if (!loose_parts_grow(&work, errors->distance)) return false;
    if (work.loose_roots) errors->distance = fmaxf(errors->distance, farthest_sample(piece));
    *kept_triangles = work.live_triangles;
    return !piece->memory->failed;
}
