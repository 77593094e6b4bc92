#include "stream/page_transfer.h"

#include "base/context.h"
#include "base/error.h"
#include "base/log.h"

static void publish_place(page_pool *pool, uint32_t number, uint32_t place)
{
    pool->owner->fill(pool->owner, &pool->places, number * sizeof place, sizeof place, (int32_t)place);
}

void page_pool_evict(page_pool *pool, uint32_t number)
{
    pooled_page *page = &pool->pages.at[number];
    if (page->state == PAGE_PRESENT) publish_place(pool, number, 0);
    extents_give(&pool->vacant, (extent){page->place, page_room(page)});
    page->state = PAGE_ABSENT;
}

/* A page may follow only those that replace it, so one failure turns back the rest of its batch. */
static scree_status install(page_pool *pool, uint32_t *loaded, scree_error *error)
{
    page_loader *loader = &pool->loader;
    scree_status status = SCREE_OK;
    for (; loader->received < loader->count && loader->loads[loader->received].done; loader->received++) {
        const page_load *load = &loader->loads[loader->received];
        pooled_page *page = &pool->pages.at[load->number];
        if (pool->turned_back || load->status != SCREE_OK) {
            page_pool_evict(pool, load->number);
            if (pool->turned_back) continue;
            pool->turned_back = true;
            if (load->status != SCREE_ERROR_MEMORY) page->state = PAGE_DAMAGED;
            status = fail(error, load->status, "%s", load->failure.message);
            continue;
        }
        uint32_t skipped = page_skipped_words(page);
        device_write(pool->owner, &pool->words, page->place * sizeof(int32_t),
                     loader->words.at + load->first_word + skipped,
                     (page_group(page)->word_count - skipped) * sizeof(int32_t));
        publish_place(pool, load->number, page->place);
        page->state = PAGE_PRESENT;
        ++*loaded;
    }
    return status;
}

/* Returns how many of the pages it took. */
static size_t fill_batch(page_pool *pool, const uint32_t *numbers, size_t count)
{
    size_t taken = 0;
    for (bool fits = loader_begin(&pool->loader); fits && taken < count; taken += fits)
        fits = loader_add(&pool->loader, pool->pages.at[numbers[taken]].asset, pool->pages.at[numbers[taken]].group,
                          numbers[taken]);
    pool->turned_back = false;
    return taken;
}

scree_status page_pool_load(page_pool *pool, const uint32_t *numbers, size_t count, scree_error *error)
{
    scree_status status = SCREE_OK;
    size_t done = 0;
    while (done < count && status == SCREE_OK) {
        size_t taken = fill_batch(pool, numbers + done, count - done);
        done += taken;
        loader_run(&pool->loader);
        status = taken ? install(pool, &(uint32_t){0}, error) : fail_memory(error);
        /* Frees a GPU's staging memory. */
        if (status == SCREE_OK) status = pool->owner->finish(pool->owner, NULL, error);
    }
    for (; done < count; done++)
        page_pool_evict(pool, numbers[done]);
    return status;
}

size_t page_pool_start_loading(page_pool *pool, const uint32_t *numbers, size_t count)
{
    size_t taken = fill_batch(pool, numbers, count);
    for (size_t i = taken; i < count; i++)
        page_pool_evict(pool, numbers[i]);
    loader_start(&pool->loader);
    return taken;
}

void page_pool_receive(page_pool *pool, bool wait, page_outlook *outlook)
{
    page_loader *loader = &pool->loader;
    scree_error failure;
    if (wait) loader_join(loader);
    if (install(pool, &outlook->loaded, &failure) != SCREE_OK)
        context_log(loader->context, "%s; that part is drawn coarser", failure.message);
    outlook->coming = (uint32_t)(loader->count - loader->received);
    if (outlook->coming == 0) loader_join(loader);
}
