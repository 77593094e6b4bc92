/* Whatever pages have come and gone, in whatever order, the kernels choose one closed surface. */
#include "support/streaming.h"

#include <unistd.h>

enum { STEPS = 80, SIDE = 192 };

/* Sees the whole ball, from near enough that its levels differ across it. */
static scree_view random_whole_view(uint64_t *seed)
{
    vector direction = random_direction(seed);
    scree_view view = view_from(times(direction, random_between(seed, 2.4, 3)), xyz(0, 0, 0), SIDE, SIDE);
    view.error_px = (float)exp2(random_between(seed, -3, 2));
    return view;
}

static bool is_made_from(const scree_asset *asset, uint32_t coarser, uint32_t finer)
{
    for (uint32_t i = 0; i < asset->tables.groups[coarser].link_count; i++)
        if (asset->tables.links[asset->tables.places[coarser].first_link + i] == finer) return true;
    return false;
}

static bool may_go(const page_pool *pool, uint32_t number)
{
    const pooled_page *pages = pool->pages.at;
    for (uint32_t p = 0; p < pool->pages.count; p++)
        if (is_made_from(pages->asset, number, p) && (pages[p].state == PAGE_PRESENT || pages[p].state == PAGE_COMING))
            return false;
    return pages[number].state == PAGE_PRESENT && !pages[number].pinned;
}

static bool may_come(const page_pool *pool, uint32_t number)
{
    const pooled_page *pages = pool->pages.at;
    for (uint32_t p = 0; p < pool->pages.count; p++)
        if (is_made_from(pages->asset, p, number) && pages[p].state != PAGE_PRESENT) return false;
    return pages[number].state == PAGE_ABSENT;
}

static void load_directly(page_pool *pool, uint32_t number)
{
    pooled_page *page = &pool->pages.at[number];
    if (!(page->place = extents_take(&pool->vacant, page_room(page)))) return;
    page->state = PAGE_COMING;
    /* The reader may make it fail. */
    page_pool_load(pool, &number, 1, NULL);
}

static void stir_pages(page_pool *pool, uint64_t *seed)
{
    uint32_t count = (uint32_t)pool->pages.count;
    CHECK(count > 8, "%u pages are too few to prove anything", count);
    /* Now and then all go, so that one batch holds several levels. */
    for (uint32_t number = random_bits(seed) % 4 ? 0 : count; number-- > 0;)
        if (may_go(pool, number)) page_pool_evict(pool, number);
    bool loading = random_bits(seed) % 2 && pool->loader.received == pool->loader.count;
    for (uint32_t tries = random_bits(seed) % count * 2; tries > 0; tries--) {
        uint32_t number = random_bits(seed) % count;
        if (loading && may_come(pool, number)) load_directly(pool, number);
        if (!loading && may_go(pool, number)) page_pool_evict(pool, number);
    }
}

/* Returns when the background has stalled or finished, so that a seed decides what has arrived. */
static void wait_for_reader(const streaming *stream)
{
    const page_loader *loader = &stream->pool->loader;
    while (stream->file.reads != stream->file.stalled_read && loader->count && !loader->loads[loader->count - 1].done)
        usleep(50);
}

static void take_step(streaming *stream, uint64_t *seed)
{
    memory_file *file = &stream->file;
    scree_view view = random_whole_view(seed);
    const scree_asset *asset = stream->assets[0];
    file->faulty_byte = asset->tables.places[random_bits(seed) % asset->header.group_count].offset;
    file->fault = (read_fault)(random_bits(seed) % 3);
    /* A frame that waits also mends the pages that failed. */
    stream->set.options.real_time = random_bits(seed) % 8;
    if (!stream->set.options.real_time) file->fault = READ_SOUND;
    if (stream->pool->loader.received == stream->pool->loader.count || !stream->set.options.real_time)
        file->stalled_read = 0;
    stir_pages(stream->pool, seed);
    if (stream->set.options.real_time) file->stalled_read = file->reads + 1 + random_bits(seed) % 8;
    wait_for_reader(stream);
    studio_draw_views(&stream->set, &view, 1);
    wait_for_reader(stream);
}

static void check_any_order(const file_content *file, uint64_t seed, double pool_copies)
{
    streaming *stream = streaming_open(file, 0);
    streaming_add(stream, scree_transform_identity());
    streaming_limit_pool(stream, pool_copies);
    stream->set.options.occlusion_culling = false;
    streaming_settle(stream, random_whole_view(&seed));
    uint32_t coarsened = 0, changes = 0, last_triangles = 0;
    for (uint32_t step = 0; step < STEPS; step++) {
        take_step(stream, &seed);
        uint32_t triangles = check_drawn_cut(stream, step);
        coarsened += stream->set.stats.coarsening > 1;
        changes += triangles != last_triangles;
        last_triangles = triangles;
    }
    CHECK(coarsened > STEPS / 8 && changes > STEPS / 2, "%u cuts lacked pages and %u changed", coarsened, changes);
    stream->file.stalled_read = 0;
    streaming_close(stream);
}

static void in_a_pool_that_holds_everything(void **state) { check_any_order(*state, 1, 2); }
static void in_a_pool_that_holds_half(void **state) { check_any_order(*state, 2, 0.5); }
static void in_a_pool_that_holds_a_few_pages(void **state) { check_any_order(*state, 3, 0.2); }

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(in_a_pool_that_holds_everything),
        cmocka_unit_test(in_a_pool_that_holds_half),
        cmocka_unit_test(in_a_pool_that_holds_a_few_pages),
    };
    return cmocka_run_group_tests(tests, streaming_set_up, streaming_tear_down);
}
