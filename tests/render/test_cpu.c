/* What holds on the CPU alone: the same bits from any threads and instructions, and stable ids at equal depths. */
#include "support/crowd.h"

enum { VIEWS = 6, FIRST_TWIN = 6, TWINS = 40 };

/* Some instances are there twice, so that their depths tie exactly. */
static studio crowd_with_twins(const crowd *cast)
{
    studio set = crowd_studio(cast);
    for (uint32_t id = FIRST_TWIN; id < FIRST_TWIN + TWINS; id++)
        studio_add(&set, set.instances[id].of, set.instances[id].transform);
    return set;
}

typedef void picture_check(picture found, picture expected, const char *label, uint32_t number);

/* Destroys both contexts, and skips the test when either is missing. */
static void compare_contexts(const crowd *cast, scree_context *first, scree_context *second, picture_check *check)
{
    bool present = first && second;
    if (present) {
        studio original = crowd_with_twins(cast);
        studio a = studio_copy(first, &original), b = studio_copy(second, &original);
        uint64_t seed = 1;
        for (uint32_t i = 0; i < VIEWS; i++) {
            scree_view view = crowd_view(&seed, 333, 271);
            a.options.show = b.options.show = i % 3 == 2 ? SCREE_SHOW_TRIANGLES : SCREE_SHOW_LIT;
            check(studio_draw(&a, view), studio_draw(&b, view), "view", i);
        }
        studio_close(&a);
        studio_close(&b);
        studio_close(&original);
    }
    scree_context_destroy(first);
    scree_context_destroy(second);
    if (!present) skip();
}

static void any_thread_count_gives_the_same_image(void **state)
{
    for (uint32_t threads = 2; threads < 12; threads = 2 * threads + 1)
        compare_contexts(*state, context_with(1, SCREE_INSTRUCTIONS_BEST),
                         context_with(threads, SCREE_INSTRUCTIONS_BEST), check_same_picture);
}

static void a_task_hook_gives_the_same_image(void **state)
{
    compare_contexts(*state, context_with(1, SCREE_INSTRUCTIONS_BEST), context_with_task_hook(4), check_same_picture);
}

static void avx2_and_avx512_give_the_same_image(void **state)
{
    compare_contexts(*state, context_with(2, SCREE_INSTRUCTIONS_AVX2), context_with(2, SCREE_INSTRUCTIONS_AVX512),
                     check_same_picture);
}

/* Without fused multiply-adds a vertex may snap to the next 256th of a pixel, which moves a few edges. */
static void check_same_but_for_rounding(picture found, picture expected, const char *label, uint32_t number)
{
    uint32_t different = 0;
    for (uint32_t pixel = 0; pixel < expected.pixel_count; pixel++)
        different += found.ids[pixel][0] != expected.ids[pixel][0] ||
                     fabsf(found.depth[pixel] - expected.depth[pixel]) > 1e-4f * expected.depth[pixel] + 1e-4f ||
                     gap(of_floats(found.normals[pixel]), of_floats(expected.normals[pixel])) > 1e-3 ||
                     gap(of_floats(found.color[pixel]), of_floats(expected.color[pixel])) > 1e-3;
    CHECK(different <= expected.pixel_count / 2000, "%s %u: %u pixels differ", label, number, different);
    picture_release(&found);
    picture_release(&expected);
}

static void the_baseline_agrees_within_rounding(void **state)
{
    compare_contexts(*state, context_with(2, SCREE_INSTRUCTIONS_BASELINE), context_with(2, SCREE_INSTRUCTIONS_AVX2),
                     check_same_but_for_rounding);
}

static void the_lesser_id_shows_at_equal_depth(void **state)
{
    studio doubled = crowd_with_twins(*state), single = crowd_studio(*state);
    uint64_t seed = 2;
    for (uint32_t i = 0; i < 2 * VIEWS; i++) {
        scree_view view = crowd_view(&seed, 200, 150);
        check_same_picture(studio_draw(&doubled, view), studio_draw(&single, view), "view", i);
    }
    studio_close(&doubled);
    studio_close(&single);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_thread_count_gives_the_same_image), cmocka_unit_test(a_task_hook_gives_the_same_image),
        cmocka_unit_test(avx2_and_avx512_give_the_same_image),   cmocka_unit_test(the_baseline_agrees_within_rounding),
        cmocka_unit_test(the_lesser_id_shows_at_equal_depth),
    };
    return cmocka_run_group_tests(tests, crowd_set_up, crowd_tear_down);
}
