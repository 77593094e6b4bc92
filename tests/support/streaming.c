#include "support/streaming.h"

#include "support/closed.h"

int streaming_set_up(void **state)
{
    scree_context *context = context_with(2, SCREE_INSTRUCTIONS_BEST);
    scree_mesh shape = {0};
    shape_add_part(&shape, shape_ball(64, 0.1), placed(xyz(0, 0, 0), -1));
    file_content *file = *state = new_array(1, sizeof *file);
    *file = shape_file(context, shape);
    scree_context_destroy(context);
    return 0;
}

int streaming_tear_down(void **state)
{
    free(((file_content *)*state)->bytes);
    free(*state);
    return 0;
}

streaming *streaming_open(const file_content *file, uint64_t memory_bytes)
{
    streaming *stream = new_array(1, sizeof *stream);
    stream->context =
        logging_context(&stream->log, (scree_context_options){.threads = 1, .memory_bytes = memory_bytes});
    stream->file.content = *file;
    stream->set = studio_open(stream->context);
    stream->set.options.until = SCREE_STAGE_VISIBILITY;
    stream->pool = &stream->set.renderer->pool;
    stream->log = (log_book){0};
    return stream;
}

void streaming_close(streaming *stream)
{
    studio_close(&stream->set);
    for (uint32_t id = 0; id < stream->set.instance_count; id++)
        scree_asset_destroy(stream->assets[id]);
    scree_context_destroy(stream->context);
    free(stream->assets);
    free(stream);
}

void streaming_add(streaming *stream, scree_transform transform)
{
    scree_asset *asset;
    CHECK_OK(memory_file_open(stream->context, &stream->file, &asset, &error));
    stream->assets = with_room(stream->assets, stream->set.instance_count, sizeof(scree_asset *));
    uint32_t id = studio_add(&stream->set, &(model){.asset = asset}, transform);
    stream->assets[id] = asset;
    stream->set.instances[id].of = NULL;
}

void streaming_limit_pool(streaming *stream, double copies)
{
    const scree_asset *asset = stream->assets[0];
    double bytes = 0;
    for (uint32_t g = 0; g < asset->header.group_count; g++)
        bytes += (double)asset->tables.groups[g].word_count * sizeof(int32_t);
    /* The pool takes half of a device's own memory. */
    stream->pool->owner->info.memory_bytes = (uint64_t)(2 * copies * bytes);
}

uint64_t streaming_settle(streaming *stream, scree_view view)
{
    uint64_t loaded = 0;
    stream->set.options.real_time = true;
    for (int frame = 0; frame == 0 || stream->set.stats.pages_pending; frame++) {
        CHECK(frame < 100, "a still view keeps loading");
        scree_renderer_wait(stream->set.renderer);
        studio_draw_views(&stream->set, &view, 1);
        loaded += stream->set.stats.work[SCREE_WORK_PAGES_LOADED];
    }
    return loaded;
}

picture streaming_expected(streaming *stream, scree_view view)
{
    studio fresh = stream->set;
    fresh.options.real_time = false;
    CHECK_OK(create_renderer(fresh.scene, &fresh.renderer, &error));
    picture image = studio_draw(&fresh, view);
    scree_renderer_destroy(fresh.renderer);
    return image;
}

static int32_t *fetch_words(device *owner, const device_buffer *buffer)
{
    int32_t *copy = new_array(buffer->bytes, 1);
    owner->fetch(owner, buffer, 0, buffer->bytes, copy);
    CHECK_OK(owner->finish(owner, NULL, &error));
    return copy;
}

/* In grid steps, about the middle of the asset. */
static scree_mesh drawn_cut(streaming *stream)
{
    scree_renderer *renderer = stream->set.renderer;
    int32_t *counters = fetch_words(renderer->device, &renderer->counters);
    int32_t *visible = fetch_words(renderer->device, &renderer->queues[QUEUE_VISIBLE]);
    int32_t *pool = fetch_words(renderer->device, &stream->pool->words);
    vec4 middle = box_centre(header_box(&stream->assets[0]->header));
    scree_mesh cut = {0};
    static open_cluster cluster;
    for (int item = 0; item < counters[COUNTER_LENGTHS + QUEUE_VISIBLE]; item++) {
        int32_t place = visible[item * VISIBLE_WORDS + VISIBLE_CLUSTER];
        if (place == 0) continue;
        cluster_unpack_shape(pool + place, &cluster);
        for (uint32_t t = 0; t < cluster.triangle_count; t++) {
            vector corners[3];
            for (int k = 0; k < 3; k++) {
                vec4 at = cluster.positions[cluster.corners[t][k]] - middle;
                corners[k] = xyz(at[0], at[1], at[2]);
            }
            shape_add_triangle(&cut, corners[0], corners[1], corners[2]);
        }
    }
    free(counters);
    free(visible);
    free(pool);
    return cut;
}

/* How many times the surface wraps the origin, by solid angles (Van Oosterom and Strackee). */
static double layer_count(const scree_mesh *cut)
{
    double angle = 0;
    for (uint32_t t = 0; t < cut->triangle_count; t++) {
        vector p[3];
        mesh_triangle(cut, t, p);
        vector a = unit(p[0]), b = unit(p[1]), c = unit(p[2]);
        angle += 2 * atan2(dot(a, cross(b, c)), 1 + dot(a, b) + dot(b, c) + dot(c, a));
    }
    return fabs(angle) / (4 * M_PI);
}

uint32_t check_drawn_cut(streaming *stream, uint32_t step)
{
    scree_mesh cut = drawn_cut(stream);
    check_closed(&cut, "the kernels at step", step);
    double layers = layer_count(&cut);
    CHECK(fabs(layers - 1) < 1e-6, "step %u: the cut has %g layers", step, layers);
    uint32_t triangles = cut.triangle_count;
    shape_release(&cut);
    return triangles;
}
