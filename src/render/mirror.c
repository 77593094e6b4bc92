/* Copies what changed in a scene to the device. */
#include "base/error.h"
#include "render/renderer.h"

static void copy_packets(scree_renderer *renderer, size_t first, size_t count)
{
    const scree_scene *scene = renderer->scene;
    if (first >= scene->packets.count) return;
    device_write(renderer->device, &renderer->instances, first * sizeof(instance_packet), scene->packets.at + first,
                 MIN(count, scene->packets.count - first) * sizeof(instance_packet));
}

/* A branch changes whenever anything below it does, so the search stays on the changed paths. */
static void copy_changes(scree_renderer *renderer, uint32_t layer, size_t number)
{
    const scree_scene *scene = renderer->scene;
    if (number >= scene->layer_starts[layer + 1] || scene->branch_commits.at[number] <= renderer->mirrored_commit)
        return;
    const branch *changed = &scene->branches.at[number];
    device_write(renderer->device, &renderer->branches, number * sizeof *changed, changed, sizeof *changed);
    size_t first_child = (size_t)changed->words[BRANCH_FIRST_CHILD];
    if (changed->words[BRANCH_IS_LAST]) copy_packets(renderer, first_child, PACKET);
    for (size_t lane = 0; lane < PACKET && !changed->words[BRANCH_IS_LAST]; lane++)
        copy_changes(renderer, layer + 1, first_child + lane);
}

static scree_status copy_everything(scree_renderer *renderer, scree_error *error)
{
    const scree_scene *scene = renderer->scene;
    device *owner = renderer->device;
    size_t branch_bytes = scene->branches.count * sizeof(branch);
    owner->destroy_buffer(owner, &renderer->branches);
    owner->destroy_buffer(owner, &renderer->instances);
    TRY(owner->create_buffer(owner, branch_bytes, scene->branches.at, &renderer->branches, error));
    TRY(owner->create_buffer(owner, scene->packets.capacity * sizeof(instance_packet), scene->packets.at,
                             &renderer->instances, error));
    device_write(owner, &renderer->branches, 0, scene->branches.at, branch_bytes);
    copy_packets(renderer, 0, scene->packets.count);
    renderer->frame.branches = buffer_words(&renderer->branches);
    renderer->frame.instances = buffer_words(&renderer->instances);
    return SCREE_OK;
}

scree_status mirror_scene(scree_renderer *renderer, scree_error *error)
{
    scree_scene *scene = renderer->scene;
    if (!scene_commit(scene)) return fail_memory(error);
    if (renderer->mirrored_commit < scene->rebuild_commit)
        TRY(copy_everything(renderer, error));
    else if (scene->layer_count)
        copy_changes(renderer, 0, 0);
    renderer->mirrored_commit = scene->commit;
    size_t known = renderer->pool.mesh_count;
    return known < scene->meshes.count
               ? page_pool_add(&renderer->pool, scene->meshes.at + known, scene->meshes.count - known, error)
               : SCREE_OK;
}
