/* Groups grow by merging with the neighbour that they share most with, in rounds that double the allowed size. The
 * borders locked at one level stay dense, so they count heavily at the next and end up inside groups. */
#include "build/grouping.h"

#include "base/jobs.h"
#include "base/spatial.h"

enum {
    LEAST_CLUSTER_SIZE = 32, /* What a cluster counts as at least, which bounds the clusters in a group. */
    MAX_LINKS = 12,
    CLUSTER_GRAIN = 128,
};
#define NONE UINT32_MAX
#define SHARED 0x80000000u

typedef struct link {
    uint32_t other, shared_vertices;
} link;

typedef struct node {
    uint32_t leader; /* Of its group. */
    uint32_t next;   /* In its group's list, which starts at the leader. */
    uint32_t size;   /* Of the group, in triangles, when it leads one. */
    uint32_t shared; /* Scratch: vertices shared with the group that is choosing. */
    uint32_t first_link, link_count;
} node;

typedef struct grouper {
    const hierarchy *tree;
    const uint32_t *pending;
    uint32_t count, group_triangles;
    grouping *out;
    link (*found)[MAX_LINKS]; /* From each cluster to later ones; unused places have no shared vertices. */
    link *links;              /* Both ways. */
    node *nodes;
    uint32_t *neighbours;
} grouper;

static const build_cluster *cluster_at(const grouper *job, size_t index)
{
    return &job->tree->clusters.at[job->pending[index]];
}

/* Claims the slot if the vertex has none. */
static atomic_uint *slot_of(const grouping *groups, uint64_t hash)
{
    for (size_t at = (hash >> 32) * groups->slot_count >> 32;; at = at + 1 < groups->slot_count ? at + 1 : 0) {
        border_slot *slot = &groups->slots[at];
        uint64_t held = atomic_load_explicit(&slot->hash, memory_order_relaxed);
        if (held == 0 && atomic_compare_exchange_strong(&slot->hash, &held, hash | 1)) held = hash | 1;
        if (held == (hash | 1)) return &slot->last_user;
    }
}

static uint32_t last_user(const grouper *job, uint64_t hash) { return *slot_of(job->out, hash) & ~SHARED; }

bool groups_share(const grouping *groups, uint64_t hash) { return *slot_of(groups, hash) & SHARED; }

/* Backward, so that most vertices are written once. */
static void claim_vertices(void *argument, size_t begin, size_t end, uint32_t worker)
{
    (void)worker;
    grouper *job = argument;
    for (size_t c = end; c-- > begin;) {
        const build_cluster *cluster = cluster_at(job, c);
        for (uint32_t v = 0; v < cluster->border_count; v++)
            atomic_raise(slot_of(job->out, cluster->border[v]), (uint32_t)c);
    }
}

static void find_links(void *argument, size_t begin, size_t end, uint32_t worker)
{
    (void)worker;
    grouper *job = argument;
    for (size_t c = begin; c < end; c++) {
        const build_cluster *cluster = cluster_at(job, c);
        link *links = memset(job->found[c], 0, sizeof job->found[c]);
        for (uint32_t v = 0; v < cluster->border_count; v++) {
            uint32_t other = last_user(job, cluster->border[v]), place = 0;
            if (other == c) continue;
            while (place < MAX_LINKS && links[place].shared_vertices && links[place].other != other)
                place++;
            if (place < MAX_LINKS) links[place] = (link){other, links[place].shared_vertices + 1};
        }
    }
}

static void mark_shared(void *argument, size_t begin, size_t end, uint32_t worker)
{
    (void)worker;
    grouper *job = argument;
    for (size_t c = begin; c < end; c++) {
        const build_cluster *cluster = cluster_at(job, c);
        for (uint32_t v = 0; v < cluster->border_count; v++)
            if (job->nodes[last_user(job, cluster->border[v])].leader != job->nodes[c].leader)
                *slot_of(job->out, cluster->border[v]) |= SHARED;
    }
}

static void add_link(grouper *job, uint32_t from, link to)
{
    node *source = &job->nodes[from];
    job->links[source->first_link + source->link_count++] = to;
}

static bool connect_nodes(grouper *job, arena *memory)
{
    uint32_t total = 0;
    for (uint32_t c = 0; c < job->count; c++)
        job->nodes[c] =
            (node){.leader = c, .next = NONE, .size = MAX(cluster_at(job, c)->triangle_count, LEAST_CLUSTER_SIZE)};
    for (uint32_t c = 0; c < job->count; c++)
        for (const link *to = job->found[c]; to < job->found[c] + MAX_LINKS && to->shared_vertices; to++) {
            job->nodes[c].link_count++;
            job->nodes[to->other].link_count++;
        }
    for (node *each = job->nodes; each < job->nodes + job->count; each++) {
        each->first_link = total;
        total += each->link_count;
        each->link_count = 0;
    }
    job->links = arena_array(memory, link, total);
    if (!job->links) return false;
    for (uint32_t c = 0; c < job->count; c++)
        for (const link *to = job->found[c]; to < job->found[c] + MAX_LINKS && to->shared_vertices; to++) {
            add_link(job, c, *to);
            add_link(job, to->other, (link){c, to->shared_vertices});
        }
    return true;
}

/* Returns the joined group's leader. */
static uint32_t merge(node *nodes, uint32_t a, uint32_t b)
{
    uint32_t leader = MIN(a, b), joiner = MAX(a, b), last = joiner;
    for (uint32_t c = joiner; c != NONE; c = nodes[c].next)
        nodes[last = c].leader = leader;
    nodes[last].next = nodes[leader].next;
    nodes[leader].next = joiner;
    nodes[leader].size += nodes[joiner].size;
    return leader;
}

static uint32_t best_neighbour(grouper *job, uint32_t group, uint32_t size_limit)
{
    node *nodes = job->nodes;
    uint32_t neighbour_count = 0, best = NONE;
    for (uint32_t c = group; c != NONE; c = nodes[c].next)
        for (uint32_t i = 0; i < nodes[c].link_count; i++) {
            link to = job->links[nodes[c].first_link + i];
            uint32_t other = nodes[to.other].leader;
            if (other == group) continue;
            if (nodes[other].shared == 0) job->neighbours[neighbour_count++] = other;
            nodes[other].shared += to.shared_vertices;
        }
    float best_score = 0;
    for (uint32_t i = 0; i < neighbour_count; i++) {
        node *other = &nodes[job->neighbours[i]];
        /* A border's length goes with the root of an area. */
        float score = (float)other->shared / sqrtf((float)other->size);
        if (other->size + nodes[group].size <= size_limit && score > best_score)
            best = job->neighbours[i], best_score = score;
        other->shared = 0;
    }
    return best;
}

static void merge_neighbours(grouper *job, uint32_t small_size, uint32_t size_limit)
{
    for (uint32_t c = 0; c < job->count; c++) {
        if (job->nodes[c].leader != c || job->nodes[c].size > small_size) continue;
        uint32_t other = best_neighbour(job, c, size_limit);
        if (other != NONE) merge(job->nodes, c, other);
    }
}

/* Separate parts share no vertices, so the groups that are still small join those nearby. */
static void merge_nearby(const grouper *job, spatial_item *items, size_t count)
{
    node *nodes = job->nodes;
    uint64_t size = 0;
    for (size_t i = 0; i < count; i++)
        size += nodes[items[i].index].size;
    if (size > job->group_triangles * 5 / 4) {
        size_t groups = DIVIDE_UP(size, job->group_triangles), left = MAX(1, count * (groups / 2) / groups);
        spatial_split(items, count, left);
        merge_nearby(job, items, left);
        merge_nearby(job, items + left, count - left);
        return;
    }
    for (size_t i = 1; i < count; i++)
        merge(nodes, nodes[items[0].index].leader, items[i].index);
}

static void form_groups(grouper *job, spatial_item *items)
{
    uint64_t total = 0;
    for (uint32_t c = 0; c < job->count; c++)
        total += job->nodes[c].size;
    bool one_group = total <= job->group_triangles * 5 / 4;
    for (uint32_t size = CLUSTER_MAX_TRIANGLES; size < job->group_triangles && !one_group; size *= 2) {
        merge_neighbours(job, size, 2 * size);
        merge_neighbours(job, size * 3 / 4, size * 5 / 2);
    }
    size_t small_count = 0;
    for (uint32_t c = 0; c < job->count; c++) {
        const node *group = &job->nodes[c];
        if (group->leader != c || group->size > job->group_triangles / 4) continue;
        vec_store3(items[small_count].at, box_centre(cluster_at(job, c)->bounds));
        items[small_count++].index = c;
    }
    merge_nearby(job, items, small_count);
}

static void list_groups(const grouper *job, grouping *out)
{
    uint32_t listed = 0;
    for (uint32_t c = 0; c < job->count; c++) {
        if (job->nodes[c].leader != c) continue;
        out->starts[out->group_count++] = listed;
        for (uint32_t member = c; member != NONE; member = job->nodes[member].next)
            out->members[listed++] = job->pending[member];
    }
    out->starts[out->group_count] = listed;
}

bool group_clusters(const hierarchy *tree, uint32_t triangles, arena *memory, grouping *out)
{
    uint32_t count = (uint32_t)tree->pending.count;
    grouper job = {tree,
                   tree->pending.at,
                   count,
                   triangles,
                   out,
                   .found = arena_take(memory, count, sizeof *job.found),
                   .nodes = arena_array(memory, node, count),
                   .neighbours = arena_array(memory, uint32_t, count)};
    spatial_item *items = arena_array(memory, spatial_item, count);
    /* A vertex is listed because a second cluster has it, or once had, so the table is about half full. */
    size_t slot_count = 1;
    for (uint32_t c = 0; c < count; c++)
        slot_count += cluster_at(&job, c)->border_count;
    *out = (grouping){0, arena_array(memory, uint32_t, count + 1), arena_array(memory, uint32_t, count),
                      arena_zeroed(memory, border_slot, slot_count), slot_count};
    if (memory->failed) return false;

    jobs_for(tree->context, count, CLUSTER_GRAIN, claim_vertices, &job);
    jobs_for(tree->context, count, CLUSTER_GRAIN, find_links, &job);
    if (!connect_nodes(&job, memory)) return false;
    form_groups(&job, items);
    jobs_for(tree->context, count, CLUSTER_GRAIN, mark_shared, &job);
    list_groups(&job, out);
    return true;
}
