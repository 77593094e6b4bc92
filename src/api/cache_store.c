#include "api/cache_store.h"

#include "base/context.h"
#include "base/error.h"
#include "base/file.h"
#include "base/folder.h"
#include "base/journal.h"

#include <inttypes.h>
#include <stdlib.h>

#define SUBFOLDER "built-meshes"
#define TEMPORARY_PREFIX ".scree-"

enum { KEY_DIGITS = 32, NAME_BYTES = 64, MOST_NOTE_BYTES = 16 << 20, ABANDONED_SECONDS = 24 * 60 * 60 };

static const char *const extensions[CACHE_KINDS] = {".references", ".messages", ".scree"};

typedef struct note_header {
    digest checksum, subject;
} note_header;

typedef struct note {
    note_header header;
    const text_list *texts;
} note;

typedef struct stored_file {
    char name[NAME_BYTES];
    uint64_t bytes;
    double age_seconds;
} stored_file;

typedef struct inventory {
    const scree_context *context;
    LIST(stored_file) files;
    uint64_t bytes;
} inventory;

/* The context leaves room after its folder's name. */
static cache_path path_of_name(const scree_context *context, const char *name)
{
    cache_path path;
    snprintf(path.text, sizeof path.text, "%.*s/" SUBFOLDER "%s%.*s", PATH_MAX - NAME_MAX, context->cache_folder,
             name[0] ? "/" : "", NAME_BYTES, name);
    return path;
}

cache_path cache_folder_of(const scree_context *context) { return path_of_name(context, ""); }

cache_path cache_path_of(const scree_context *context, digest key, cache_kind kind)
{
    char name[NAME_BYTES];
    snprintf(name, sizeof name, "%016" PRIx64 "%016" PRIx64 "%s", key.high, key.low, extensions[kind]);
    return path_of_name(context, name);
}

static digest note_checksum(digest subject, const text_list *texts)
{
    digest_add(&subject, texts->at, texts->count);
    return subject;
}

uint64_t cache_note_bytes(const text_list *texts) { return sizeof(note_header) + texts->count; }

static scree_status write_note(FILE *stream, const void *argument, scree_error *error)
{
    (void)error;
    const note *written = argument;
    fwrite(&written->header, sizeof written->header, 1, stream);
    if (written->texts->count) fwrite(written->texts->at, 1, written->texts->count, stream);
    return SCREE_OK;
}

scree_status cache_write_note(const char *path, digest subject, const text_list *texts, scree_error *error)
{
    return file_write_whole(path, write_note, &(note){{note_checksum(subject, texts), subject}, texts}, error);
}

static scree_status read_note(const scree_context *context, const input_file *file, digest *subject, text_list *texts,
                              scree_error *error)
{
    note_header header;
    TRY(input_read(file, 0, &header, sizeof header, error));
    uint64_t bytes = file->size - sizeof header;
    if (bytes > MOST_NOTE_BYTES) return fail(error, SCREE_ERROR_FORMAT, "%s: is too long", file->path);
    if (!list_reserve(context, texts, bytes)) return fail_memory(error);
    TRY(input_read(file, sizeof header, texts->at, bytes, error));
    texts->count = bytes;
    *subject = header.subject;
    if (digest_equal(header.checksum, note_checksum(header.subject, texts)) && (!bytes || !texts->at[bytes - 1]))
        return SCREE_OK;
    return fail(error, SCREE_ERROR_FORMAT, "%s: is damaged", file->path);
}

scree_status cache_read_note(const scree_context *context, const char *path, digest *subject, text_list *texts,
                             scree_error *error)
{
    input_file file;
    TRY(input_open(&file, path, error));
    scree_status status = read_note(context, &file, subject, texts, error);
    input_close(&file);
    return status;
}

static bool is_ours(const char *name)
{
    if (strspn(name, "0123456789abcdef") != KEY_DIGITS) return false;
    for (int kind = 0; kind < CACHE_KINDS; kind++)
        if (strcmp(name + KEY_DIGITS, extensions[kind]) == 0) return true;
    return false;
}

static bool take_stock(void *argument, folder_item item)
{
    inventory *stock = argument;
    /* A writer that is killed leaves one of these, where the file system has no nameless files. */
    if (strncmp(item.name, TEMPORARY_PREFIX, strlen(TEMPORARY_PREFIX)) == 0 && path_has_extension(item.name, ".tmp") &&
        item.age_seconds > ABANDONED_SECONDS)
        file_remove(path_of_name(stock->context, item.name).text);
    if (!is_ours(item.name)) return true;
    stored_file file = {.bytes = item.bytes, .age_seconds = item.age_seconds};
    memcpy(file.name, item.name, strlen(item.name) + 1);
    stock->bytes += item.bytes;
    return list_push(stock->context, &stock->files, file);
}

static int oldest_first(const void *a, const void *b)
{
    double left = ((const stored_file *)a)->age_seconds, right = ((const stored_file *)b)->age_seconds;
    return (left < right) - (left > right);
}

scree_status cache_evict(const scree_context *context, uint64_t room_bytes, scree_error *error)
{
    inventory stock = {.context = context, .bytes = room_bytes};
    bool listed = folder_list(cache_folder_of(context).text, take_stock, &stock);
    if (stock.files.count) qsort(stock.files.at, stock.files.count, sizeof *stock.files.at, oldest_first);
    for (size_t i = 0; listed && i < stock.files.count && stock.bytes > context->cache_bytes; i++) {
        file_remove(path_of_name(context, stock.files.at[i].name).text);
        stock.bytes -= stock.files.at[i].bytes;
    }
    list_release(context, &stock.files);
    return listed ? SCREE_OK : fail_memory(error);
}
