#include "support/allocator.h"
#include "support/files.h"
#include "support/log_book.h"

#include <glob.h>
#include <pthread.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#define TRIANGLE(x) "v 0 0 0\nv " #x " 0 0\nv 0 1 0\nf 1 2 3\n"
#define PAINTED "mtllib paint.mtl\nusemtl red\n" TRIANGLE(1)

enum { USERS = 4, LOADS_PER_USER = 30 };

/* Each test has a cache folder of its own. */
typedef struct cache {
    scratch_path folder;
    uint64_t limit_bytes;
    log_book book; /* Of the last load. */
} cache;

static scree_context_options options_of(const cache *used)
{
    return (scree_context_options){.threads = 1, .cache_folder = used->folder.text, .cache_bytes = used->limit_bytes};
}

/* Loads in a fresh context, as another run would. True when the mesh was not read. */
static bool hits(cache *used, scratch_path path, double precision)
{
    used->book = (log_book){0};
    scree_context *context = logging_context(&used->book, options_of(used));
    scree_asset *asset;
    CHECK_OK(scree_asset_load(context, path.text, &(scree_build_options){precision}, &asset, &error));
    CHECK_OK(scree_asset_verify(asset, &error));
    scree_asset_destroy(asset);
    scree_context_destroy(context);
    return !used->book.read_a_mesh;
}

static glob_t files_in(const cache *used, const char *name)
{
    char pattern[1024];
    snprintf(pattern, sizeof pattern, "%s/built-meshes/%s", used->folder.text, name);
    glob_t found = {0};
    glob(pattern, 0, NULL, &found);
    return found;
}

static uint64_t bytes_in(const cache *used)
{
    glob_t found = files_in(used, "*");
    uint64_t bytes = 0;
    struct stat status;
    for (size_t i = 0; i < found.gl_pathc; i++)
        bytes += stat(found.gl_pathv[i], &status) == 0 ? (uint64_t)status.st_size : 0;
    globfree(&found);
    return bytes;
}

static void test_the_key_is_content_references_and_options(void **state)
{
    (void)state;
    cache used = {.folder = scratch("keys/not/made/yet")};
    scratch_path path = save_text("first.obj", PAINTED);
    assert_false(hits(&used, path, 0));
    assert_true(hits(&used, save_text("copy.obj", PAINTED), 0));
    check_logged(&used.book, "copy.obj: the material library paint.mtl is missing");
    assert_false(hits(&used, path, 0.01));

    save_text("paint.mtl", "newmtl red\nKd 1 0 0\n");
    assert_false(hits(&used, path, 0));
    save_text("paint.mtl", "newmtl red\nKd 0 1 0\n");
    assert_false(hits(&used, path, 0));
    save_text("paint.mtl", "newmtl red\nKd 1 0 0\n");
    assert_true(hits(&used, path, 0));
    assert_int_equal(used.book.messages, 0);
    assert_false(hits(&used, save_text("first.obj", TRIANGLE(2)), 0));

    struct stat status;
    assert_int_equal(stat(scratch("keys/not/made/yet/built-meshes").text, &status), 0);
    assert_int_equal(status.st_mode & (S_IRWXG | S_IRWXO), 0);
    used.folder.text[0] = '\0';
    assert_false(hits(&used, path, 0));
    assert_false(hits(&used, path, 0));
}

static void test_damage_is_rebuilt(void **state)
{
    (void)state;
    cache used = {.folder = scratch("damage")};
    scratch_path path = save_text("mesh.obj", "mtllib gone.mtl\n" TRIANGLE(1));
    assert_false(hits(&used, path, 0));
    glob_t found = files_in(&used, "*");
    assert_int_equal(found.gl_pathc, 3);
    for (size_t i = 0; i < 3 * found.gl_pathc; i++) {
        const char *victim = found.gl_pathv[i / 3], *name = victim + strlen(scratch("").text);
        file_content file = load_file(victim);
        file.bytes[i % 3 ? file.size - 1 : 0] ^= 1;
        save_bytes(name, file.bytes, i % 3 == 2 ? file.size / 2 : file.size);
        free(file.bytes);
        chmod(victim, S_IRUSR);
        assert_false(hits(&used, path, 0));
        assert_true(hits(&used, path, 0));
    }
    globfree(&found);
}

static void test_messages_name_the_mesh(void **state)
{
    (void)state;
    cache used = {.folder = scratch("names")};
    scratch_path path = save_text("mine.obj", TRIANGLE(1));
    assert_false(hits(&used, path, 0));
    scree_context *context = logging_context(&used.book, options_of(&used));
    scree_asset *asset;
    CHECK_OK(scree_asset_load(context, path.text, NULL, &asset, &error));
    glob_t found = files_in(&used, "*.scree");
    assert_int_equal(truncate(found.gl_pathv[0], 0), 0);
    CHECK_REFUSED(scree_asset_verify(asset, &error), SCREE_ERROR_FORMAT, "mine.obj: ");
    globfree(&found);
    scree_asset_destroy(asset);
    scree_context_destroy(context);
}

static void test_the_least_recently_used_goes(void **state)
{
    (void)state;
    cache used = {.folder = scratch("limit"), .limit_bytes = 10};
    scratch_path a = save_text("a.obj", TRIANGLE(1)), b = save_text("b.obj", TRIANGLE(2)),
                 c = save_text("c.obj", TRIANGLE(3));
    assert_false(hits(&used, a, 0));
    assert_int_equal(bytes_in(&used), 0);
    scratch_path foreign = save_text("limit/built-meshes/mine.scree", "x");

    used.limit_bytes = 0;
    assert_false(hits(&used, a, 0));
    used.limit_bytes = bytes_in(&used) * 5 / 2;
    assert_false(hits(&used, b, 0));
    assert_true(hits(&used, a, 0));
    assert_false(hits(&used, c, 0));
    assert_true(hits(&used, a, 0) && hits(&used, c, 0));
    assert_false(hits(&used, b, 0));
    assert_in_range(bytes_in(&used), 1, used.limit_bytes + 1);
    check_file_text(foreign.text, "x");
}

static void test_an_unusable_cache_is_logged_once(void **state)
{
    (void)state;
    scratch_path path = save_text("mesh.obj", TRIANGLE(1));
    cache caches[] = {{.folder = save_text("plain file", "")}, {.folder = scratch("full")}};
    for (cache *used = caches; used < caches + 2; used++) {
        scree_context *context = logging_context(&used->book, options_of(used));
        for (int load = 0; load < 2; load++) {
            scree_asset *asset;
            CHECK_OK(WITH_FILE_LIMIT(scree_asset_load(context, path.text, NULL, &asset, &error)));
            scree_asset_destroy(asset);
        }
        scree_context_destroy(context);
        check_logged(&used->book, "not being cached");
        assert_int_equal(used->book.messages, 1);
    }
}

static void edit_while_building(void *user, const char *stage, double fraction)
{
    (void)fraction;
    if (strcmp(stage, "Reading") != 0) save_text(user, "# Edited\n");
}

static void test_a_file_that_changes_during_the_build_is_not_kept(void **state)
{
    (void)state;
    cache used = {.folder = scratch("edits")};
    char *edited[] = {"mesh.obj", "paint.mtl"};
    for (size_t i = 0; i < sizeof edited / sizeof *edited; i++) {
        scratch_path path = save_text("mesh.obj", PAINTED);
        save_text("paint.mtl", "newmtl red\n");
        scree_context_options options = options_of(&used);
        options.hooks = (scree_hooks){.user = edited[i], .progress = edit_while_building};
        scree_context *context;
        scree_asset *asset;
        CHECK_OK(scree_context_create(&options, &context, &error));
        CHECK_OK(scree_asset_load(context, path.text, NULL, &asset, &error));
        scree_asset_destroy(asset);
        scree_context_destroy(context);
        assert_int_equal(bytes_in(&used), 0);
    }
}

typedef struct user {
    scree_context *context;
    const scratch_path *meshes;
    uint64_t seed;
    scree_error error;
    bool wrong;
} user;

static void *load_at_random(void *argument)
{
    user *self = argument;
    for (int load = 0; load < LOADS_PER_USER && !self->wrong; load++) {
        uint32_t pick = random_bits(&self->seed) % 3;
        scree_asset *asset;
        self->wrong =
            scree_asset_load(self->context, self->meshes[pick].text, NULL, &asset, &self->error) != SCREE_OK ||
            scree_asset_verify(asset, &self->error) != SCREE_OK || scree_asset_describe(asset).bounds[1][0] != pick + 1;
        scree_asset_destroy(asset);
    }
    return NULL;
}

static void test_concurrent_users_evicting_each_other(void **state)
{
    (void)state;
    cache used = {.folder = scratch("crowded")};
    scratch_path meshes[] = {save_text("a.obj", TRIANGLE(1)), save_text("b.obj", TRIANGLE(2)),
                             save_text("c.obj", TRIANGLE(3))};
    assert_false(hits(&used, meshes[0], 0));
    used.limit_bytes = bytes_in(&used) * 5 / 2;
    scree_context_options options = options_of(&used);
    scree_context *contexts[2];
    for (int i = 0; i < 2; i++)
        CHECK_OK(scree_context_create(&options, &contexts[i], &error));
    user users[USERS];
    pthread_t threads[USERS];
    for (size_t i = 0; i < USERS; i++) {
        users[i] = (user){.context = contexts[i % 2], .meshes = meshes, .seed = i};
        assert_int_equal(pthread_create(&threads[i], NULL, load_at_random, &users[i]), 0);
    }
    for (size_t i = 0; i < USERS; i++)
        pthread_join(threads[i], NULL);
    for (size_t i = 0; i < USERS; i++)
        CHECK(!users[i].wrong, "user %zu: %s", i, users[i].error.message);
    assert_in_range(bytes_in(&used), 0, used.limit_bytes);
    for (int i = 0; i < 2; i++)
        scree_context_destroy(contexts[i]);
}

static void test_any_allocation_may_fail(void **state)
{
    (void)state;
    cache used = {.folder = scratch("memory")};
    scratch_path path = save_text("mesh.obj", "mtllib gone.mtl\n" PAINTED);
    save_text("paint.mtl", "newmtl red\n");
    /* The first round ends with the entry made, so the second fails while fetching it. */
    for (int pass = 0; pass < 2; pass++) {
        scree_status status = SCREE_ERROR_MEMORY;
        for (size_t nth = 1; status == SCREE_ERROR_MEMORY; nth++) {
            test_allocator allocator = {0};
            scree_context_options options = options_of(&used);
            options.hooks = test_allocator_hooks(&allocator);
            scree_context *context;
            CHECK_OK(scree_context_create(&options, &context, &error));
            allocator.refused_request = allocator.requests + nth;
            scree_asset *asset;
            status = scree_asset_load(context, path.text, NULL, &asset, NULL);
            assert_true((status == SCREE_OK) == (asset != NULL));
            scree_asset_destroy(asset);
            scree_context_destroy(context);
            assert_int_equal(allocator.live_blocks, 0);
        }
        assert_int_equal(status, SCREE_OK);
    }
    assert_true(hits(&used, path, 0));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_the_key_is_content_references_and_options),
        cmocka_unit_test(test_damage_is_rebuilt),
        cmocka_unit_test(test_messages_name_the_mesh),
        cmocka_unit_test(test_the_least_recently_used_goes),
        cmocka_unit_test(test_an_unusable_cache_is_logged_once),
        cmocka_unit_test(test_a_file_that_changes_during_the_build_is_not_kept),
        cmocka_unit_test(test_concurrent_users_evicting_each_other),
        cmocka_unit_test(test_any_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
