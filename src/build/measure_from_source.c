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

enum { BATCH = 128 };

/* A cluster, unpacked for searching. */
typedef struct target {
    box runs[CLUSTER_MAX_TRIANGLES / PACKET];
    vec4 corners[CLUSTER_MAX_TRIANGLES][3];
} target;

typedef struct measurer {
    hierarchy *tree;
    const nearest_kernels *kernels;
    uint32_t first_target;   /* No sample is set aside below this cluster. */
    uint32_t most_triangles; /* That any group was simplified to. */
    target *targets;
    atomic_uint *farthest; /* By group: the bits of a squared distance. */
} measurer;

typedef struct candidates {
    uint32_t count;
    vec4 *corners[3];
    uint32_t *groups; /* That each one's cluster is in. */
    triangle_frames *frames;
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

static void unpack_targets(void *argument, size_t begin, size_t end, uint32_t worker)
{
    (void)worker;
    measurer *job = argument;
    for (size_t i = begin; i < end; i++) {
        open_cluster open;
        target *unpacked = &job->targets[i];
        cluster_unpack_shape(job->tree->clusters.at[job->first_target + i].packed, &open);
        for (uint32_t t = 0; t < open.triangle_count; t++) {
            for (int k = 0; k < 3; k++)
                unpacked->corners[t][k] = open.positions[open.corners[t][k]];
            box *run = &unpacked->runs[t / PACKET];
            *run = box_union(t % PACKET ? *run : box_empty(), triangle_box(unpacked->corners[t]));
        }
    }
}

static void find_candidates(const measurer *job, const build_group *group, box region, candidates *found)
{
    found->count = 0;
    for (uint32_t c = group->first_output; c < group->first_output + group->output_count; c++) {
        const build_cluster *cluster = &job->tree->clusters.at[c];
        const target *unpacked = &job->targets[c - job->first_target];
        if (!boxes_touch(cluster->bounds, region)) continue;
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
}

/* Finds the group that each point goes on to. */
static void cross_group(const measurer *job, uint32_t number, const vec4 *points, uint32_t count, candidates *found,
                        uint32_t *next_groups)
{
    const build_group *group = &job->tree->groups.at[number];
    box bounds = box_empty();
    for (uint32_t i = 0; i < count; i++)
        bounds = box_with(bounds, points[i]);
    /* A triangle that is merely near enough may belong to a cluster that later moves away, so aim well within. */
    float enough = group->output_count > 1 ? 0.5f * group->distance : group->distance;
    float distances[BATCH], farthest = INFINITY;
    for (float reach = group->distance + 1;; reach *= 2) {
        find_candidates(job, group, (box){bounds.low - reach, bounds.high + reach}, found);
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
}

/* Reorders and overwrites `points`. */
static void follow(const measurer *job, uint32_t group, vec4 *points, uint32_t count, candidates *found)
{
    while (job->tree->groups.at[group].output_count) {
        uint32_t next_groups[BATCH];
        cross_group(job, group, points, count, found, next_groups);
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
            follow(job, other, leaving, leaving_count, found);
        }
    }
}

static scree_status follow_cluster(void *argument, size_t index, uint32_t worker, scree_error *error)
{
    measurer *job = argument;
    build_cluster *cluster = &job->tree->clusters.at[job->first_target + index];
    if (cluster->spare_count == 0) return SCREE_OK;
    arena *memory = &job->tree->scratch[worker];
    arena_reset(memory);
    size_t room = ROUND_UP(job->most_triangles + 1, PACKET);
    candidates found = {.groups = arena_array(memory, uint32_t, room),
                        .frames = arena_array(memory, triangle_frames, room / PACKET)};
    for (int k = 0; k < 3; k++)
        found.corners[k] = arena_zeroed(memory, vec4, room);
    if (memory->failed) return fail_memory(error);

    for (uint32_t first = 0; first < cluster->spare_count; first += BATCH) {
        vec4 points[BATCH] = {{0}};
        uint32_t count = MIN(cluster->spare_count - first, BATCH);
        for (uint32_t i = 0; i < count; i++)
            points[i] = vec_load3(cluster->spare_samples[first + i].at);
        follow(job, cluster->group, points, count, &found);
    }
    memory_release(job->tree->context, cluster->spare_samples);
    cluster->spare_samples = NULL;
    return SCREE_OK;
}

scree_status measure_from_source(hierarchy *tree, scree_error *error)
{
    measurer job = {tree, FOR_INSTRUCTIONS(tree->context, nearest), .first_target = 0};
    while (job.first_target < tree->clusters.count && tree->clusters.at[job.first_target].spare_count == 0)
        job.first_target++;
    size_t count = tree->clusters.count - job.first_target;
    for (size_t g = 0; g < tree->groups.count; g++)
        job.most_triangles = MAX(job.most_triangles, tree->groups.at[g].output_count * CLUSTER_MAX_TRIANGLES);
    arena memory = arena_make(tree->context);
    job.targets = arena_array(&memory, target, count);
    job.farthest = arena_zeroed(&memory, atomic_uint, tree->groups.count);
    scree_status status = memory.failed ? fail_memory(error) : SCREE_OK;
    if (status == SCREE_OK) {
        jobs_for(tree->context, count, 16, unpack_targets, &job);
        status = jobs_try(tree->context, count, follow_cluster, &job, &(progress_span){"Measuring", 0, 0.4}, error);
    }
    for (size_t g = 0; g < tree->groups.count && status == SCREE_OK; g++)
        tree->groups.at[g].distance = MAX(tree->groups.at[g].distance, sqrtf(float_of_bits((int)job.farthest[g])));
    arena_release(&memory);
    return status;
}
