/* Sizes the pool, and adds assets to it. */
#include "stream/page_pool.h"

#include "base/context.h"
#include "base/error.h"
#include "stream/group_bvh.h"

/* Kernels index buffers by signed 32-bit words. */
#define MAX_WORDS ((size_t)INT32_MAX - MAX_PAGE_WORDS)
#define WORD_BYTES sizeof(int32_t)
/* Of the memory that is left. The rest is for loading, sorting, reading back and longer queues. */
#define POOL_SHARE 0.5

/* Place 0 means absent, and kernels read a little before a cluster. */
enum { FIRST_PLACE = CLUSTERS_WORDS };

_Static_assert(sizeof(scree_material) == MATERIAL_WORDS * WORD_BYTES, "kernels read materials as they are stored");

void page_pool_open(page_pool *pool, device *owner)
{
    pool->owner = owner;
    pool->loader.context = owner->context;
    pool->memory = arena_make(owner->context);
    pool->capacity = FIRST_PLACE;
}

/* The groups, from the first, that are each a whole level of one cluster. */
static uint32_t count_tail(const scree_asset *asset)
{
    const file_tables *tables = &asset->tables;
    for (uint32_t g = 1; g < asset->header.group_count; g++)
        if (!isfinite(tables->groups[g].error)) return 0;
    for (uint32_t count = 0; count < MESH_MAX_TAIL; count++) {
        uint32_t link = tables->links[tables->places[count].first_link];
        if (tables->groups[count].cluster_count != 1 || (link != count + 1 && link != NO_GROUP)) return count;
        if (link == NO_GROUP) return count + 1;
    }
    return MESH_MAX_TAIL;
}

static size_t words_allowed(const page_pool *pool)
{
    const scree_context *context = pool->owner->context;
    uint64_t bytes = context->unspent_bytes ? *context->unspent_bytes : context->memory_bytes,
             own = pool->owner->info.memory_bytes;
    bytes = (uint64_t)(POOL_SHARE * (double)(own ? MIN(bytes, own) : bytes));
    return MIN(MIN(bytes, pool->owner->largest_buffer) / WORD_BYTES, MAX_WORDS);
}

/* To hold everything if memory allows. Untouched room costs a CPU nothing. */
static scree_status make_room(page_pool *pool, scree_error *error)
{
    size_t wanted = FIRST_PLACE, old = pool->capacity;
    for (size_t p = 0; p < pool->pages.count; p++)
        wanted += page_room(&pool->pages.at[p]);
    size_t capacity =
        MIN(MAX(wanted, 2 * old), MAX(words_allowed(pool), READ_AHEAD_WORDS) - READ_AHEAD_WORDS) / PACKET * PACKET;
    if (wanted <= old || capacity < MIN(wanted, old + old / 2)) return SCREE_OK;
    device_buffer grown;
    TRY(pool->owner->create_buffer(pool->owner, (capacity + READ_AHEAD_WORDS) * WORD_BYTES, NULL, &grown, error));
    const extent *last = pool->vacant.count ? &pool->vacant.at[pool->vacant.count - 1] : NULL;
    size_t used = last && last->first + last->count == old ? last->first : old;
    if (pool->words.bytes) pool->owner->copy(pool->owner, &pool->words, &grown, used * WORD_BYTES);
    pool->owner->destroy_buffer(pool->owner, &pool->words);
    pool->words = grown;
    pool->capacity = capacity;
    extents_give(&pool->vacant, (extent){(uint32_t)old, (uint32_t)(capacity - old)});
    return SCREE_OK;
}

static scree_status append_to(page_pool *pool, device_buffer *buffer, size_t used, const void *data, size_t bytes,
                              scree_error *error)
{
    if (used + bytes > MAX_WORDS * WORD_BYTES)
        return fail(error, SCREE_ERROR_LIMIT, "the scene's hierarchies pass 8 GiB");
    TRY(device_reserve(pool->owner, buffer, used + bytes, used, error));
    if (data)
        device_write(pool->owner, buffer, used, data, bytes);
    else
        pool->owner->fill(pool->owner, buffer, used, bytes, 0);
    return SCREE_OK;
}

/* Its pages start at `first_page`, and the pinned ones are present. */
static scree_status add_mesh(page_pool *pool, size_t first_page, scree_error *error)
{
    const pooled_page *pages = pool->pages.at + first_page;
    const scree_asset *asset = pages->asset;
    const file_header *header = &asset->header;
    mesh_entry entry = {.first_node = (int)pool->node_count,
                        .first_page = (int)first_page,
                        .first_material = (int)pool->material_count,
                        .tail_count = (int)count_tail(asset)};
    memcpy(entry.low, header->low, sizeof entry.low);
    memcpy(entry.high, header->high, sizeof entry.high);
    for (int i = 0; i < entry.tail_count; i++) {
        int group = entry.tail_count - 1 - i;
        uint32_t link = asset->tables.links[asset->tables.places[group].first_link];
        entry.tail_errors[i] = link == NO_GROUP ? 0 : asset->tables.groups[link].error;
        entry.tail_clusters[i] = (int)pages[group].place;
    }
    group_bvh tree;
    arena_reset(&pool->memory);
    if (!group_bvh_build(asset, (uint32_t)entry.tail_count, &pool->memory, &tree)) return fail_memory(error);
    size_t node_bytes = sizeof(int32_t[NODE_WORDS]), material_bytes = sizeof(scree_material);
    TRY(append_to(pool, &pool->meshes, pool->mesh_count * sizeof entry, &entry, sizeof entry, error));
    TRY(append_to(pool, &pool->nodes, pool->node_count * node_bytes, tree.nodes, tree.node_count * node_bytes, error));
    TRY(append_to(pool, &pool->materials, pool->material_count * material_bytes, asset->tables.materials,
                  header->material_count * material_bytes, error));
    pool->mesh_count++;
    pool->node_count += tree.node_count;
    pool->material_count += header->material_count;
    pool->node_depth = MAX(pool->node_depth, tree.depth);
    return SCREE_OK;
}

static bool list_pages(page_pool *pool, const scree_asset *asset)
{
    uint32_t tail_count = count_tail(asset), count = asset->header.group_count;
    /* Vacant stretches and pages alternate at worst. */
    if (!list_reserve(pool->owner->context, &pool->pages, pool->pages.count + count) ||
        !list_reserve(pool->owner->context, &pool->vacant, pool->pages.count + count + 2))
        return false;
    for (uint32_t g = 0; g < count; g++) {
        /* An instance that finds the tail too coarse goes straight to the group below it. */
        bool pinned = g <= tail_count || !isfinite(asset->tables.groups[g].error);
        pool->pages.at[pool->pages.count++] = (pooled_page){asset, g, .pinned = pinned, .in_tail = g < tail_count};
    }
    return true;
}

/* Later pages go first, so that none outlasts those that replace it. */
static bool place_pinned(page_pool *pool, pooled_page *page)
{
    for (size_t victim = pool->pages.count; !(page->place = extents_take(&pool->vacant, page_room(page)));) {
        while (victim && (pool->pages.at[victim - 1].state != PAGE_PRESENT || pool->pages.at[victim - 1].pinned))
            victim--;
        if (victim == 0) return false;
        page_pool_evict(pool, (uint32_t)--victim);
    }
    page->state = PAGE_COMING;
    return true;
}

static scree_status add_listed(page_pool *pool, size_t first, scree_error *error)
{
    size_t count = pool->pages.count - first, pinned_count = 0;
    arena_reset(&pool->memory);
    uint32_t *pinned = arena_array(&pool->memory, uint32_t, count);
    if (!pinned) return fail_memory(error);
    for (size_t p = first; p < pool->pages.count; p++)
        if (pool->pages.at[p].pinned) pinned[pinned_count++] = (uint32_t)p;
    TRY(append_to(pool, &pool->places, first * WORD_BYTES, NULL, count * WORD_BYTES, error));
    TRY(append_to(pool, &pool->needs, first * WORD_BYTES, NULL, count * WORD_BYTES, error));
    TRY(make_room(pool, error));
    for (size_t i = 0; i < pinned_count; i++)
        if (!place_pinned(pool, &pool->pages.at[pinned[i]]))
            return fail(error, SCREE_ERROR_MEMORY, "the coarsest levels of the scene's assets do not fit in memory");
    TRY(page_pool_load(pool, pinned, pinned_count, error));
    for (; pool->mesh_pages < pool->pages.count;
         pool->mesh_pages += pool->pages.at[pool->mesh_pages].asset->header.group_count)
        TRY(add_mesh(pool, pool->mesh_pages, error));
    return SCREE_OK;
}

scree_status page_pool_add(page_pool *pool, const scree_asset *const *assets, size_t count, scree_error *error)
{
    page_pool_receive(pool, true, &(page_outlook){0});
    bool listed = true;
    for (size_t i = 0; i < count && listed; i++)
        listed = list_pages(pool, assets[i]);
    scree_status status = listed ? add_listed(pool, pool->mesh_pages, error) : fail_memory(error);
    /* The assets that were not added are tried again from the start by the next frame. */
    for (; pool->pages.count > pool->mesh_pages; pool->pages.count--) {
        uint8_t state = pool->pages.at[pool->pages.count - 1].state;
        if (state == PAGE_COMING || state == PAGE_PRESENT) page_pool_evict(pool, (uint32_t)pool->pages.count - 1);
    }
    return status;
}

void page_pool_bind(page_pool *pool, frame_args *frame)
{
    if (++pool->stamp == 1u << (31 - NEED_BITS)) {
        pool->stamp = 1;
        if (pool->pages.count) pool->owner->fill(pool->owner, &pool->needs, 0, pool->pages.count * WORD_BYTES, 0);
        for (size_t p = 0; p < pool->pages.count; p++)
            pool->pages.at[p].need = 0;
    }
    frame->stamp = (int)pool->stamp;
    frame->meshes.at = pool->meshes.address;
    frame->nodes = buffer_words(&pool->nodes);
    frame->materials = buffer_words(&pool->materials);
    frame->pool = buffer_words(&pool->words);
    frame->page_places = buffer_words(&pool->places);
    frame->page_needs = buffer_words(&pool->needs);
}

void page_pool_release(page_pool *pool)
{
    loader_release(&pool->loader);
    device_buffer *buffers[] = {&pool->meshes, &pool->nodes,  &pool->materials,
                                &pool->words,  &pool->places, &pool->needs};
    for (size_t i = 0; i < sizeof buffers / sizeof(device_buffer *); i++)
        pool->owner->destroy_buffer(pool->owner, buffers[i]);
    list_release(pool->owner->context, &pool->pages);
    list_release(pool->owner->context, &pool->vacant);
    arena_release(&pool->memory);
}
