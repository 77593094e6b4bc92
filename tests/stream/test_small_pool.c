/* Views that need more than the pool holds. */
#include "base/context.h"
#include "support/streaming.h"

enum { SPACING = 3 };

static streaming *row_of_balls(void **state, uint64_t memory_bytes, uint32_t count)
{
    streaming *stream = streaming_open(*state, memory_bytes);
    for (uint32_t i = 0; i < count; i++)
        streaming_add(stream, placed(xyz(SPACING * i, 0, 0), 1));
    return stream;
}

/* Orthographic, so that each ball needs the same. */
static scree_view view_of_row(uint32_t first, uint32_t count, float error_px)
{
    double middle = SPACING * (first + (count - 1) / 2.0);
    scree_view view = view_from(xyz(middle, 0, 2.5), xyz(middle, 0, 0), 32 * count, 32);
    view.orthographic = true;
    view.error_px = error_px;
    return view;
}

static void check_evenly_coarsened(const streaming *stream)
{
    float worst_absent = 0, least_present = INFINITY;
    for (const pooled_page *page = stream->pool->pages.at; page < stream->pool->pages.at + stream->pool->pages.count;
         page++) {
        if (page->state != PAGE_PRESENT) worst_absent = fmaxf(worst_absent, page_group(page)->error);
        if (page->state == PAGE_PRESENT) least_present = fminf(least_present, page_group(page)->error);
    }
    CHECK(worst_absent > 0 && worst_absent < 1.35f * least_present,
          "a page with an error of %g is absent while one with %g is present", worst_absent, least_present);
    assert_true(stream->set.stats.coarsening > 1);
    assert_true(stream->log.messages == 1 && strstr(stream->log.text, "drawn coarser"));
}

static void check_coarsens(streaming *stream, bool real_time, float error_px)
{
    stream->set.options.occlusion_culling = false;
    /* The first ball has a head start, which it must give up. */
    scree_view alone = view_of_row(0, 1, error_px), all = view_of_row(0, stream->set.instance_count, error_px);
    studio_draw_views(&stream->set, &alone, 1);
    assert_int_equal(stream->log.messages, 0);
    if (real_time) streaming_settle(stream, all);
    studio_draw_views(&stream->set, &all, 1);
    check_evenly_coarsened(stream);
    size_t reads = stream->file.reads;
    for (int frame = 0; frame < 3; frame++)
        studio_draw_views(&stream->set, &all, 1);
    assert_true(stream->file.reads == reads && stream->log.messages == 1);
    streaming_close(stream);
}

static void check_small_pool_coarsens(void **state, bool real_time, float error_px)
{
    streaming *stream = row_of_balls(state, 0, 5);
    streaming_limit_pool(stream, 1.2);
    check_coarsens(stream, real_time, error_px);
}

static void waiting_frames_coarsen_evenly(void **state) { check_small_pool_coarsens(state, false, 1e-3f); }
static void real_time_frames_coarsen_evenly(void **state) { check_small_pool_coarsens(state, true, 1e-3f); }
static void an_error_of_zero_coarsens_evenly(void **state) { check_small_pool_coarsens(state, false, 0); }

static void a_memory_cap_limits_the_pool(void **state)
{
    check_coarsens(row_of_balls(state, 2 * PROCESS_BYTES, 14), false, 1e-3f);
}

static void check_follows_view(streaming *stream, uint32_t visits)
{
    for (uint32_t visit = 0; visit < visits; visit++) {
        scree_view view = view_of_row(visit % stream->set.instance_count, 1, 1e-3f);
        uint64_t loaded = streaming_settle(stream, view);
        CHECK(loaded > 0 && stream->set.stats.coarsening == 1, "visit %u at stamp %u: %u pages came, coarsening %g",
              visit, stream->pool->stamp, (uint32_t)loaded, stream->set.stats.coarsening);
        check_same_picture(studio_read(&stream->set, &view, 0), streaming_expected(stream, view), "visit", visit);
    }
    assert_int_equal(stream->log.messages, 0);
}

static void pages_that_are_left_behind_make_room_even_as_the_stamp_wraps(void **state)
{
    streaming *stream = row_of_balls(state, 0, 4);
    /* Pages never move, so some room is lost between them. */
    streaming_limit_pool(stream, 2);
    check_follows_view(stream, 8);
    uint32_t late_stamp = stream->pool->stamp = (1u << (31 - NEED_BITS)) - 4;
    check_follows_view(stream, 8);
    assert_true(stream->pool->stamp < late_stamp);
    streaming_close(stream);
}

/* With occlusion, what is loaded changes what is seen, and so what is needed. */
static void a_slowly_moving_view_does_not_thrash(void **state)
{
    enum { FRAMES = 30 };
    for (uint64_t seed = 0; seed < 4; seed++) {
        streaming *stream = streaming_open(*state, 0);
        uint64_t places = seed;
        for (int i = 0; i < 12; i++)
            streaming_add(stream, randomly_turned(&places, random_point(&places, 2), xyz(1, 1, 1)));
        streaming_limit_pool(stream, 0.6 + 0.4 * (double)seed);
        scree_view view = view_from(xyz(0, 0, 4.5), xyz(0, 0, 0), 96, 96);
        view.error_px = 0.02f;
        uint64_t filling = streaming_settle(stream, view), moving = 0;
        stream->set.options.real_time = seed % 2;
        for (int frame = 0; frame < FRAMES; frame++) {
            view.position[0] += 0.002;
            studio_draw_views(&stream->set, &view, 1);
            scree_renderer_wait(stream->set.renderer);
            moving += stream->set.stats.work[SCREE_WORK_PAGES_LOADED];
        }
        CHECK(stream->set.stats.coarsening > 1 && moving <= filling / 4, "seed %u: %u pages to fill, and %u more",
              (uint32_t)seed, (uint32_t)filling, (uint32_t)moving);
        streaming_close(stream);
    }
}

static void a_later_asset_displaces_pages_of_a_full_pool(void **state)
{
    streaming *stream = row_of_balls(state, 0, 1);
    streaming_limit_pool(stream, 0.4);
    stream->set.options.occlusion_culling = false;
    scree_view view = view_of_row(0, 1, 1e-3f);
    view.width = view.height = 192;
    streaming_settle(stream, view);
    uint32_t before = check_drawn_cut(stream, 0);
    for (int i = 1; i <= 12; i++)
        streaming_add(stream, placed(xyz(SPACING * i, 0, 0), 1));
    studio_draw_views(&stream->set, &view, 1);
    assert_true(check_drawn_cut(stream, 1) < before);
    streaming_close(stream);
}

static void a_pool_too_small_for_the_roots_is_an_error(void **state)
{
    streaming *stream = row_of_balls(state, 0, 1);
    streaming_limit_pool(stream, 0.001);
    scree_view view = view_of_row(0, 1, 1);
    CHECK_REFUSED(scree_renderer_draw(stream->set.renderer, &view, 1, NULL, NULL, &error), SCREE_ERROR_MEMORY,
                  "coarsest levels");
    streaming_close(stream);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(waiting_frames_coarsen_evenly),
        cmocka_unit_test(real_time_frames_coarsen_evenly),
        cmocka_unit_test(an_error_of_zero_coarsens_evenly),
        cmocka_unit_test(a_memory_cap_limits_the_pool),
        cmocka_unit_test(pages_that_are_left_behind_make_room_even_as_the_stamp_wraps),
        cmocka_unit_test(a_slowly_moving_view_does_not_thrash),
        cmocka_unit_test(a_later_asset_displaces_pages_of_a_full_pool),
        cmocka_unit_test(a_pool_too_small_for_the_roots_is_an_error),
    };
    return cmocka_run_group_tests(tests, streaming_set_up, streaming_tear_down);
}
