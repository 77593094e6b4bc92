/* One kernel source gives the same answers as C and as GLSL. */
#include "support/studio.h"

#include "render/renderer.h"

static const scree_device_options cpu = {.device = SCREE_DEVICE_CPU};
static const scree_device_options hardware = {SCREE_DEVICE_VULKAN, 0, SCREE_LARGE_TRIANGLES_HARDWARE};
static const scree_device_options compute = {SCREE_DEVICE_VULKAN, 0, SCREE_LARGE_TRIANGLES_COMPUTE};

enum { INSTANCES = 60, MOST_CLUSTERS = 1024 };

static int32_t *fetch_all(scree_renderer *renderer, const device_buffer *buffer)
{
    int32_t *copy = new_array(buffer->bytes, 1);
    renderer->device->fetch(renderer->device, buffer, 0, buffer->bytes, copy);
    CHECK_OK(renderer->device->finish(renderer->device, NULL, &error));
    return copy;
}

/* Adds `sign` for each instance and cluster in the queue of visible ones, and returns how many there are. */
static uint32_t tally_visible(scree_renderer *renderer, int8_t (*tally)[MOST_CLUSTERS], int sign)
{
    int32_t *counters = fetch_all(renderer, &renderer->counters), *pool = fetch_all(renderer, &renderer->pool.words);
    int32_t *visible = fetch_all(renderer, &renderer->queues[QUEUE_VISIBLE]);
    int32_t *placements = fetch_all(renderer, &renderer->queues[QUEUE_PLACEMENTS]);
    uint32_t count = 0;
    for (int i = 0; i < counters[COUNTER_LENGTHS + QUEUE_VISIBLE]; i++) {
        const int32_t *item = visible + i * VISIBLE_WORDS;
        if (item[VISIBLE_CLUSTER] == 0) continue;
        int32_t id = placements[item[VISIBLE_PLACEMENT] * PLACEMENT_WORDS + PLACEMENT_ID],
                number = pool[item[VISIBLE_CLUSTER] + CLUSTER_NUMBER];
        CHECK(id >= 0 && id < INSTANCES && number >= 0 && number < MOST_CLUSTERS,
              "item %d names cluster %d of instance %d", i, number, id);
        tally[id][number] += sign;
        count++;
    }
    free(counters), free(pool), free(visible), free(placements);
    return count;
}

static void test_culling_appends_the_same_clusters(void **state)
{
    model ball = model_build(*state, shape_ball(48, 0.1));
    studio sets[2] = {studio_open(*state)};
    uint64_t seed = 1;
    sets[0].options.occlusion_culling = false;
    studio_scatter(&sets[0], &ball, INSTANCES, 8, 1, &seed);
    sets[1] = studio_copy(*state, &sets[0]);
    studio_use_device(&sets[0], cpu);
    studio_use_device(&sets[1], compute);
    for (uint32_t trial = 0; trial < 6; trial++) {
        scree_view view = random_view(&seed, 9, 320, 200);
        view.error_px = 0.1f;
        int8_t(*tally)[MOST_CLUSTERS] = new_array(INSTANCES, sizeof *tally);
        uint32_t count = 0, different = 0;
        for (int i = 0; i < 2; i++) {
            studio_draw_views(&sets[i], &view, 1);
            count = tally_visible(sets[i].renderer, tally, i ? 1 : -1);
        }
        for (uint32_t i = 0; i < INSTANCES * MOST_CLUSTERS; i++)
            different += tally[i / MOST_CLUSTERS][i % MOST_CLUSTERS] != 0;
        /* A test that is met to the last bit may go either way. */
        CHECK(count > 200 && different <= count / 100, "view %u: %u of %u clusters differ", trial, different, count);
        free(tally);
    }
    studio_close(&sets[0]), studio_close(&sets[1]);
    model_release(&ball);
}

/* Depth shows the unpacked positions, and normals and colour the attributes. The box's clusters are too large for
 * 16-bit offsets. */
static void test_packed_vertices_decode_alike(void **state)
{
    model shapes[] = {model_build(*state, with_every_attribute(shape_ball(24, 0.1))),
                      model_build(*state, with_face_normals(shape_box(2)))};
    for (size_t shape = 0; shape < COUNT_OF(shapes); shape++) {
        studio set = studio_open(*state);
        studio_add(&set, &shapes[shape], scree_transform_identity());
        scree_view view = view_from(xyz(1.9, 1.3, 2.2), xyz(0, 0, 0), 200, 150);
        view.error_px = 0;
        studio_use_device(&set, cpu);
        picture expected = studio_draw(&set, view);
        studio_use_device(&set, compute);
        picture found = studio_draw(&set, view);
        uint32_t different = 0;
        for (uint32_t i = 0; i < found.pixel_count; i++)
            different += fabsf(found.depth[i] - expected.depth[i]) > 1e-4f ||
                         gap(of_floats(found.normals[i]), of_floats(expected.normals[i])) > 1e-3 ||
                         gap(of_floats(found.color[i]), of_floats(expected.color[i])) > 2e-3;
        CHECK(covered_pixels(&found) > 5000 && different <= 15, "shape %zu: %u pixels differ", shape, different);
        picture_release(&found), picture_release(&expected);
        studio_close(&set);
        model_release(&shapes[shape]);
    }
}

static void test_both_rasterizers_draw_one_image(void **state)
{
    model ball = model_build(*state, shape_ball(6, 0.2));
    studio sets[2] = {studio_open(*state)};
    uint64_t seed = 2, by_hardware = 0, large = 0, drawn = 0;
    studio_scatter(&sets[0], &ball, 40, 6, 1.5, &seed);
    sets[1] = studio_copy(*state, &sets[0]);
    studio_use_device(&sets[0], hardware);
    studio_use_device(&sets[1], compute);
    for (uint32_t trial = 0; trial < 8; trial++) {
        scree_view view = random_view(&seed, 6, 400, 300);
        picture mixed = studio_draw(&sets[0], view), computed = studio_draw(&sets[1], view);
        CHECK(memcmp(mixed.depth, computed.depth, mixed.pixel_count * sizeof *mixed.depth) == 0,
              "view %u: the depths differ", trial);
        CHECK(sets[1].stats.work[SCREE_WORK_TRIANGLES_HARDWARE] == 0, "the hardware drew when it was not to");
        by_hardware += sets[0].stats.work[SCREE_WORK_TRIANGLES_HARDWARE];
        large += sets[0].stats.work[SCREE_WORK_TRIANGLES_LARGE];
        drawn += sets[0].stats.work[SCREE_WORK_TRIANGLES_DRAWN];
        CHECK(sets[0].stats.pass_ms[SCREE_PASS_RASTERIZE] > 0, "rasterizing has no timestamps");
        picture_release(&mixed), picture_release(&computed);
    }
    CHECK(0 < by_hardware && by_hardware < large && large < drawn, "some path drew nothing");
    studio_close(&sets[0]), studio_close(&sets[1]);
    model_release(&ball);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_culling_appends_the_same_clusters),
        cmocka_unit_test(test_packed_vertices_decode_alike),
        cmocka_unit_test(test_both_rasterizers_draw_one_image),
    };
    return cmocka_run_group_tests(tests, context_set_up, context_tear_down);
}
