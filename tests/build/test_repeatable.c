/* The bytes of an asset depend on the mesh and the options alone. */
#include "support/model.h"

enum { SHAPES = 2 };
static scree_mesh shapes[SHAPES];
static file_content expected[SHAPES];

static file_content build_bytes(scree_context *context, const scree_mesh *shape)
{
    scree_asset *asset;
    CHECK_OK(scree_asset_build(context, shape, NULL, &asset, &error));
    file_content bytes = asset_bytes(asset);
    scree_asset_destroy(asset);
    return bytes;
}

static int set_up(void **state)
{
    (void)state;
    /* Enough triangles that every stage is split into several jobs. */
    shapes[0] = shape_ball(76, 0.1);
    shape_add_part(&shapes[0], shape_soup(500, 0.1, 1), scree_transform_identity());
    shapes[1] = with_every_attribute(with_shared_vertices(shape_torus(50)));
    scree_context *context = context_with(1, SCREE_INSTRUCTIONS_BEST);
    for (int i = 0; i < SHAPES; i++)
        expected[i] = build_bytes(context, &shapes[i]);
    scree_context_destroy(context);
    return 0;
}

static int tear_down(void **state)
{
    (void)state;
    for (int i = 0; i < SHAPES; i++) {
        shape_release(&shapes[i]);
        free(expected[i].bytes);
    }
    return 0;
}

/* Destroys the context, and skips the test when there is none. */
static void check_builds_alike(scree_context *context)
{
    if (!context) skip();
    for (int i = 0; i < SHAPES; i++)
        check_same_bytes(build_bytes(context, &shapes[i]), expected[i]);
    scree_context_destroy(context);
}

static void on_any_thread_count(void **state)
{
    (void)state;
    check_builds_alike(context_with(2, SCREE_INSTRUCTIONS_BEST));
    check_builds_alike(context_with(7, SCREE_INSTRUCTIONS_BEST));
}

static void with_a_task_hook(void **state)
{
    (void)state;
    check_builds_alike(context_with_task_hook(3));
}

/* The expected bytes came from the widest set. */
static void on_every_instruction_set(void **state)
{
    (void)state;
    check_builds_alike(context_with(2, SCREE_INSTRUCTIONS_BASELINE));
    check_builds_alike(context_with(2, SCREE_INSTRUCTIONS_AVX2));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(on_any_thread_count),
        cmocka_unit_test(with_a_task_hook),
        cmocka_unit_test(on_every_instruction_set),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
