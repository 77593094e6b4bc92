/* Chooses which pages come and go.
 *
 * Pages are ranked by how far the error would pass what the view allows without them, and loaded in that order until
 * the pool is full. So a pool that is too small leaves the same error everywhere. */
#include "base/context.h"
#include "base/error.h"
#include "base/log.h"
#include "stream/page_pool.h"

#include <stdlib.h>

/* A page that is in use gives way only to one that is needed this much more, which stops them from taking turns. */
#define DISPLACING_RATIO 1.3f
/* A page is fetched ahead when the view is this near to wanting it. */
#define PREFETCH_RATIO 0.8f

typedef struct chooser {
    page_pool *pool;
    uint64_t *wanted, *present; /* Keys, of the absent pages that this frame needs and of those that may go. */
    size_t wanted_count, present_count;
    uint32_t *numbers;
    bool *blocked; /* By page: something that it depends on cannot be loaded. */
} chooser;

static float need_ratio(uint32_t need) { return float_of_bits((int)(need << NEED_BITS)); }
static bool is_current(const page_pool *pool, uint32_t need) { return need >> NEED_BITS == pool->stamp; }

/* Orders by need, and within one need puts a page above those that it replaces. */
static uint64_t page_key(const page_pool *pool, uint32_t number)
{
    return (uint64_t)pool->pages.at[number].need << 32 | ~number;
}
static uint32_t key_number(uint64_t key) { return ~(uint32_t)key; }
static int compare_keys(const void *a, const void *b)
{
    return (*(const uint64_t *)a > *(const uint64_t *)b) - (*(const uint64_t *)a < *(const uint64_t *)b);
}

/* The page that the page's link `i` leads to, or NULL. */
static pooled_page *finer_page(pooled_page *page, uint32_t i)
{
    const file_tables *tables = &page->asset->tables;
    uint32_t link = tables->links[tables->places[page->group].first_link + i];
    return link == NO_GROUP ? NULL : page + (link - page->group);
}

static void anticipate(page_pool *pool, pooled_page *page)
{
    for (uint32_t i = 0; i < page_group(page)->link_count; i++) {
        pooled_page *finer = finer_page(page, i);
        float ratio = finer ? need_ratio(page->need) * page_group(finer)->error / page_group(page)->error : 0;
        if (ratio >= PREFETCH_RATIO && ratio < 1)
            finer->need = MAX(finer->need, pool->stamp << NEED_BITS | (uint32_t)bits_of_float(ratio) >> NEED_BITS);
    }
}

/* Afterward a page is needed at least as much as any that it replaces. */
static void update_needs(page_pool *pool, const uint32_t *reported, bool prefetch)
{
    pooled_page *pages = pool->pages.at;
    for (size_t p = 0; p < pool->pages.count; p++) {
        pages[p].need = MAX(pages[p].need, reported[p]);
        if (prefetch && is_current(pool, reported[p])) anticipate(pool, &pages[p]);
    }
    for (size_t p = pool->pages.count; p-- > 0;)
        for (uint32_t i = 0; i < page_group(&pages[p])->link_count; i++) {
            const pooled_page *finer = finer_page(&pages[p], i);
            if (finer) pages[p].need = MAX(pages[p].need, finer->need);
        }
}

/* With `again`, damaged pages are tried once more, so that a frame that waits reports them. */
static void list_pages(chooser *job, bool again, page_outlook *outlook)
{
    page_pool *pool = job->pool;
    for (uint32_t p = 0; p < pool->pages.count; p++) {
        pooled_page *page = &pool->pages.at[p];
        if (page->state == PAGE_PRESENT && !page->pinned) job->present[job->present_count++] = page_key(pool, p);
        if (page->state == PAGE_PRESENT || !is_current(pool, page->need)) continue;
        outlook->coarsening = MAX(outlook->coarsening, need_ratio(page->need));
        if (!job->blocked[p] && (page->state == PAGE_ABSENT || again)) {
            job->wanted[job->wanted_count++] = page_key(pool, p);
            continue;
        }
        for (uint32_t i = 0; i < page_group(page)->link_count; i++)
            if (finer_page(page, i)) job->blocked[finer_page(page, i) - pool->pages.at] = true;
    }
    qsort(job->wanted, job->wanted_count, sizeof *job->wanted, compare_keys);
}

/* Gives places to the most needed pages, up to `most_words`, and returns how many. */
static size_t make_room(chooser *job, size_t most_words, bool *full)
{
    page_pool *pool = job->pool;
    size_t count = 0, evicted = 0;
    for (size_t word_count = 0; count < job->wanted_count && word_count < most_words;) {
        uint32_t number = key_number(job->wanted[job->wanted_count - 1 - count]);
        pooled_page *page = &pool->pages.at[number];
        if ((page->place = extents_take(&pool->vacant, page_room(page)))) {
            page->state = PAGE_COMING;
            word_count += page_room(page);
            job->numbers[count++] = number;
            continue;
        }
        if (evicted == 0) qsort(job->present, job->present_count, sizeof *job->present, compare_keys);
        uint32_t victim = evicted < job->present_count ? key_number(job->present[evicted++]) : number,
                 need = pool->pages.at[victim].need;
        if (is_current(pool, need) && DISPLACING_RATIO * need_ratio(need) >= need_ratio(page->need)) {
            *full = need_ratio(page->need) >= 1;
            break;
        }
        page_pool_evict(pool, victim);
    }
    return count;
}

static scree_status serve(chooser *job, uint32_t *reported, bool at_once, page_outlook *outlook, scree_error *error)
{
    page_pool *pool = job->pool;
    pool->owner->fetch(pool->owner, &pool->needs, 0, pool->pages.count * sizeof *reported, reported);
    TRY(pool->owner->finish(pool->owner, NULL, error));
    update_needs(pool, reported, !at_once);
    list_pages(job, at_once, outlook);
    if (outlook->coming) return SCREE_OK;
    bool full = false;
    size_t count = make_room(job, at_once ? SIZE_MAX : (size_t)BATCH_WORDS * pool->owner->context->threads, &full);
    if (full && !pool->told_full)
        context_log(
            pool->owner->context,
            "the view needs more geometry than fits the %zu MiB that memory leaves for it, so it is drawn coarser",
            pool->capacity * sizeof(int32_t) >> 20);
    pool->told_full |= full;
    if (!at_once) {
        outlook->coming = (uint32_t)page_pool_start_loading(pool, job->numbers, count);
        return SCREE_OK;
    }
    TRY(page_pool_load(pool, job->numbers, count, error));
    outlook->loaded += (uint32_t)count;
    return SCREE_OK;
}

scree_status page_pool_serve(page_pool *pool, bool at_once, page_outlook *outlook, scree_error *error)
{
    size_t count = pool->pages.count;
    arena *memory = &pool->memory;
    arena_reset(memory);
    chooser job = {pool, arena_array(memory, uint64_t, count), arena_array(memory, uint64_t, count),
                   .numbers = arena_array(memory, uint32_t, count), .blocked = arena_zeroed(memory, bool, count)};
    uint32_t *reported = arena_array(memory, uint32_t, count);
    return memory->failed ? fail_memory(error) : serve(&job, reported, at_once, outlook, error);
}
