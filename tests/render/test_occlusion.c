/* Occlusion culling never changes the image, and does save work. */
#include "support/crowd.h"

typedef struct twins {
    studio culled, plain;
    uint64_t second_looks;
} twins;

static twins twins_open(const crowd *cast)
{
    twins pair = {crowd_studio(cast), crowd_studio(cast), 0};
    pair.plain.options.occlusion_culling = false;
    return pair;
}

static void compare(twins *pair, scree_view view, uint32_t frame)
{
    check_same_picture(studio_draw(&pair->culled, view), studio_draw(&pair->plain, view), "frame", frame);
    pair->second_looks += pair->culled.stats.work[SCREE_WORK_CLUSTERS_SECOND_PASS];
}

static void twins_close(twins *pair)
{
    CHECK(pair->second_looks > 100, "the last frame's depth was never wrong, so nothing was tested");
    studio_close(&pair->culled);
    studio_close(&pair->plain);
}

static void along_a_path(void **state)
{
    twins pair = twins_open(*state);
    for (uint32_t frame = 0; frame < 40; frame++) {
        vector eye = times(xyz(cos(0.1 * frame), 0.2, sin(0.1 * frame)), CROWD_REACH * (1.5 - frame / 32.0));
        scree_view view = view_from(eye, xyz(0, 0, 0), 201, 133);
        view.orthographic = frame / 10 == 2;
        compare(&pair, view, frame);
    }
    twins_close(&pair);
}

static void across_jumps_and_changes_of_size(void **state)
{
    twins pair = twins_open(*state);
    uint64_t seed = 2;
    for (uint32_t frame = 0; frame < 60; frame++) {
        scree_view view = crowd_view(&seed, 260 - frame / 10 * 47, 30 + frame / 10 * 41);
        view.view_angle_degrees = random_between(&seed, 10, 140);
        pair.culled.options.occlusion_culling = frame % 13 != 5;
        compare(&pair, view, frame);
    }
    twins_close(&pair);
}

static void across_scene_edits(void **state)
{
    const crowd *cast = *state;
    twins pair = twins_open(cast);
    for (uint32_t frame = 0; frame < 16; frame++) {
        for (int twin = 0; twin < 2; twin++) {
            studio *set = twin ? &pair.culled : &pair.plain;
            uint64_t seed = frame;
            if (frame % 3 == 0) studio_remove(set, frame);
            if (frame % 3 == 1) studio_move(set, frame, placed(xyz(0, 0, CROWD_REACH), 2));
            if (frame % 3 == 2) studio_move(set, frame - 1, placed(random_point(&seed, CROWD_REACH), 1));
            studio_scatter(set, &cast->ring, frame % 4, CROWD_REACH, 1, &seed);
        }
        compare(&pair, view_from(xyz(1, 2, 1.4 * CROWD_REACH), xyz(0, 0, 0), 160, 120), frame);
    }
    twins_close(&pair);
}

/* Here the margin between what hides and what is hidden is next to nothing. */
static void layers_that_nearly_touch(void **state)
{
    const crowd *cast = *state;
    twins pair = twins_open(cast);
    uint64_t seed = 3;
    for (uint32_t i = 0; i < 200; i++) {
        vector at = product(random_point(&seed, 1), xyz(4, 4, ldexp(1, -(int)(i % 16))));
        at.z = i ? 50 + at.z : 50;
        studio_add(&pair.culled, &cast->wall, placed(at, i ? 0.3 : 20));
        studio_add(&pair.plain, &cast->wall, placed(at, i ? 0.3 : 20));
    }
    for (uint32_t frame = 0; frame < 12; frame++) {
        scree_view view = view_from(xyz(0, 0, frame % 3 ? 58 : 42), xyz(0, 0, 50), 128, 128);
        view.orthographic = frame >= 6;
        compare(&pair, view, frame);
    }
    twins_close(&pair);
}

static void a_wall_saves_the_work_behind_it(void **state)
{
    const crowd *cast = *state;
    studio set = crowd_studio(cast);
    studio_add(&set, &cast->wall, placed(xyz(0, 0, 2 * CROWD_REACH), 2 * CROWD_REACH));
    scree_view view = view_from(xyz(0, 0, 3 * CROWD_REACH), xyz(0, 0, 0), 160, 120);
    uint64_t instances[2], clusters[2];
    for (int culling = 0; culling < 2; culling++) {
        set.options.occlusion_culling = culling;
        studio_draw_views(&set, &view, 1);
        studio_draw_views(&set, &view, 1);
        const uint64_t *work = set.stats.work;
        instances[culling] = work[SCREE_WORK_INSTANCES_TESTED];
        clusters[culling] = work[SCREE_WORK_CLUSTERS_FIRST_PASS] + work[SCREE_WORK_CLUSTERS_SECOND_PASS];
    }
    CHECK(clusters[0] > 400 && clusters[1] == 1, "%d clusters fall to %d", (int)clusters[0], (int)clusters[1]);
    CHECK(4 * instances[1] < instances[0], "%d instance tests fall to %d", (int)instances[0], (int)instances[1]);
    studio_close(&set);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(along_a_path),
        cmocka_unit_test(across_jumps_and_changes_of_size),
        cmocka_unit_test(across_scene_edits),
        cmocka_unit_test(layers_that_nearly_touch),
        cmocka_unit_test(a_wall_saves_the_work_behind_it),
    };
    return cmocka_run_group_tests(tests, crowd_set_up, crowd_tear_down);
}
