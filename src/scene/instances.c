/* Adding, moving and removing instances. */
#include "scene/scene.h"

#include "base/error.h"
#include "base/jobs.h"
#include "image/npy.h"

/* Past these, products of lengths leave the range of a float. */
#define LARGEST_POSITION 1e18
#define LARGEST_SCALE 1e15
/* The least volume, over that of a cube of its longest side, at which an instance's back faces are skipped. */
#define LEAST_SOLIDITY 1e-4

enum { INSTANCE_GRAIN = 4096 };

typedef struct add_job {
    scree_scene *scene;
    const void *matrices;
    bool floats;
    int32_t mesh;
    size_t count;
    atomic_uint last_valid_count; /* `count` less the index of the first matrix that cannot be used. */
} add_job;

scree_transform scree_transform_identity(void) { return (scree_transform){{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}}; }

scree_status scree_scene_create(scree_context *context, scree_scene **out, scree_error *error)
{
    *out = memory_take_zeroed(context, 1, sizeof **out);
    if (!*out) return fail_memory(error);
    (*out)->context = context;
    return SCREE_OK;
}

void scree_scene_destroy(scree_scene *scene)
{
    if (!scene) return;
    const void *blocks[] = {scene->meshes.at,    scene->mesh_slots.at,    scene->packets.at,      scene->slots.at,
                            scene->branches.at,  scene->packet_boxes.at,  scene->branch_boxes.at, scene->edited.at,
                            scene->is_edited.at, scene->branch_commits.at};
    for (size_t i = 0; i < sizeof blocks / sizeof *blocks; i++)
        memory_release(scene->context, blocks[i]);
    memory_release(scene->context, scene);
}

static uint32_t *mesh_slot(const scree_scene *scene, const scree_asset *asset)
{
    size_t mask = scene->mesh_slots.count - 1, at = hash_u64((uintptr_t)asset) & mask;
    while (scene->mesh_slots.at[at] && scene->meshes.at[scene->mesh_slots.at[at] - 1] != asset)
        at = (at + 1) & mask;
    return &scene->mesh_slots.at[at];
}

/* Negative when memory runs out. */
static int32_t find_mesh(scree_scene *scene, const scree_asset *asset)
{
    size_t slot_count = power_of_two_at_least(2 * scene->meshes.count + 2);
    if (slot_count > scene->mesh_slots.count) {
        if (!list_reserve(scene->context, &scene->mesh_slots, slot_count)) return -1;
        memset(scene->mesh_slots.at, 0, (scene->mesh_slots.count = slot_count) * sizeof(uint32_t));
        for (uint32_t mesh = 0; mesh < scene->meshes.count; mesh++)
            *mesh_slot(scene, scene->meshes.at[mesh]) = mesh + 1;
    }
    uint32_t *slot = mesh_slot(scene, asset);
    /* NOLINTNEXTLINE(bugprone-sizeof-expression): it is a list of pointers. */
    if (!*slot && list_push(scene->context, &scene->meshes, asset)) *slot = (uint32_t)scene->meshes.count;
    return (int32_t)*slot - 1;
}

/* A bound on the largest singular value, by Gershgorin's theorem. Exact for a rotation with scales along its axes. */
static double largest_stretch(const double m[3][4])
{
    double by_columns = 0, by_rows = 0;
    for (int i = 0; i < 3; i++) {
        double column_sum = 0, row_sum = 0;
        for (int j = 0; j < 3; j++) {
            column_sum += fabs(m[0][i] * m[0][j] + m[1][i] * m[1][j] + m[2][i] * m[2][j]);
            row_sum += fabs(m[i][0] * m[j][0] + m[i][1] * m[j][1] + m[i][2] * m[j][2]);
        }
        by_columns = MAX(by_columns, column_sum), by_rows = MAX(by_rows, row_sum);
    }
    return sqrt(MIN(by_columns, by_rows));
}

/* Writes nothing, and gives false, for a matrix that is not finite or is out of range. */
static bool place_instance(const scree_scene *scene, int32_t *lane, int32_t mesh, const scree_transform *transform)
{
    const file_header *header = &scene->meshes.at[mesh]->header;
    const double(*m)[4] = transform->m;
    double position[3], stretch = largest_stretch(m);
    bool usable = stretch * header->step <= LARGEST_SCALE;
    for (int row = 0; row < 3; row++) {
        position[row] =
            m[row][0] * header->origin[0] + m[row][1] * header->origin[1] + m[row][2] * header->origin[2] + m[row][3];
        usable &= fabs(position[row]) <= LARGEST_POSITION;
    }
    if (!usable) return false;
    for (size_t row = 0; row < 3; row++) {
        for (size_t column = 0; column < 3; column++)
            lane[INSTANCES_MATRIX + (3 * row + column) * PACKET] =
                bits_of_float((float)(m[row][column] * header->step));
        float cell = (float)position[row];
        lane[(size_t)INSTANCES_CELL + row * PACKET] = bits_of_float(cell);
        lane[(size_t)INSTANCES_OFFSET + row * PACKET] = bits_of_float((float)(position[row] - cell));
    }
    double volume = m[0][0] * (m[1][1] * m[2][2] - m[1][2] * m[2][1]) +
                    m[0][1] * (m[1][2] * m[2][0] - m[1][0] * m[2][2]) +
                    m[0][2] * (m[1][0] * m[2][1] - m[1][1] * m[2][0]);
    lane[INSTANCES_SHRINK] = bits_of_float((float)(1 / MAX(stretch * header->step, 1e-30)));
    lane[INSTANCES_MESH] = mesh << INSTANCE_FLAG_BITS | (volume < 0 ? INSTANCE_MIRRORED : 0) |
                           (fabs(volume) > LEAST_SOLIDITY * stretch * stretch * stretch ? INSTANCE_SOLID : 0);
    return true;
}

static void mark_edited(scree_scene *scene, uint32_t packet)
{
    scene->edit_count++;
    if (scene->is_edited.at[packet]) return;
    scene->is_edited.at[packet] = true;
    scene->edited.at[scene->edited.count++] = packet;
}

static void add_range(void *argument, size_t begin, size_t end, uint32_t worker)
{
    (void)worker;
    add_job *job = argument;
    scree_scene *scene = job->scene;
    for (size_t i = begin; i < end; i++) {
        scree_transform transform;
        for (size_t k = 0; k < 12; k++)
            transform.m[k / 4][k % 4] =
                job->floats ? ((const float *)job->matrices)[12 * i + k] : ((const double *)job->matrices)[12 * i + k];
        size_t slot = scene->slot_count + i, id = scene->slots.count + i;
        int32_t *lane = scene_lane(scene, slot);
        if (!place_instance(scene, lane, job->mesh, &transform))
            atomic_raise(&job->last_valid_count, (uint32_t)(job->count - i));
        lane[INSTANCES_ID] = (int32_t)id;
        scene->slots.at[id] = (uint32_t)slot;
    }
}

static bool make_room(scree_scene *scene, size_t count)
{
    const scree_context *context = scene->context;
    size_t packet_count = DIVIDE_UP(scene->slot_count + count, PACKET);
    const instance_packet *before = scene->packets.at;
    bool fits = list_reserve(context, &scene->packets, packet_count) &&
                list_reserve(context, &scene->slots, scene->slots.count + count) &&
                list_reserve(context, &scene->edited, packet_count) &&
                list_reserve(context, &scene->is_edited, packet_count);
    /* The BVH spans the packets' capacity, and devices may be using the old array in place. */
    if (scene->packets.at != before) scene->layer_count = 0, scene->edit_count++;
    for (; fits && scene->packets.count < packet_count; scene->packets.count++) {
        packet_clear(&scene->packets.at[scene->packets.count]);
        scene->is_edited.at[scene->is_edited.count++] = false;
        mark_edited(scene, (uint32_t)scene->packets.count);
    }
    return fits;
}

static scree_status add_instances(add_job *job, const scree_asset *asset, const char *origin, uint32_t *first_id,
                                  scree_error *error)
{
    scree_scene *scene = job->scene;
    if (job->count > SCREE_MAX_INSTANCES - scene->slot_count || job->count > INT32_MAX - scene->slots.count)
        return fail(error, SCREE_ERROR_LIMIT, "%s: %zu more instances would pass the limit of %u", origin, job->count,
                    SCREE_MAX_INSTANCES);
    if (!make_room(scene, job->count)) return fail_memory(error);
    size_t mesh_count = scene->meshes.count;
    job->mesh = find_mesh(scene, asset);
    if (job->mesh < 0) return fail_memory(error);
    jobs_for(scene->context, job->count, INSTANCE_GRAIN, add_range, job);
    if (job->last_valid_count) {
        for (size_t i = 0; i < job->count; i++)
            scene_lane(scene, scene->slot_count + i)[INSTANCES_MESH] = -1;
        /* The caller is free to destroy an asset that was not added. */
        if (scene->meshes.count > mesh_count) *mesh_slot(scene, asset) = 0, scene->meshes.count--;
        return fail(error, SCREE_ERROR_ARGUMENT, "%s: matrix %zu is not finite, or puts the instance beyond %g", origin,
                    job->count - job->last_valid_count, LARGEST_POSITION);
    }
    if (job->count) mark_edited(scene, scene->slot_count / PACKET);
    for (size_t packet = scene->slot_count / PACKET + 1; packet * PACKET < scene->slot_count + job->count; packet++)
        mark_edited(scene, (uint32_t)packet);
    if (first_id) *first_id = (uint32_t)scene->slots.count;
    scene->slots.count += job->count;
    scene->slot_count += (uint32_t)job->count;
    scene->instance_count += job->count;
    scene->triangle_count += job->count * asset->header.source_triangles;
    return SCREE_OK;
}

scree_status scree_scene_add(scree_scene *scene, const scree_asset *asset, const scree_transform *transforms,
                             size_t count, uint32_t *first_id, scree_error *error)
{
    return add_instances(&(add_job){.scene = scene, .matrices = transforms, .count = count}, asset, asset->name,
                         first_id, error);
}

scree_status scree_scene_add_file(scree_scene *scene, const scree_asset *asset, const char *path, uint32_t *first_id,
                                  scree_error *error)
{
    npy_array array;
    TRY(npy_read_floats(scene->context, path, &array, error));
    scree_status status;
    if (array.rank == 3 && array.shape[1] == 3 && array.shape[2] == 4) {
        add_job job = {.scene = scene, .matrices = array.values, .floats = !array.is_double, .count = array.shape[0]};
        status = add_instances(&job, asset, path, first_id, error);
    } else {
        char shape[96] = "";
        for (size_t i = 0, length = 0; i < array.rank; i++)
            length += (size_t)snprintf(shape + length, sizeof shape - length, i ? ", %zu" : "%zu", array.shape[i]);
        status =
            fail(error, SCREE_ERROR_FORMAT,
                 "%s: its shape is (%s), but instances need (N, 3, 4): the top three rows of each matrix", path, shape);
    }
    memory_release(scene->context, array.values);
    return status;
}

static scree_status find_instance(const scree_scene *scene, uint32_t id, int32_t **lane, scree_error *error)
{
    if (id >= scene->slots.count || scene->slots.at[id] == NO_SLOT)
        return fail(error, SCREE_ERROR_ARGUMENT, "the scene has no instance %u", id);
    *lane = scene_lane(scene, scene->slots.at[id]);
    return SCREE_OK;
}

scree_status scree_scene_move(scree_scene *scene, uint32_t id, const scree_transform *transform, scree_error *error)
{
    int32_t *lane;
    TRY(find_instance(scene, id, &lane, error));
    if (!place_instance(scene, lane, lane[INSTANCES_MESH] >> INSTANCE_FLAG_BITS, transform))
        return fail(error, SCREE_ERROR_ARGUMENT, "instance %u: the matrix is not finite, or puts it beyond %g", id,
                    LARGEST_POSITION);
    mark_edited(scene, scene->slots.at[id] / PACKET);
    return SCREE_OK;
}

scree_status scree_scene_remove(scree_scene *scene, uint32_t id, scree_error *error)
{
    int32_t *lane;
    TRY(find_instance(scene, id, &lane, error));
    scene->triangle_count -= scene->meshes.at[lane[INSTANCES_MESH] >> INSTANCE_FLAG_BITS]->header.source_triangles;
    scene->instance_count--;
    lane[INSTANCES_MESH] = -1;
    mark_edited(scene, scene->slots.at[id] / PACKET);
    scene->slots.at[id] = NO_SLOT;
    return SCREE_OK;
}

scree_scene_info scree_scene_describe(scree_scene *scene)
{
    scree_scene_info info = {.instances = scene->instance_count, .triangles = scene->triangle_count};
    world_box bounds = scene_bounds(scene);
    for (int axis = 0; axis < 3 && scene->instance_count; axis++)
        info.bounds[0][axis] = bounds.low[axis], info.bounds[1][axis] = bounds.high[axis];
    return info;
}
