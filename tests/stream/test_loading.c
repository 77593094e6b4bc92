/* Pages that load in the background, into a pool with room for them all. */
#include "support/streaming.h"

#include <pthread.h>
#include <unistd.h>

static scree_view whole_view(float error_px)
{
    scree_view view = view_from(xyz(0.3, 0.4, 2.5), xyz(0, 0, 0), 192, 192);
    view.error_px = error_px;
    return view;
}

static streaming *one_ball(void **state)
{
    streaming *stream = streaming_open(*state, 0);
    streaming_add(stream, scree_transform_identity());
    return stream;
}

static void check_converges(streaming *stream, scree_view view, uint32_t number)
{
    streaming_settle(stream, view);
    assert_true(stream->set.stats.coarsening == 1);
    check_same_picture(studio_read(&stream->set, &view, 0), streaming_expected(stream, view), "settled view", number);
}

static void real_time_frames_converge_as_assets_are_added(void **state)
{
    streaming *stream = one_ball(state);
    stream->set.options.until = SCREE_STAGE_FINAL;
    stream->set.options.real_time = true;
    uint64_t seed = 1;
    for (uint32_t i = 0; i < 5; i++) {
        scree_view view = view_from(times(random_direction(&seed), 3), xyz(0, 0, 0), 96, 64);
        view.error_px = 0.1f;
        studio_draw_views(&stream->set, &view, 1);
        assert_true(i > 0 || (stream->set.stats.pages_pending > 0 && stream->set.stats.coarsening > 1));
        /* The pool grows, and so moves, while pages are on their way. */
        streaming_add(stream, placed(random_point(&seed, 1.2), 0.8));
        check_converges(stream, view, i);
    }
    assert_int_equal(stream->log.messages, 0);
    streaming_close(stream);
}

static void coarsening_is_current_while_pages_are_on_their_way(void **state)
{
    streaming *stream = one_ball(state);
    stream->set.options.real_time = true;
    scree_view views[] = {whole_view(0.1f), whole_view(0.01f)};
    studio_draw_views(&stream->set, &views[0], 1);
    float before = stream->set.stats.coarsening;
    studio_draw_views(&stream->set, &views[1], 1);
    CHECK(stream->set.stats.work[SCREE_WORK_PAGES_LOADED] > 0 || stream->set.stats.coarsening > 8 * before,
          "a tenth of the error takes the coarsening from %g to %g", before, stream->set.stats.coarsening);
    streaming_close(stream);
}

static void check_bad_page(void **state, read_fault fault, scree_status status)
{
    streaming *stream = one_ball(state);
    const scree_asset *asset = stream->assets[0];
    uint32_t group = 0;
    while (asset->tables.groups[group].level > 1)
        group++;
    stream->file.faulty_byte = asset->tables.places[group].offset;
    stream->file.fault = fault;
    stream->set.options.occlusion_culling = false;
    scree_view view = whole_view(0);
    streaming_settle(stream, view);
    uint32_t triangles = check_drawn_cut(stream, 0);
    CHECK(triangles < asset->header.source_triangles && triangles > asset->header.source_triangles / 8,
          "%u triangles are drawn", triangles);

    size_t reads = stream->file.reads;
    streaming_settle(stream, view);
    assert_true(stream->file.reads == reads && stream->set.stats.coarsening > 1);
    assert_true(stream->log.messages == 1 && strstr(stream->log.text, MEMORY_FILE_NAME));
    CHECK_REFUSED(scree_renderer_draw(stream->set.renderer, &view, 1, NULL, NULL, &error), status, MEMORY_FILE_NAME);

    stream->file.fault = READ_SOUND;
    stream->set.options.real_time = false;
    studio_draw_views(&stream->set, &view, 1);
    assert_int_equal(check_drawn_cut(stream, 1), asset->header.source_triangles);
    streaming_close(stream);
}

static void a_damaged_page(void **state) { check_bad_page(state, READ_DAMAGES, SCREE_ERROR_FORMAT); }
static void an_unreadable_page(void **state) { check_bad_page(state, READ_FAILS, SCREE_ERROR_IO); }

static void an_unreadable_root_is_an_error_until_it_can_be_read(void **state)
{
    streaming *stream = one_ball(state);
    stream->file.faulty_byte = stream->assets[0]->tables.places[0].offset;
    stream->file.fault = READ_FAILS;
    stream->set.options.real_time = true;
    scree_view view = whole_view(1);
    CHECK_REFUSED(scree_renderer_draw(stream->set.renderer, &view, 1, &stream->set.options, NULL, &error),
                  SCREE_ERROR_IO, MEMORY_FILE_NAME);
    stream->file.fault = READ_SOUND;
    check_converges(stream, view, 0);
    streaming_close(stream);
}

static void a_slow_approach_finds_its_pages_fetched_ahead(void **state)
{
    streaming *stream = one_ball(state);
    streaming_settle(stream, whole_view(1));
    uint64_t loaded = 0;
    uint32_t late_frames = 0;
    for (int frame = 0; frame < 40; frame++) {
        scree_view view = whole_view(powf(0.94f, (float)frame));
        studio_draw_views(&stream->set, &view, 1);
        scree_renderer_wait(stream->set.renderer);
        loaded += stream->set.stats.work[SCREE_WORK_PAGES_LOADED];
        late_frames += stream->set.stats.coarsening > 1;
    }
    CHECK(loaded > 8 && late_frames <= loaded / 4, "%u frames lacked some of %u pages", late_frames, (uint32_t)loaded);
    streaming_close(stream);
}

static void thousands_of_small_assets(void **state)
{
    enum { SIDE = 45 };
    (void)state;
    scree_context *context = context_with(1, SCREE_INSTRUCTIONS_BEST);
    file_content file = shape_file(context, shape_ball(4, 0.1));
    streaming *stream = streaming_open(&file, 0);
    for (int i = 0; i < SIDE * SIDE; i++)
        streaming_add(stream, placed(xyz(i % SIDE - SIDE / 2.0, floor((double)i / SIDE) - SIDE / 2.0, 0), 0.45));
    scree_view view = view_from(xyz(0, 0, SIDE), xyz(0, 0, 0), 200, 200);
    view.error_px = 0;
    check_converges(stream, view, 0);
    assert_int_equal(stream->set.stats.work[SCREE_WORK_INSTANCES_VISIBLE], SIDE * SIDE);
    streaming_close(stream);
    free(file.bytes);
    scree_context_destroy(context);
}

static void *release_reader(void *argument)
{
    streaming *stream = argument;
    usleep(5000);
    stream->file.stalled_read = 0;
    return NULL;
}

static void destroying_a_renderer_waits_for_its_reads(void **state)
{
    streaming *stream = one_ball(state);
    streaming_settle(stream, whole_view(1000));
    stream->file.stalled_read = stream->file.reads + 1;
    scree_view view = whole_view(0);
    studio_draw_views(&stream->set, &view, 1);
    assert_true(stream->set.stats.pages_pending > 1);
    while (stream->file.reads < stream->file.stalled_read)
        usleep(50);
    pthread_t releaser;
    assert_int_equal(pthread_create(&releaser, NULL, release_reader, stream), 0);
    scree_renderer_destroy(stream->set.renderer);
    stream->set.renderer = NULL;
    bool waited = stream->file.stalled_read == 0;
    pthread_join(releaser, NULL);
    assert_true(waited);
    streaming_close(stream);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(real_time_frames_converge_as_assets_are_added),
        cmocka_unit_test(coarsening_is_current_while_pages_are_on_their_way),
        cmocka_unit_test(a_damaged_page),
        cmocka_unit_test(an_unreadable_page),
        cmocka_unit_test(an_unreadable_root_is_an_error_until_it_can_be_read),
        cmocka_unit_test(a_slow_approach_finds_its_pages_fetched_ahead),
        cmocka_unit_test(thousands_of_small_assets),
        cmocka_unit_test(destroying_a_renderer_waits_for_its_reads),
    };
    return cmocka_run_group_tests(tests, streaming_set_up, streaming_tear_down);
}
