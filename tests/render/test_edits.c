/* A scene that has been edited draws as one built afresh. */
#include "support/crowd.h"

static void compare_with_fresh(const crowd *cast, studio *set, scree_view view, uint32_t step)
{
    studio fresh = studio_copy(cast->context, set);
    check_same_picture(studio_draw(set, view), studio_draw(&fresh, view), "step", step);
    studio_close(&fresh);
}

static void edit_at_random(const crowd *cast, studio *set, double reach, uint64_t *seed)
{
    uint32_t id = random_bits(seed) % set->instance_count, kind = random_bits(seed) % 3;
    if (kind == 0 || !set->instances[id].of)
        studio_scatter(set, id % 2 ? &cast->ring : &cast->rock, 1, reach, 1.5, seed);
    else if (kind == 1)
        studio_move(set, id, randomly_turned(seed, random_point(seed, reach), xyz(1, -1, 2)));
    else
        studio_remove(set, id);
}

static void sparse_and_sweeping_edits(void **state)
{
    studio set = crowd_studio(*state);
    uint64_t seed = 1;
    for (uint32_t step = 0; step < 30; step++) {
        for (uint32_t edits = step % 10 == 9 ? 600 : 1 + step % 5; edits > 0; edits--)
            edit_at_random(*state, &set, step % 7 ? CROWD_REACH : 2 * CROWD_REACH, &seed);
        /* Describing brings the scene's BVH up to date without the renderer. */
        if (step % 4 == 0) scree_scene_describe(set.scene), edit_at_random(*state, &set, CROWD_REACH, &seed);
        compare_with_fresh(*state, &set, view_from(times(random_direction(&seed), 30), xyz(0, 0, 0), 96, 96), step);
    }
    studio_close(&set);
}

static void growing_from_nothing_and_back(void **state)
{
    const crowd *cast = *state;
    studio set = studio_open(cast->context);
    scree_view view = view_from(xyz(0, 0, 25), xyz(0, 0, 0), 64, 64);
    uint64_t seed = 2;
    for (uint32_t round = 0, removed = 0; round < 2; round++) {
        for (uint32_t step = 0; step < 9; step++) {
            compare_with_fresh(cast, &set, view, step);
            studio_scatter(&set, step % 2 ? &cast->wall : &cast->ring, 1u << step, CROWD_REACH, 1, &seed);
        }
        for (; removed < set.instance_count; removed++) {
            if (removed % 100 == 0) compare_with_fresh(cast, &set, view, removed);
            studio_remove(&set, removed);
        }
        picture empty = studio_draw(&set, view);
        assert_int_equal(covered_pixels(&empty), 0);
        picture_release(&empty);
    }
    studio_close(&set);
}

static void two_renderers_follow_one_scene(void **state)
{
    studio set = crowd_studio(*state);
    scree_renderer *seldom;
    CHECK_OK(create_renderer(set.scene, &seldom, &error));
    scree_view view = view_from(xyz(0, 0, 25), xyz(0, 0, 0), 96, 96);
    uint64_t seed = 3;
    for (uint32_t step = 0; step < 24; step++) {
        for (int edit = 0; edit < 4; edit++)
            edit_at_random(*state, &set, CROWD_REACH, &seed);
        studio_draw_views(&set, &view, 1);
        if (step % 4) continue;
        studio other = set;
        other.renderer = seldom;
        check_same_picture(studio_draw(&other, view), studio_read(&set, &view, 0), "step", step);
    }
    scree_renderer_destroy(seldom);
    studio_close(&set);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sparse_and_sweeping_edits),
        cmocka_unit_test(growing_from_nothing_and_back),
        cmocka_unit_test(two_renderers_follow_one_scene),
    };
    return cmocka_run_group_tests(tests, crowd_set_up, crowd_tear_down);
}
