/* Keeps the BVH over a scene's instances up to date. */
#include "base/jobs.h"
#include "base/spatial.h"
#include "scene/scene.h"

/* The instances are sorted again when their packets' boxes have grown by this factor. */
#define MOST_LOOSENING 2.0
/* An instance's box is widened by this share of its size, which covers the rounding of its vertices. */
#define INSTANCE_SLACK 1e-5

enum { PACKET_GRAIN = 256 };

typedef struct sort_job {
    scree_scene *scene;
    spatial_item *items;
    size_t count;
    instance_packet *sorted;
} sort_job;

typedef struct refit_job {
    scree_scene *scene;
    const uint32_t *numbers; /* Within the layer. */
    uint32_t layer;
} refit_job;

static const world_box nothing = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};

static world_box join_boxes(world_box a, const world_box *b)
{
    for (int axis = 0; axis < 3; axis++)
        a.low[axis] = MIN(a.low[axis], b->low[axis]), a.high[axis] = MAX(a.high[axis], b->high[axis]);
    return a;
}

static double girth(const world_box *b)
{
    return b->low[0] <= b->high[0] ? (b->high[0] - b->low[0]) + (b->high[1] - b->low[1]) + (b->high[2] - b->low[2]) : 0;
}

static world_box instance_box(const scree_scene *scene, const int32_t *lane)
{
    if (lane[INSTANCES_MESH] < 0) return nothing;
    const file_header *header = &scene->meshes.at[lane[INSTANCES_MESH] >> INSTANCE_FLAG_BITS]->header;
    scree_transform matrix = grid_to_world(lane);
    world_box bounds;
    for (size_t row = 0; row < 3; row++) {
        double low = 0, high = 0;
        for (size_t column = 0; column < 3; column++) {
            double scale = matrix.m[row][column], a = scale * header->low[column], b = scale * header->high[column];
            low += MIN(a, b), high += MAX(a, b);
        }
        double position = matrix.m[row][3];
        bounds.low[row] = position + low, bounds.high[row] = position + high;
    }
    return bounds;
}

static world_box packet_bounds(const scree_scene *scene, size_t packet)
{
    world_box bounds = nothing;
    for (size_t lane = 0; lane < PACKET && packet < scene->packets.count; lane++) {
        world_box own = instance_box(scene, scene->packets.at[packet].words + lane);
        bounds = join_boxes(bounds, &own);
    }
    return bounds;
}

static void refit_packets(void *argument, size_t begin, size_t end, uint32_t worker)
{
    (void)worker;
    const refit_job *job = argument;
    for (size_t i = begin; i < end; i++) {
        size_t packet = job->numbers ? job->numbers[i] : i;
        job->scene->packet_boxes.at[packet] = packet_bounds(job->scene, packet);
    }
}

static void refit_branch(scree_scene *scene, uint32_t layer, size_t number)
{
    bool is_last = layer + 1 == scene->layer_count;
    size_t own = scene->layer_starts[layer] + number,
           first = (is_last ? 0 : scene->layer_starts[layer + 1]) + number * PACKET;
    size_t count = MIN(PACKET, (is_last ? scene->packet_boxes.count : scene->layer_starts[layer + 2]) - first);
    const world_box *children = (is_last ? scene->packet_boxes.at : scene->branch_boxes.at) + first;
    world_box bounds = nothing;
    for (size_t i = 0; i < count; i++)
        bounds = join_boxes(bounds, &children[i]);
    scene->branch_boxes.at[own] = bounds;
    scene->branch_commits.at[own] = scene->commit;

    int32_t *node = memset(scene->branches.at[own].words, 0, sizeof(branch));
    node[BRANCH_FIRST_CHILD] = (int32_t)first;
    node[BRANCH_IS_LAST] = is_last;
    for (size_t axis = 0; axis < 3; axis++) {
        float origin = bounds.low[0] <= bounds.high[0] ? (float)((bounds.low[axis] + bounds.high[axis]) / 2) : 0;
        node[BRANCH_ORIGIN + axis] = bits_of_float(origin);
        for (size_t i = 0; i < PACKET; i++) {
            bool present = i < count && children[i].low[0] <= children[i].high[0];
            double slack = present ? INSTANCE_SLACK * girth(&children[i]) : 0;
            node[BRANCH_BOX + axis * PACKET + i] =
                bits_of_float(present ? (float)(children[i].low[axis] - origin - slack) : 1);
            node[BRANCH_BOX + (3 + axis) * PACKET + i] =
                bits_of_float(present ? (float)(children[i].high[axis] - origin + slack) : 0);
        }
    }
}

static void refit_branches(void *argument, size_t begin, size_t end, uint32_t worker)
{
    (void)worker;
    const refit_job *job = argument;
    for (size_t i = begin; i < end; i++)
        refit_branch(job->scene, job->layer, job->numbers ? job->numbers[i] : i);
}

static void refit_edited(scree_scene *scene)
{
    uint32_t *numbers = scene->edited.at;
    size_t count = scene->edited.count;
    for (size_t i = 0; i < count; i++)
        scene->girth -= girth(&scene->packet_boxes.at[numbers[i]]);
    jobs_for(scene->context, count, PACKET_GRAIN, refit_packets, &(refit_job){scene, numbers, 0});
    for (size_t i = 0; i < count; i++) {
        scene->girth += girth(&scene->packet_boxes.at[numbers[i]]);
        scene->is_edited.at[numbers[i]] = false;
    }
    for (uint32_t layer = scene->layer_count; layer-- > 0;) {
        size_t parents = 0;
        for (size_t i = 0; i < count; i++) {
            uint64_t *stamp = &scene->branch_commits.at[scene->layer_starts[layer] + numbers[i] / PACKET];
            if (*stamp != scene->commit) numbers[parents++] = numbers[i] / PACKET;
            *stamp = scene->commit;
        }
        count = parents;
        jobs_for(scene->context, count, PACKET_GRAIN, refit_branches, &(refit_job){scene, numbers, layer});
    }
    scene->edited.count = 0;
}

static void move_packets(void *argument, size_t begin, size_t end, uint32_t worker)
{
    (void)worker;
    const sort_job *job = argument;
    for (size_t packet = begin; packet < end; packet++) {
        packet_clear(&job->sorted[packet]);
        for (size_t slot = packet * PACKET; slot < MIN((packet + 1) * PACKET, job->count); slot++) {
            const int32_t *from = scene_lane(job->scene, job->items[slot].index);
            for (size_t field = 0; field < (size_t)INSTANCES_WORDS; field += PACKET)
                job->sorted[packet].words[field + slot % PACKET] = from[field];
            job->scene->slots.at[from[INSTANCES_ID]] = (uint32_t)slot;
        }
    }
}

static void sort_instances(sort_job *job)
{
    scree_scene *scene = job->scene;
    double anchor[3] = {0};
    for (uint32_t slot = 0; slot < scene->slot_count; slot++) {
        const int32_t *lane = scene_lane(scene, slot);
        if (lane[INSTANCES_MESH] < 0) continue;
        for (size_t axis = 0; axis < 3; axis++) {
            double position = grid_to_world(lane).m[axis][3];
            if (job->count == 0) anchor[axis] = position;
            job->items[job->count].at[axis] = (float)(position - anchor[axis]);
        }
        job->items[job->count++].index = slot;
    }
    spatial_order_threaded(scene->context, job->items, job->count, PACKET);
    size_t packet_count = DIVIDE_UP(job->count, PACKET);
    jobs_for(scene->context, packet_count, PACKET_GRAIN, move_packets, job);
    memory_release(scene->context, scene->packets.at);
    scene->packets.at = job->sorted;
    scene->packets.count = scene->is_edited.count = packet_count;
    scene->slot_count = (uint32_t)job->count;
    memset(scene->is_edited.at, 0, packet_count * sizeof(bool));
    scene->edited.count = 0;
}

static bool rebuild(scree_scene *scene)
{
    const scree_context *context = scene->context;
    size_t room = scene->packets.capacity, sizes[MAX_BRANCH_LAYERS], total = 0;
    uint32_t layer_count = 0;
    for (size_t below = room; layer_count == 0 || below > 1; total += below)
        below = sizes[layer_count++] = DIVIDE_UP(below, PACKET);
    scene->layer_count = 0;
    sort_job job = {scene, memory_take(context, scene->slot_count, sizeof(spatial_item)), 0,
                    memory_take(context, room, sizeof(instance_packet))};
    bool fits = job.items && job.sorted && list_reserve(context, &scene->packet_boxes, room) &&
                list_reserve(context, &scene->branches, total) && list_reserve(context, &scene->branch_boxes, total) &&
                list_reserve(context, &scene->branch_commits, total);
    if (fits) sort_instances(&job);
    memory_release(context, job.items);
    if (!fits) {
        memory_release(context, job.sorted);
        return false;
    }

    scene->rebuild_commit = scene->commit;
    scene->packet_boxes.count = room;
    scene->branches.count = total;
    scene->layer_count = layer_count;
    for (uint32_t layer = 0; layer < layer_count; layer++)
        scene->layer_starts[layer + 1] = scene->layer_starts[layer] + (uint32_t)sizes[layer_count - 1 - layer];
    jobs_for(context, room, PACKET_GRAIN, refit_packets, &(refit_job){scene, NULL, 0});
    for (uint32_t layer = layer_count; layer-- > 0;)
        jobs_for(context, sizes[layer_count - 1 - layer], PACKET_GRAIN, refit_branches,
                 &(refit_job){scene, NULL, layer});
    scene->girth = 0;
    for (size_t packet = 0; packet < scene->packets.count; packet++)
        scene->girth += girth(&scene->packet_boxes.at[packet]);
    scene->sorted_girth = scene->girth;
    return true;
}

bool scene_commit(scree_scene *scene)
{
    if (scene->packets.capacity == 0 || (scene->layer_count && scene->edited.count == 0)) return true;
    scene->commit++;
    if (scene->layer_count == 0) return rebuild(scene);
    refit_edited(scene);
    bool mostly_removed = scene->slot_count > 2 * scene->instance_count + PACKET;
    return (scene->girth <= MOST_LOOSENING * scene->sorted_girth && !mostly_removed) || rebuild(scene);
}

world_box scene_bounds(scree_scene *scene)
{
    if (scene_commit(scene) && scene->layer_count) return scene->branch_boxes.at[0];
    world_box bounds = nothing;
    for (size_t packet = 0; packet < scene->packets.count; packet++) {
        world_box own = packet_bounds(scene, packet);
        bounds = join_boxes(bounds, &own);
    }
    return bounds;
}
