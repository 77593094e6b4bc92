#include "format/asset.h"

#include "base/error.h"
#include "base/jobs.h"
#include "format/validate.h"

#include <inttypes.h>

typedef struct page_tour {
    const scree_asset *asset;
    const bool *wanted;
    page_visitor *visit;
    void *argument;
    page_codec *codecs;
} page_tour;

static scree_asset *create(scree_context *context, const char *name)
{
    scree_asset *asset = memory_take_zeroed(context, 1, sizeof *asset);
    if (!asset) return NULL;
    asset->context = context;
    asset->file.descriptor = -1;
    asset->name = memory_copy_text(context, name);
    if (asset->name) return asset;
    scree_asset_destroy(asset);
    return NULL;
}

void scree_asset_destroy(scree_asset *asset)
{
    if (!asset) return;
    for (uint32_t page = 0; asset->stored_pages && page < asset->header.page_count; page++)
        memory_release(asset->context, asset->stored_pages[page]);
    if (asset->file.descriptor >= 0) input_close(&asset->file);
    memory_release(asset->context, asset->stored_pages);
    memory_release(asset->context, asset->table_bytes);
    memory_release(asset->context, asset->name);
    memory_release(asset->context, asset);
}

static scree_status take_tables(scree_asset *asset, scree_error *error)
{
    const file_header *header = &asset->header;
    file_tables *tables = &asset->tables;
    tables->pages = asset->table_bytes = memory_take(asset->context, header_tables_bytes(header), 1);
    if (!tables->pages) return fail_memory(error);
    tables->groups = (const group_record *)(tables->pages + header->page_count);
    tables->materials = (const scree_material *)(tables->groups + header->group_count);
    tables->nodes = (const int32_t *)(tables->materials + header->material_count);
    return SCREE_OK;
}

static uint64_t header_checksum(const file_header *header)
{
    return checksum(header, offsetof(file_header, header_checksum));
}

static scree_status read_magic(const input_file *file, bool *recognized, scree_error *error)
{
    char magic[sizeof FILE_MAGIC - 1] = {0};
    TRY(input_read(file, 0, magic, MIN(file->size, sizeof magic), error));
    *recognized = memcmp(magic, FILE_MAGIC, sizeof magic) == 0;
    return SCREE_OK;
}

scree_status asset_recognize(const char *path, bool *recognized, scree_error *error)
{
    input_file file;
    TRY(input_open(&file, path, error));
    scree_status status = read_magic(&file, recognized, error);
    input_close(&file);
    return status;
}

static scree_status read_header(scree_asset *asset, scree_error *error)
{
    file_header *header = &asset->header;
    const char *name = asset->name;
    uint64_t size = asset->file.size;
    bool recognized;
    TRY(read_magic(&asset->file, &recognized, error));
    if (!recognized) return fail(error, SCREE_ERROR_FORMAT, "%s: byte 0: this is not the start of a .scree file", name);
    if (size < sizeof *header)
        return fail(error, SCREE_ERROR_FORMAT, "%s: ends at byte %" PRIu64 ", inside the header; is it cut short?",
                    name, size);
    TRY(input_read(&asset->file, 0, header, sizeof *header, error));
    if (header->version != FILE_VERSION)
        return fail(error, SCREE_ERROR_UNSUPPORTED,
                    "%s: byte 8: format version %u, but this release reads version %d; it is newer or damaged", name,
                    header->version, FILE_VERSION);
    const char *fault = header->header_checksum != header_checksum(header)
                            ? "its checksum is wrong; the file is damaged"
                            : header_fault(header);
    if (fault) return fail(error, SCREE_ERROR_FORMAT, "%s: header: %s", name, fault);
    if (header->file_bytes != size)
        return fail(error, SCREE_ERROR_FORMAT, "%s: ends at byte %" PRIu64 " but its header says %" PRIu64 "%s", name,
                    size, header->file_bytes, size < header->file_bytes ? "; is it cut short?" : "");
    return SCREE_OK;
}

static scree_status read_file(scree_asset *asset, scree_error *error)
{
    input_file file;
    TRY(input_open(&file, asset->name, error));
    asset->file = file;
    TRY(read_header(asset, error));
    TRY(take_tables(asset, error));
    size_t bytes = header_tables_bytes(&asset->header);
    TRY(input_read(&asset->file, sizeof asset->header, asset->table_bytes, bytes, error));
    if (checksum(asset->table_bytes, bytes) != asset->header.tables_checksum)
        return fail(error, SCREE_ERROR_FORMAT, "%s: tables at byte %zu: their checksum is wrong; the file is damaged",
                    asset->name, sizeof asset->header);
    return validate_tables(asset, error);
}

static scree_status hand_over(scree_asset *asset, scree_status status, scree_asset **out)
{
    if (status != SCREE_OK) scree_asset_destroy(asset);
    *out = status == SCREE_OK ? asset : NULL;
    return status;
}

scree_status scree_asset_open(scree_context *context, const char *path, scree_asset **out, scree_error *error)
{
    scree_asset *asset = create(context, path);
    return hand_over(asset, asset ? read_file(asset, error) : fail_memory(error), out);
}

static scree_status assemble(scree_asset *asset, const file_header *given, const file_tables *tables,
                             uint8_t **stored_pages, scree_error *error)
{
    file_header *header = &asset->header;
    *header = *given;
    TRY(take_tables(asset, error));
    memcpy((void *)asset->tables.groups, tables->groups, header->group_count * sizeof *tables->groups);
    memcpy((void *)asset->tables.materials, tables->materials, header->material_count * sizeof *tables->materials);
    memcpy((void *)asset->tables.nodes, tables->nodes, header->node_count * sizeof(int32_t[NODE_WORDS]));
    header->file_bytes = sizeof *header + header_tables_bytes(header);
    page_record *pages = asset->table_bytes;
    for (uint32_t page = 0; page < header->page_count; page++) {
        pages[page] = tables->pages[page];
        pages[page].offset = header->file_bytes;
        header->file_bytes += pages[page].stored_bytes;
    }
    memcpy(header->magic, FILE_MAGIC, sizeof header->magic);
    header->version = FILE_VERSION;
    header->tables_checksum = checksum(asset->table_bytes, header_tables_bytes(header));
    header->header_checksum = header_checksum(header);
    TRY(validate_tables(asset, error));
    asset->stored_pages = stored_pages;
    return SCREE_OK;
}

scree_status asset_assemble(scree_context *context, const char *name, const file_header *header,
                            const file_tables *tables, uint8_t **stored_pages, scree_asset **out, scree_error *error)
{
    scree_asset *asset = create(context, name);
    return hand_over(asset, asset ? assemble(asset, header, tables, stored_pages, error) : fail_memory(error), out);
}

static scree_status page_damaged(const scree_asset *asset, uint32_t page, const char *fault, scree_error *error)
{
    return fail(error, SCREE_ERROR_FORMAT, "%s: page %u at byte %" PRIu64 ": %s", asset->name, page,
                asset->tables.pages[page].offset, fault);
}

static scree_status fetch_page(const scree_asset *asset, uint32_t page, page_codec *codec, const uint8_t **stored,
                               scree_error *error)
{
    const page_record *record = &asset->tables.pages[page];
    if (asset->stored_pages) {
        *stored = asset->stored_pages[page];
        return SCREE_OK;
    }
    if (!list_reserve(asset->context, &codec->stored, record->stored_bytes)) return fail_memory(error);
    *stored = codec->stored.at;
    TRY(input_read(&asset->file, record->offset, codec->stored.at, record->stored_bytes, error));
    if (checksum(*stored, record->stored_bytes) == record->checksum) return SCREE_OK;
    return page_damaged(asset, page, "its checksum is wrong; the file is damaged", error);
}

scree_status asset_read_page(const scree_asset *asset, uint32_t page, page_codec *codec, int32_t *page_words,
                             scree_error *error)
{
    const page_record *record = &asset->tables.pages[page];
    const uint8_t *stored;
    TRY(fetch_page(asset, page, codec, &stored, error));
    scree_status status = page_decode(codec, stored, record->stored_bytes, page_words, record->word_count);
    if (status == SCREE_ERROR_MEMORY) return fail_memory(error);
    const char *fault = status == SCREE_OK ? page_fault(asset, page, page_words) : "it does not decompress";
    return fault ? page_damaged(asset, page, fault, error) : SCREE_OK;
}

static scree_status visit_page(void *argument, size_t page, uint32_t worker, scree_error *error)
{
    const page_tour *tour = argument;
    page_codec *codec = &tour->codecs[worker];
    if (tour->wanted && !tour->wanted[page]) return SCREE_OK;
    if (!list_reserve(codec->context, &codec->page, tour->asset->tables.pages[page].word_count + READ_AHEAD_WORDS))
        return fail_memory(error);
    TRY(asset_read_page(tour->asset, (uint32_t)page, codec, codec->page.at, error));
    return tour->visit(tour->argument, (uint32_t)page, codec->page.at, error);
}

scree_status asset_visit_pages(const scree_asset *asset, const bool *wanted, const char *stage, page_visitor *visit,
                               void *argument, scree_error *error)
{
    page_tour tour = {asset, wanted, visit, argument, page_codecs_create(asset->context)};
    if (!tour.codecs) return fail_memory(error);
    scree_status status =
        jobs_try(asset->context, asset->header.page_count, visit_page, &tour, &(progress_span){stage, 0, 1}, error);
    page_codecs_destroy(asset->context, tour.codecs);
    return status;
}

static scree_status write_asset(FILE *stream, const void *argument, scree_error *error)
{
    const scree_asset *asset = argument;
    page_codec *codecs = page_codecs_create(asset->context);
    if (!codecs) return fail_memory(error);
    fwrite(&asset->header, sizeof asset->header, 1, stream);
    fwrite(asset->table_bytes, 1, header_tables_bytes(&asset->header), stream);
    scree_status status = SCREE_OK;
    for (uint32_t page = 0; page < asset->header.page_count && status == SCREE_OK; page++) {
        const uint8_t *stored;
        status = fetch_page(asset, page, codecs, &stored, error);
        if (status == SCREE_OK) fwrite(stored, 1, asset->tables.pages[page].stored_bytes, stream);
    }
    page_codecs_destroy(asset->context, codecs);
    return status;
}

scree_status scree_asset_save(const scree_asset *asset, const char *path, scree_error *error)
{
    return file_write_whole(path, write_asset, asset, error);
}
