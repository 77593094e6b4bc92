#include "stream/page_pool.h"

#include "base/error.h"
#include "base/jobs.h"

/* Kernels index buffers by signed 32-bit words. */
#define MAX_WORDS ((size_t)INT32_MAX - MAX_PAGE_WORDS)
#define WORD_BYTES sizeof(int32_t)

_Static_assert(sizeof(scree_material) == MATERIAL_WORDS * WORD_BYTES, "kernels read materials as they are stored");

typedef struct page_load {
    uint32_t number; /* In the pool. */
    size_t offset;   /* Words from the first page of this load. */
} page_load;

typedef struct load_job {
    page_pool *pool;
    const page_load *loads;
    int32_t *staged;
} load_job;

/* Packets stay aligned to cache lines. */
static size_t room_for(const pooled_page *page)
{
    return ROUND_UP(page->asset->tables.pages[page->page].word_count, PACKET);
}

static scree_status decode_page(void *argument, size_t index, uint32_t worker, scree_error *error)
{
    const load_job *job = argument;
    const pooled_page *page = &job->pool->pages.at[job->loads[index].number];
    return asset_read_page(page->asset, page->page, &job->pool->codecs[worker], job->staged + job->loads[index].offset,
                           error);
}

/* Makes room for `word_count` more words, and gives the memory to put them in. */
static scree_status stage_words(page_pool *pool, size_t word_count, int32_t **staged, scree_error *error)
{
    device *owner = pool->owner;
    /* Place 0 means absent, and kernels read a little before and after a cluster. */
    size_t kept = pool->word_count;
    pool->word_count = MAX(pool->word_count, CLUSTERS_WORDS);
    if (pool->word_count + word_count > MAX_WORDS)
        return fail(error, SCREE_ERROR_LIMIT,
                    "the views need more than 8 GiB of geometry at once; allow a larger error");
    TRY(device_reserve(owner, &pool->words, (pool->word_count + word_count + READ_AHEAD_WORDS) * WORD_BYTES,
                       MIN(kept * WORD_BYTES, pool->words.bytes), error));
    *staged = owner->stage(owner, &pool->words, pool->word_count * WORD_BYTES, word_count * WORD_BYTES);
    return *staged ? SCREE_OK : owner->finish(owner, NULL, error);
}

static void place_page(page_pool *pool, size_t number)
{
    pool->owner->fill(pool->owner, &pool->places, number * WORD_BYTES, WORD_BYTES, (int32_t)pool->word_count);
    pool->word_count += room_for(&pool->pages.at[number]);
}

static scree_status append_to(page_pool *pool, device_buffer *buffer, size_t used, const void *data, size_t bytes,
                              scree_error *error)
{
    TRY(device_reserve(pool->owner, buffer, used + bytes, used, error));
    if (data)
        device_write(pool->owner, buffer, used, data, bytes);
    else
        pool->owner->fill(pool->owner, buffer, used, bytes, 0);
    return SCREE_OK;
}

static mesh_entry describe_mesh(const page_pool *pool, const scree_asset *asset, const int32_t *root_page)
{
    const file_header *header = &asset->header;
    mesh_entry entry = {
        .first_node = (int)pool->node_count,
        .first_page = (int)pool->pages.count,
        .first_material = (int)pool->material_count,
        .tail_count = (int)header->tail_count,
    };
    memcpy(entry.low, header->low, sizeof entry.low);
    memcpy(entry.high, header->high, sizeof entry.high);
    for (uint32_t i = 0; i < header->tail_count; i++) {
        const int32_t *lane = root_page + asset->tables.groups[header->tail_count - 1 - i].first_word;
        entry.tail_errors[i] = float_of_bits(lane[CLUSTERS_ERROR]);
        entry.tail_clusters[i] = (int)pool->word_count + lane[CLUSTERS_GEOMETRY];
    }
    return entry;
}

scree_status page_pool_add(page_pool *pool, const scree_asset *asset, scree_error *error)
{
    const scree_context *context = pool->owner->context;
    const file_header *header = &asset->header;
    size_t node_bytes = sizeof(int32_t[NODE_WORDS]), first_page = pool->pages.count;
    if ((pool->node_count + header->node_count) * (size_t)NODE_WORDS > MAX_WORDS ||
        (pool->material_count + header->material_count) * MATERIAL_WORDS > MAX_WORDS)
        return fail(error, SCREE_ERROR_LIMIT, "%s: with it the scene's hierarchies would pass 8 GiB", asset->name);
    if (!pool->codecs) pool->codecs = page_codecs_create(context);
    if (!pool->codecs || !list_reserve(context, &pool->pages, first_page + header->page_count))
        return fail_memory(error);

    int32_t *root_page;
    TRY(stage_words(pool, room_for(&(pooled_page){asset, 0}), &root_page, error));
    TRY(asset_read_page(asset, 0, pool->codecs, root_page, error));
    mesh_entry entry = describe_mesh(pool, asset, root_page);
    TRY(append_to(pool, &pool->meshes, pool->mesh_count * sizeof entry, &entry, sizeof entry, error));
    TRY(append_to(pool, &pool->nodes, pool->node_count * node_bytes, asset->tables.nodes,
                  header->node_count * node_bytes, error));
    TRY(append_to(pool, &pool->materials, pool->material_count * sizeof(scree_material), asset->tables.materials,
                  header->material_count * sizeof(scree_material), error));
    TRY(append_to(pool, &pool->places, first_page * WORD_BYTES, NULL, header->page_count * WORD_BYTES, error));
    TRY(append_to(pool, &pool->wanted, first_page * WORD_BYTES, NULL, header->page_count * WORD_BYTES, error));

    for (uint32_t page = 0; page < header->page_count; page++)
        pool->pages.at[pool->pages.count++] = (pooled_page){asset, page};
    place_page(pool, first_page);
    pool->mesh_count++;
    pool->node_count += header->node_count;
    pool->material_count += header->material_count;
    pool->node_depth = MAX(pool->node_depth, asset->node_depth);
    return SCREE_OK;
}

static scree_status load_marked(page_pool *pool, int32_t *marks, page_load *loads, uint64_t *loaded, scree_error *error)
{
    device *owner = pool->owner;
    owner->fetch(owner, &pool->wanted, 0, pool->pages.count * WORD_BYTES, marks);
    owner->fill(owner, &pool->wanted, 0, pool->pages.count * WORD_BYTES, 0);
    size_t count = 0, word_count = 0;
    for (uint32_t number = 0; number < pool->pages.count; number++) {
        if (!marks[number]) continue;
        loads[count++] = (page_load){number, word_count};
        word_count += room_for(&pool->pages.at[number]);
    }
    load_job job = {pool, loads, NULL};
    TRY(stage_words(pool, word_count, &job.staged, error));
    TRY(jobs_try(owner->context, count, decode_page, &job, NULL, error));
    for (size_t i = 0; i < count; i++)
        place_page(pool, loads[i].number);
    *loaded += count;
    return SCREE_OK;
}

scree_status page_pool_load_wanted(page_pool *pool, uint64_t *loaded, scree_error *error)
{
    arena memory = arena_make(pool->owner->context);
    int32_t *marks = arena_zeroed(&memory, int32_t, pool->pages.count);
    page_load *loads = arena_array(&memory, page_load, pool->pages.count);
    scree_status status = memory.failed ? fail_memory(error) : load_marked(pool, marks, loads, loaded, error);
    arena_release(&memory);
    return status;
}

void page_pool_bind(const page_pool *pool, frame_args *frame)
{
    frame->meshes.at = pool->meshes.address;
    frame->nodes = buffer_words(&pool->nodes);
    frame->materials = buffer_words(&pool->materials);
    frame->pool = buffer_words(&pool->words);
    frame->page_places = buffer_words(&pool->places);
    frame->page_wanted = buffer_words(&pool->wanted);
}

void page_pool_release(page_pool *pool)
{
    device_buffer *buffers[] = {&pool->meshes, &pool->nodes,  &pool->materials,
                                &pool->words,  &pool->places, &pool->wanted};
    for (size_t i = 0; i < sizeof buffers / sizeof(device_buffer *); i++)
        pool->owner->destroy_buffer(pool->owner, buffers[i]);
    list_release(pool->owner->context, &pool->pages);
    page_codecs_destroy(pool->owner->context, pool->codecs);
}
