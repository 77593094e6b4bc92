#include "format/asset.h"

#include "base/error.h"
#include "format/checksum.h"
#include "format/validate.h"

#include <inttypes.h>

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
    if (asset->pages.close) asset->pages.close(asset);
    input_close(&asset->file);
    memory_release(asset->context, asset->tables.groups);
    memory_release(asset->context, asset->tables.places);
    memory_release(asset->context, asset->name);
    memory_release(asset->context, asset);
}

static bool take_tables(scree_asset *asset)
{
    const file_header *header = &asset->header;
    file_tables *tables = &asset->tables;
    tables->groups = memory_take(asset->context, header_tables_bytes(header), 1);
    tables->places = memory_take(asset->context, header->group_count, sizeof *tables->places);
    if (!tables->groups || !tables->places) return false;
    tables->links = (uint32_t *)(tables->groups + header->group_count);
    tables->materials = (scree_material *)(tables->links + header->link_count);
    return true;
}

static uint64_t header_checksum(const file_header *header)
{
    return checksum(header, offsetof(file_header, header_checksum));
}

static scree_status read_bytes(const scree_asset *asset, uint64_t offset, void *into, size_t bytes, scree_error *error)
{
    if (!asset->reader.read) return input_read(&asset->file, offset, into, bytes, error);
    if (bytes == 0 || asset->reader.read(asset->reader.user, offset, into, bytes)) return SCREE_OK;
    return fail(error, SCREE_ERROR_IO, "%s: cannot read %zu bytes at byte %" PRIu64, asset->name, bytes, offset);
}

static scree_status read_stored(const scree_asset *asset, uint32_t group, void *into, scree_error *error)
{
    return read_bytes(asset, asset->tables.places[group].offset, into, group_bytes(&asset->tables.groups[group]),
                      error);
}

static bool has_magic(const file_header *header)
{
    return memcmp(header->magic, FILE_MAGIC, sizeof header->magic) == 0;
}

scree_status asset_recognize(const char *path, bool *recognized, scree_error *error)
{
    input_file file;
    file_header header = {0};
    TRY(input_open(&file, path, error));
    scree_status status = input_read(&file, 0, header.magic, MIN(file.size, sizeof header.magic), error);
    input_close(&file);
    *recognized = has_magic(&header);
    return status;
}

static scree_status read_header(scree_asset *asset, uint64_t size, scree_error *error)
{
    file_header *header = &asset->header;
    const char *name = asset->name;
    TRY(read_bytes(asset, 0, header, MIN(size, sizeof *header), error));
    if (!has_magic(header))
        return fail(error, SCREE_ERROR_FORMAT, "%s: byte 0: this is not the start of a .scree file", name);
    if (size < sizeof *header)
        return fail(error, SCREE_ERROR_FORMAT, "%s: ends at byte %" PRIu64 ", inside the header; is it cut short?",
                    name, size);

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

static scree_status read_tables(scree_asset *asset, uint64_t size, scree_error *error)
{
    asset->pages.read = read_stored;
    TRY(read_header(asset, size, error));
    if (!take_tables(asset)) return fail_memory(error);
    size_t bytes = header_tables_bytes(&asset->header);
    TRY(read_bytes(asset, sizeof asset->header, asset->tables.groups, bytes, error));
    if (checksum(asset->tables.groups, bytes) != asset->header.tables_checksum)
        return fail(error, SCREE_ERROR_FORMAT, "%s: tables at byte %zu: their checksum is wrong; the file is damaged",
                    asset->name, sizeof asset->header);
    return validate_tables(asset, error);
}

scree_status asset_hand_over(scree_asset *asset, scree_status status, scree_asset **out)
{
    if (status != SCREE_OK) scree_asset_destroy(asset);
    *out = status == SCREE_OK ? asset : NULL;
    return status;
}

scree_status scree_asset_open(scree_context *context, const char *path, scree_asset **out, scree_error *error)
{
    scree_asset *asset = create(context, path);
    scree_status status = asset ? input_open(&asset->file, asset->name, error) : fail_memory(error);
    return asset_hand_over(asset, status == SCREE_OK ? read_tables(asset, asset->file.size, error) : status, out);
}

scree_status scree_asset_open_reader(scree_context *context, const scree_reader *reader, scree_asset **out,
                                     scree_error *error)
{
    *out = NULL;
    if (!reader->read) return fail(error, SCREE_ERROR_ARGUMENT, "the reader has no read function");
    scree_asset *asset = create(context, reader->name ? reader->name : "asset");
    if (!asset) return fail_memory(error);
    asset->reader = *reader;
    return asset_hand_over(asset, read_tables(asset, reader->size, error), out);
}

scree_asset *asset_create(scree_context *context, const char *name, const file_header *header)
{
    scree_asset *asset = create(context, name);
    if (!asset) return NULL;
    asset->header = *header;
    if (take_tables(asset)) return asset;
    scree_asset_destroy(asset);
    return NULL;
}

scree_status asset_seal(scree_asset *asset, scree_error *error)
{
    file_header *header = &asset->header;
    memcpy(header->magic, FILE_MAGIC, sizeof header->magic);
    header->version = FILE_VERSION;
    header->file_bytes = sizeof *header + header_tables_bytes(header);
    for (uint32_t g = 0; g < header->group_count; g++)
        header->file_bytes += group_bytes(&asset->tables.groups[g]);
    header->tables_checksum = checksum(asset->tables.groups, header_tables_bytes(header));
    header->header_checksum = header_checksum(header);
    return validate_tables(asset, error);
}
