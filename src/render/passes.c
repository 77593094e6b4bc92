/* The order of a frame's passes, on any device.
 *
 * The first pass draws what the last frame's depth does not hide. The second tests the rest against the depth just
 * drawn, so a wrong guess costs time and never changes the image. */
#include "render/renderer.h"

/* A dispatch for each layer of a BVH, the first of which reads `start`. `turn` counts the frame's layers so far. */
static void descend(device *owner, kernel_id kernel, pass_args pass, int start, uint32_t layers, int *turn)
{
    pass.from = start;
    for (uint32_t layer = 0; layer < layers; layer++) {
        pass.deeper = QUEUE_LAYERS + *turn % 3;
        pass.spent = QUEUE_LAYERS + ++*turn % 3;
        owner->dispatch(owner, kernel, pass, ITEMS_IN_QUEUE);
        pass.from = pass.deeper;
    }
}

static void cull_and_rasterize(scree_renderer *renderer, int late, int *turn)
{
    device *owner = renderer->device;
    int instances = late ? QUEUE_LATE_INSTANCES : QUEUE_INSTANCES, nodes = late ? QUEUE_LATE_NODES : QUEUE_NODES;
    int clusters = late ? QUEUE_LATE_CLUSTERS : QUEUE_CLUSTERS;
    descend(owner, KERNEL_cull_branches, (pass_args){.late = late, .leaves = instances},
            late ? QUEUE_LATE_BRANCHES : QUEUE_BRANCHES, renderer->scene->layer_count, turn);
    owner->dispatch(owner, KERNEL_cull_instances, (pass_args){.late = late, .from = instances, .leaves = nodes},
                    ITEMS_IN_QUEUE);
    owner->mark(owner, SCREE_PASS_CULL_INSTANCES);
    descend(owner, KERNEL_cull_nodes, (pass_args){.late = late, .leaves = clusters}, nodes, renderer->pool.node_depth,
            turn);
    owner->mark(owner, SCREE_PASS_CULL_GROUPS);
    owner->dispatch(owner, KERNEL_cull_clusters, (pass_args){.late = late, .from = clusters}, ITEMS_IN_QUEUE);
    owner->mark(owner, SCREE_PASS_CULL_CLUSTERS);
    owner->rasterize(owner, (pass_args){.late = late}, &renderer->target.visibility);
    owner->mark(owner, SCREE_PASS_RASTERIZE);
}

static void build_pyramid(scree_renderer *renderer)
{
    const frame_args *frame = &renderer->frame;
    for (int level = 1; level < renderer->target.pyramid_levels; level++)
        renderer->device->dispatch(renderer->device, KERNEL_reduce_pyramid, (pass_args){.level = level},
                                   pyramid_size(frame->target_width, level) *
                                       pyramid_size(frame->target_height, level + 4));
    renderer->device->mark(renderer->device, SCREE_PASS_DEPTH_PYRAMID);
}

void pass_visibility(scree_renderer *renderer)
{
    device *owner = renderer->device;
    const frame_args *frame = &renderer->frame;
    int32_t roots[SCREE_MAX_VIEWS][ITEM_WORDS],
        root_count = renderer->scene->instance_count ? (int32_t)renderer->target.view_count : 0;
    for (int32_t view = 0; view < root_count; view++)
        memcpy(roots[view], (int32_t[ITEM_WORDS]){[ITEM_LANES] = ALL_LANES, [ITEM_OWNER] = view}, sizeof roots[view]);
    device_write(owner, &renderer->queues[QUEUE_BRANCHES], 0, roots, (size_t)root_count * sizeof *roots);
    int32_t counters[COUNTER_COUNT] = {[COUNTER_LENGTHS + QUEUE_BRANCHES] = root_count};
    device_write(owner, &renderer->counters, 0, counters, sizeof counters);
    if (frame->show == SHOW_OVERDRAW)
        owner->fill(owner, &renderer->target.overdraw, 0, (size_t)frame->plane_pixels * sizeof(int32_t), 0);

    for (int late = 0, turn = 0; late <= frame->has_history; late++) {
        cull_and_rasterize(renderer, late, &turn);
        if (frame->occlusion_culling) build_pyramid(renderer);
    }
}

void pass_pixels(scree_renderer *renderer, kernel_id kernel, pass_args pass)
{
    uint32_t width = renderer->target.places[pass.view].width, height = renderer->target.places[pass.view].height;
    renderer->device->dispatch(renderer->device, kernel, pass, (int)(DIVIDE_UP(width, 4) * DIVIDE_UP(height, 4)));
}
