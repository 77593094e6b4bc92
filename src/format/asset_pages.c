/* Reads an asset's pages, and writes it out. */
#include "base/context.h"
#include "base/error.h"
#include "base/jobs.h"
#include "format/asset.h"
#include "format/checksum.h"

#include <inttypes.h>

typedef struct page_tour {
    const scree_asset *asset;
    const bool *wanted;
    page_visitor *visit;
    void *argument;
    page_codec *codecs;
    arena *rooms;
} page_tour;

static scree_status page_damaged(const scree_asset *asset, uint32_t group, const char *fault, scree_error *error)
{
    return fail(error, SCREE_ERROR_FORMAT, "%s: page %u at byte %" PRIu64 ": %s", asset->name, group,
                asset->tables.places[group].offset, fault);
}

/* Resets `memory`, and leaves the page there. */
static scree_status fetch_page(const scree_asset *asset, uint32_t group, arena *memory, uint8_t **stored,
                               scree_error *error)
{
    const group_record *record = &asset->tables.groups[group];
    arena_reset(memory);
    if (!(*stored = arena_take(memory, group_bytes(record), 1))) return fail_memory(error);
    TRY(asset_read_stored(asset, group, *stored, error));
    if (checksum(*stored, group_bytes(record)) == record->checksum) return SCREE_OK;
    return page_damaged(asset, group, "its checksum is wrong; the file is damaged", error);
}

scree_status asset_read_page(const scree_asset *asset, uint32_t group, page_codec *codec, int32_t *page_words,
                             scree_error *error)
{
    uint8_t *stored;
    TRY(fetch_page(asset, group, &codec->memory, &stored, error));
    scree_status status = page_decode(codec, &asset->header, &asset->tables, group, stored, page_words);
    if (status == SCREE_ERROR_MEMORY) return fail_memory(error);
    return status == SCREE_OK ? SCREE_OK
                              : page_damaged(asset, group, "it does not decode to what the tables describe", error);
}

static scree_status visit_page(void *argument, size_t group, uint32_t worker, scree_error *error)
{
    const page_tour *tour = argument;
    if (tour->wanted && !tour->wanted[group]) return SCREE_OK;
    arena_reset(&tour->rooms[worker]);
    int32_t *page_words =
        arena_array(&tour->rooms[worker], int32_t, tour->asset->tables.groups[group].word_count + READ_AHEAD_WORDS);
    if (!page_words) return fail_memory(error);
    TRY(asset_read_page(tour->asset, (uint32_t)group, &tour->codecs[worker], page_words, error));
    return tour->visit(tour->argument, (uint32_t)group, page_words, error);
}

scree_status asset_visit_pages(const scree_asset *asset, const bool *wanted, const char *stage, page_visitor *visit,
                               void *argument, scree_error *error)
{
    scree_context workers = context_within(asset->context, PAGE_CODEC_BYTES);
    page_tour tour = {asset,
                      wanted,
                      visit,
                      argument,
                      page_codecs_create(asset->context, workers.threads),
                      arenas_create(asset->context, workers.threads)};
    scree_status status = tour.codecs && tour.rooms ? jobs_try(&workers, asset->header.group_count, visit_page, &tour,
                                                               &(progress_span){stage, 0, 1}, error)
                                                    : fail_memory(error);
    page_codecs_destroy(tour.codecs, workers.threads);
    arenas_destroy(tour.rooms, workers.threads);
    return status;
}

static scree_status write_asset(FILE *stream, const void *argument, scree_error *error)
{
    const scree_asset *asset = argument;
    fwrite(&asset->header, sizeof asset->header, 1, stream);
    fwrite(asset->tables.groups, 1, header_tables_bytes(&asset->header), stream);
    arena memory = arena_make(asset->context);
    scree_status status = SCREE_OK;
    for (uint32_t group = 0; group < asset->header.group_count && status == SCREE_OK && !ferror(stream); group++) {
        uint8_t *stored;
        status = context_progress(asset->context, "Writing", (group + 1.0) / asset->header.group_count, error);
        if (status == SCREE_OK) status = fetch_page(asset, group, &memory, &stored, error);
        if (status == SCREE_OK) fwrite(stored, 1, group_bytes(&asset->tables.groups[group]), stream);
    }
    arena_release(&memory);
    return status;
}

scree_status scree_asset_save(const scree_asset *asset, const char *path, scree_error *error)
{
    return file_write_whole(path, write_asset, asset, error);
}
