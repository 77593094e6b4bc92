#include "support/memory_file.h"

#include "format/checksum.h"
#include "format/records.h"

#include <unistd.h>

static bool read_memory(void *user, uint64_t offset, void *into, size_t bytes)
{
    memory_file *file = user;
    CHECK(offset <= file->content.size && bytes <= file->content.size - offset, "a read passes the end of the file");
    file->bytes_read += bytes;
    for (size_t number = ++file->reads; number == file->stalled_read;)
        usleep(50);
    memcpy(into, file->content.bytes + offset, bytes);
    uint64_t place = file->faulty_byte - offset;
    read_fault fault = place < bytes ? file->fault : READ_SOUND;
    if (fault == READ_DAMAGES) ((char *)into)[place] ^= 1;
    return fault != READ_FAILS;
}

scree_status memory_file_open(scree_context *context, memory_file *file, scree_asset **out, scree_error *error)
{
    scree_reader reader = {MEMORY_FILE_NAME, file->content.size, read_memory, file};
    return scree_asset_open_reader(context, &reader, out, error);
}

file_content shape_file(scree_context *context, scree_mesh shape)
{
    scree_asset *asset;
    CHECK_OK(scree_asset_build(context, &shape, NULL, &asset, &error));
    file_content file = asset_bytes(asset);
    scree_asset_destroy(asset);
    shape_release(&shape);
    return file;
}

static void reseal_pages(file_content file, const file_header *header)
{
    uint64_t offset = sizeof *header + header_tables_bytes(header);
    for (uint32_t g = 0; g < header->group_count; g++) {
        group_record group;
        char *at = file.bytes + sizeof *header + g * sizeof group;
        memcpy(&group, at, sizeof group);
        if (group_bytes(&group) > file.size - offset) return;
        group.checksum = checksum(file.bytes + offset, group_bytes(&group));
        memcpy(at, &group, sizeof group);
        offset += group_bytes(&group);
    }
}

void reseal(file_content file)
{
    file_header header;
    if (file.size < sizeof header) return;
    memcpy(&header, file.bytes, sizeof header);
    if (header_tables_bytes(&header) <= file.size - sizeof header) {
        reseal_pages(file, &header);
        header.tables_checksum = checksum(file.bytes + sizeof header, header_tables_bytes(&header));
    }
    header.header_checksum = checksum(&header, offsetof(file_header, header_checksum));
    memcpy(file.bytes, &header, sizeof header);
}
