#include "stream/page_loader.h"

#include "base/context.h"
#include "base/jobs.h"

bool loader_begin(page_loader *loader)
{
    loader->count = loader->received = loader->words.count = 0;
    loader->started = 0;
    if (loader->codecs) return true;
    loader->codec_count = context_within(loader->context, 2 * PAGE_CODEC_BYTES).threads;
    return (loader->codecs = page_codecs_create(loader->context, loader->codec_count));
}

bool loader_add(page_loader *loader, const scree_asset *asset, uint32_t group, uint32_t number)
{
    size_t first = loader->words.count, end = first + ROUND_UP(asset->tables.groups[group].word_count, PACKET);
    size_t room = (size_t)BATCH_WORDS * loader->codec_count;
    if (loader->count && (loader->count == MAX_BATCH_PAGES || end > room)) return false;
    if (!list_reserve(loader->context, &loader->words, MAX(end, room))) return false;
    loader->words.count = end;
    loader->loads[loader->count++] = (page_load){asset, group, number, first, .done = false};
    return true;
}

static void load_page(page_loader *loader, size_t index, uint32_t codec)
{
    page_load *load = &loader->loads[index];
    load->status = asset_read_page(load->asset, load->group, &loader->codecs[codec],
                                   loader->words.at + load->first_word, &load->failure);
    load->done = true;
}

static void load_one(void *argument, size_t index, size_t end, uint32_t worker)
{
    (void)end;
    load_page(argument, index, worker);
}

void loader_run(page_loader *loader)
{
    scree_context workers = context_within(loader->context, 2 * PAGE_CODEC_BYTES);
    jobs_for(&workers, loader->count, 1, load_one, loader);
}

static void load_in_background(void *argument)
{
    loader_thread *own = argument;
    page_loader *loader = own->loader;
    for (size_t index; (index = loader->started++) < loader->count;)
        load_page(loader, index, (uint32_t)(own - loader->threads));
}

void loader_start(page_loader *loader)
{
    uint32_t wanted = (uint32_t)MIN(CLAMP(loader->codec_count / 4, 1, MAX_BACKGROUND_THREADS), loader->count);
    for (loader->thread_count = 0; loader->thread_count < wanted; loader->thread_count++) {
        loader_thread *own = &loader->threads[loader->thread_count];
        own->loader = loader;
        if (!background_start(&own->thread, load_in_background, own)) break;
    }
    if (loader->thread_count == 0) loader_run(loader);
}

void loader_join(page_loader *loader)
{
    for (; loader->thread_count; loader->thread_count--)
        background_join(&loader->threads[loader->thread_count - 1].thread);
}

void loader_release(page_loader *loader)
{
    loader->started = MAX_BATCH_PAGES;
    loader_join(loader);
    page_codecs_destroy(loader->codecs, loader->codec_count);
    list_release(loader->context, &loader->words);
}
