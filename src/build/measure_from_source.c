/* Measures how far the source lies from each level.
 *
 * Every source sample is answered for by one cluster at each level, each made from the group that holds the one
 * before. Any cut has exactly one cluster of that chain, so it is within its error of the sample. The simplifier
 * follows the chains of the samples that steer it; this follows those that were set aside. */
#include "base/context.h"
#include "base/error.h"
#include "base/jobs.h"
#include "build/nearest.h"
#include "build/stages.h"

enum { BATCH = 128, READ_AT_ONCE = 16 * BATCH, CACHED_TARGETS = 256 };

/* A cluster, unpacked for searching. */
typedef struct target {
    uint32_t cluster;
    box runs[CLUSTER_MAX_TRIANGLES / PACKET];
    vec4 corners[CLUSTER_MAX_TRIANGLES][3];
} target;

typedef struct measurer {
    hierarchy *tree;
    const nearest_kernels *kernels;
    uint32_t most_triangles;        /* That any group was simplified to. */
    atomic_uint *farthest;          /* By group: the bits of a squared distance. */
    struct candidates **workspaces; /* By thread. */
} measurer;

typedef struct candidates {
    uint32_t count;
    vec4 *corners[3];
    uint32_t *groups; /* That each one's cluster is in. */
    triangle_frames *frames;
    target *targets; /* A cache. */
} candidates;

static bool boxes_touch(box a, box b)
{
    ivec4 apart = (a.low > b.high) | (b.low > a.high);
    return !(apart[0] | apart[1] | apart[2]);
}

static box triangle_box(const vec4 corners[3])
{
    return box_with(box_with((box){corners[0], corners[0]}, corners[1]), corners[2]);
}

static scree_status unpack_target(const hierarchy *tree, uint32_t cluster, target *unpacked, scree_error *error)
{
    int32_t packed[MAX_CLUSTER_WORDS + READ_AHEAD_WORDS];
    open_cluster open;
    TRY(cluster_read(tree, &tree->clusters.at[cluster], packed, error));
    cluster_unpack_shape(packed, &open);
    for (uint32_t t = 0; t < open.triangle_count; t++) {
        for (int k = 0; k < 3; k++)
            unpacked->corners[t][k] = open.positions[open.corners[t][k]];
        box *run = &unpacked->runs[t / PACKET];
        *run = box_union(t % PACKET ? *run : box_empty(), triangle_box(unpacked->corners[t]));
    }
    unpacked->cluster = cluster;
    return SCREE_OK;
}

static scree_status find_candidates(const measurer *job, const build_group *group, box region, candidates *found,
                                    scree_error *error)
{
    found->count = 0;
    for (uint32_t c = group->first_output; c < group->first_output + group->output_count; c++) {
        const build_cluster *cluster = &job->tree->clusters.at[c];
        target *unpacked = &found->targets[c % CACHED_TARGETS];
        if (!boxes_touch(cluster->bounds, region)) continue;
        if (unpacked->cluster != c) TRY(unpack_target(job->tree, c, unpacked, error));
        for (uint32_t first = 0; first < cluster->triangle_count; first += PACKET) {
            if (!boxes_touch(unpacked->runs[first / PACKET], region)) continue;
            for (uint32_t t = first; t < MIN(first + PACKET, cluster->triangle_count); t++) {
                for (int k = 0; k < 3; k++)
                    found->corners[k][found->count] = unpacked->corners[t][k];
                found->groups[found->count] = cluster->group;
                found->count += boxes_touch(triangle_box(unpacked->corners[t]), region);
            }
        }
    }
    return SCREE_OK;
}

/* Finds the group that each point goes on to. */
static scree_status cross_group(const measurer *job, uint32_t number, const vec4 *points, uint32_t count,
                                candidates *found, uint32_t *next_groups, scree_error *error)
{
    const build_group *group = &job->tree->groups.at[number];
    box bounds = box_empty();
    for (uint32_t i = 0; i < count; i++)
        bounds = box_with(bounds, points[i]);
    /* A triangle that is merely near enough may belong to a cluster that later moves away, so aim well within. */
    float enough = group->output_count > 1 ? 0.5f * group->record.distance : group->record.distance;
    float distances[BATCH], farthest = INFINITY;
    for (float reach = group->record.distance + 1;; reach *= 2) {
        TRY(find_candidates(job, group, (box){bounds.low - reach, bounds.high + reach}, found, error));
        if (found->count == 0) continue;
        job->kernels->frame_triangles(found->corners[0], found->corners[1], found->corners[2], found->count,
                                      found->frames);
        farthest = job->kernels->assign_points(found->frames, found->count, points, count, enough * enough, distances,
                                               next_groups);
        if (farthest <= reach * reach) break;
    }
    atomic_raise(&job->farthest[number], (uint32_t)bits_of_float(farthest));
    for (uint32_t i = 0; i < count; i++)
        next_groups[i] = found->groups[next_groups[i]];
    return SCREE_OK;
}

/* Reorders and overwrites `points`. */
static scree_status follow(const measurer *job, uint32_t group, vec4 *points, uint32_t count, candidates *found,
                           scree_error *error)
{
    while (job->tree->groups.at[group].output_count) {
        uint32_t next_groups[BATCH];
        TRY(cross_group(job, group, points, count, found, next_groups, error));
        group = next_groups[0];
        for (uint32_t stray = 1; stray < count;) {
            if (next_groups[stray] == group) {
                stray++;
                continue;
            }
            vec4 leaving[BATCH];
            uint32_t other = next_groups[stray], leaving_count = 0, staying = stray;
            for (uint32_t i = stray; i < count; i++) {
                bool leaves = next_groups[i] == other;
                leaving[leaving_count] = points[staying] = points[i];
                next_groups[staying] = next_groups[i];
                leaving_count += leaves;
                staying += !leaves;
            }
            count = staying;
            TRY(follow(job, other, leaving, leaving_count, found, error));
        }
    }
    return SCREE_OK;
}

static candidates *make_workspace(const measurer *job, arena *memory)
{
    arena_reset(memory);
    size_t room = ROUND_UP(job->most_triangles + 1, PACKET);
    candidates *found = arena_array(memory, candidates, 1);
    if (!found) return NULL;
    *found = (candidates){.groups = arena_array(memory, uint32_t, room),
                          .frames = arena_array(memory, triangle_frames, room / PACKET),
                          .targets = arena_array(memory, target, CACHED_TARGETS)};
    for (int k = 0; k < 3; k++)
        found->corners[k] = arena_zeroed(memory, vec4, room);
    for (size_t i = 0; i < CACHED_TARGETS && !memory->failed; i++)
        found->targets[i].cluster = UINT32_MAX;
    return memory->failed ? NULL : found;
}

static scree_status follow_cluster(void *argument, size_t index, uint32_t worker, scree_error *error)
{
    measurer *job = argument;
    const build_cluster *cluster = &job->tree->clusters.at[index];
    for (size_t first = 0, total = cluster->spare.bytes / sizeof(point3); first < total; first += READ_AT_ONCE) {
        if (!job->workspaces[worker]) job->workspaces[worker] = make_workspace(job, &job->tree->scratch[worker]);
        if (!job->workspaces[worker]) return fail_memory(error);
        point3 samples[READ_AT_ONCE + 1];
        size_t count = MIN(total - first, READ_AT_ONCE);
        TRY(blob_read(&job->tree->work, cluster->spare, first * sizeof *samples, count * sizeof *samples, samples,
                      error));
        for (size_t done = 0; done < count; done += BATCH) {
            vec4 points[BATCH];
            for (size_t i = 0; i < BATCH; i++)
                points[i] = vec_load3_of4(&samples[MIN(done + i, count - 1)]);
            TRY(follow(job, cluster->group, points, (uint32_t)MIN(count - done, BATCH), job->workspaces[worker],
                       error));
        }
    }
    return SCREE_OK;
}

scree_status measure_from_source(hierarchy *tree, scree_error *error)
{
    arena memory = arena_make(tree->context);
    measurer job = {tree, FOR_INSTRUCTIONS(tree->context, nearest), 0,
                    arena_zeroed(&memory, atomic_uint, tree->groups.count),
                    arena_zeroed(&memory, candidates *, tree->context->threads)};
    for (size_t g = 0; g < tree->groups.count; g++)
        job.most_triangles = MAX(job.most_triangles, tree->groups.at[g].record.replacement_triangles);
    scree_status status = memory.failed ? fail_memory(error)
                                        : jobs_try(tree->context, tree->clusters.count, follow_cluster, &job,
                                                   &(progress_span){BUILD_STAGE, 0.9, 0.93}, error);
    if (status == SCREE_OK) raise_distances(tree, job.farthest);
    arena_release(&memory);
    return status;
}
