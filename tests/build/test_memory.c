/* A build under a memory cap stays within it, and gives the same file. */
#include "base/context.h"
#include "support/model.h"

#include <malloc.h>

/* About the least that is accepted for these meshes. */
#define CAP_BYTES ((size_t)52 << 20)

typedef struct meter {
    atomic_size_t bytes, peak;
} meter;

static void *allocate(void *user, size_t bytes)
{
    meter *used = user;
    void *block;
    if (posix_memalign(&block, 64, bytes) != 0) return NULL;
    size_t size = malloc_usable_size(block), now = atomic_fetch_add(&used->bytes, size) + size, peak = used->peak;
    while (now > peak && !atomic_compare_exchange_weak(&used->peak, &peak, now))
        continue;
    return block;
}

static void release(void *user, void *block)
{
    ((meter *)user)->bytes -= malloc_usable_size(block);
    free(block);
}

static scree_status create_metered(meter *used, size_t cap, scree_context **out, scree_error *error)
{
    scree_context_options options = {
        .threads = 2, .memory_bytes = cap, .hooks = {.user = used, .allocate = allocate, .release = release}};
    return scree_context_create(&options, out, error);
}

static file_content build_within(size_t cap, const char *path, meter *used)
{
    scree_context *context;
    scree_asset *asset;
    CHECK_OK(create_metered(used, cap, &context, &error));
    CHECK_OK(scree_asset_build_file(context, path, NULL, &asset, &error));
    file_content file = asset_bytes(asset);
    scree_asset_destroy(asset);
    scree_context_destroy(context);
    assert_int_equal(used->bytes, 0);
    return file;
}

static void check_capped_build(scree_context *context, scree_mesh shape)
{
    scratch_path path = scratch("source.ply");
    CHECK_OK(scree_mesh_write(context, &shape, path.text, &error));
    shape_release(&shape);
    meter uncapped = {0}, capped = {0};
    file_content expected = build_within(0, path.text, &uncapped);
    check_same_bytes(build_within(CAP_BYTES, path.text, &capped), expected);
    CHECK(capped.peak <= CAP_BYTES - PROCESS_BYTES && uncapped.peak > CAP_BYTES - PROCESS_BYTES,
          "the peak is %zu bytes with the cap and %zu without", (size_t)capped.peak, (size_t)uncapped.peak);
    free(expected.bytes);
}

static void an_ordered_mesh(void **state)
{
    check_capped_build(*state, with_every_attribute(with_shared_vertices(shape_ball(110, 0.1))));
}

/* Each triangle has vertices of its own, so that there are too many to look up in memory. */
static void a_shuffled_mesh(void **state)
{
    scree_mesh shape = with_linear_uvs(with_radial_normals(shape_ball(110, 0.1)), 2);
    uint32_t(*triangles)[3] = (void *)shape.indices, held[3];
    uint64_t seed = 1;
    for (uint32_t t = shape.triangle_count - 1; t > 0; t--) {
        uint32_t other = random_bits(&seed) % t;
        memcpy(held, triangles[t], sizeof held);
        memcpy(triangles[t], triangles[other], sizeof held);
        memcpy(triangles[other], held, sizeof held);
    }
    check_capped_build(*state, shape);
}

static void a_cap_that_is_too_small_is_refused_at_once(void **state)
{
    (void)state;
    meter used = {0};
    scree_context *context;
    CHECK_REFUSED(create_metered(&used, 1 << 20, &context, &error), SCREE_ERROR_LIMIT, "at least");
    CHECK_OK(create_metered(&used, 2 * PROCESS_BYTES, &context, &error));
    scree_mesh shape = shape_ball(30, 0.1);
    scree_asset *asset;
    CHECK_REFUSED(scree_asset_build(context, &shape, NULL, &asset, &error), SCREE_ERROR_LIMIT, "needs at least");
    CHECK(used.peak < 100000, "%zu bytes were taken first", (size_t)used.peak);
    shape_release(&shape);
    scree_context_destroy(context);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_ordered_mesh),
        cmocka_unit_test(a_shuffled_mesh),
        cmocka_unit_test(a_cap_that_is_too_small_is_refused_at_once),
    };
    return cmocka_run_group_tests(tests, context_set_up, context_tear_down);
}
