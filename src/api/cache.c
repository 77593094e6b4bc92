/* Which files a mesh refers to is known only from parsing it, so a lookup has two steps. The mesh's own key leads to
 * their names, and that key with their content leads to the asset and its messages. */
#include "api/cache.h"

#include "api/cache_store.h"
#include "base/context.h"
#include "base/error.h"
#include "base/folder.h"
#include "base/journal.h"
#include "base/log.h"
#include "format/asset.h"
#include "import/reference.h"

#define STAGE "Checking the cache"
/* Stands for the mesh's path at the start of a stored message, because a copy of the file shares the entry. */
#define PATH_MARK '\1'

typedef struct request {
    scree_context *context;
    const char *path;
    scree_build_options options;
    fingerprint mesh; /* Its content is the mesh's own key. */
} request;

typedef struct entry {
    cache_path files[CACHE_KINDS];
} entry;

/* Failures that are not the cache's own, and that the caller must hear of. */
static bool is_fatal(scree_status status) { return status == SCREE_ERROR_MEMORY || status == SCREE_ERROR_CANCELLED; }

static scree_status pass_on(scree_status status, const scree_error *cause, scree_error *error)
{
    return fail(error, status, "%s", cause->message);
}

static void log_unusable(const request *asked, const char *cause)
{
    if (!atomic_exchange(&asked->context->own.told_of_cache, true))
        context_log(asked->context, "%s; built meshes are not being cached", cause);
}

static scree_status fingerprint_mesh(const request *asked, fingerprint *out, scree_error *error)
{
    _Static_assert(sizeof asked->options == sizeof asked->options.precision, "every option belongs in the key");
    uint32_t format = FILE_VERSION;
    *out = (fingerprint){0};
    digest_add(&out->content, SCREE_VERSION, strlen(SCREE_VERSION));
    digest_add(&out->content, &format, sizeof format);
    digest_add(&out->content, &asked->options.precision, sizeof asked->options.precision);
    return fingerprint_add_file(asked->context, out, asked->path, STAGE, error);
}

static scree_status fingerprint_references(const request *asked, const text_list *names, fingerprint *out,
                                           scree_error *error)
{
    *out = (fingerprint){0};
    FOR_EACH_TEXT (name, names)
        TRY(reference_fingerprint(asked->context, asked->path, name, out, error));
    return SCREE_OK;
}

static entry entry_of(const request *asked, fingerprint referenced)
{
    digest key = asked->mesh.content;
    digest_add(&key, &referenced.content, sizeof referenced.content);
    entry found;
    for (int kind = 0; kind < CACHE_KINDS; kind++)
        found.files[kind] = cache_path_of(asked->context, kind == CACHE_REFERENCES ? asked->mesh.content : key, kind);
    return found;
}

/* The asset goes first, so that eviction never takes the notes and leaves it. */
static void mark_used(const entry *used)
{
    for (int kind = CACHE_KINDS - 1; kind >= 0; kind--)
        file_touch(used->files[kind].text);
}

static scree_status name_after_mesh(const request *asked, scree_asset *asset, scree_error *error)
{
    char *name = memory_copy_text(asked->context, asked->path);
    if (!name) return fail_memory(error);
    memory_release(asked->context, asset->name);
    asset->file.path = asset->name = name;
    return SCREE_OK;
}

/* An asset checks its pages only when it needs them, too late to build again. So all of it is checked here, which
 * costs less than the mesh's key did. */
static scree_status open_whole(const request *asked, const char *path, digest expected, scree_asset **out,
                               scree_error *error)
{
    TRY(scree_asset_open(asked->context, path, out, error));
    fingerprint found = {0};
    TRY(fingerprint_add_file(asked->context, &found, path, NULL, error));
    if (!digest_equal(found.content, expected)) return fail(error, SCREE_ERROR_FORMAT, "%s: is damaged", path);
    return name_after_mesh(asked, *out, error);
}

/* Fills `notes`, and perhaps *out, whether or not it fails. */
static scree_status fetch(const request *asked, journal *notes, scree_asset **out, scree_error *error)
{
    const scree_context *context = asked->context;
    digest subject;
    cache_path names = cache_path_of(context, asked->mesh.content, CACHE_REFERENCES);
    TRY(cache_read_note(context, names.text, &subject, &notes->references, error));
    TRY(fingerprint_references(asked, &notes->references, &notes->referenced, error));
    entry found = entry_of(asked, notes->referenced);
    TRY(cache_read_note(context, found.files[CACHE_MESSAGES].text, &subject, &notes->messages, error));
    TRY(open_whole(asked, found.files[CACHE_ASSET].text, subject, out, error));
    mark_used(&found);
    FOR_EACH_TEXT (message, &notes->messages) {
        bool marked = message[0] == PATH_MARK;
        context_log(context, "%s%s", marked ? asked->path : "", message + marked);
    }
    return SCREE_OK;
}

static void mark_paths(text_list *messages, const char *path)
{
    size_t path_length = strlen(path), kept = 0;
    for (size_t at = 0, bytes; at < messages->count; at += bytes) {
        char *message = messages->at + at;
        bytes = strlen(message) + 1;
        bool named = strncmp(message, path, path_length) == 0 && message[path_length] == ':';
        size_t dropped = named ? path_length - 1 : 0;
        if (named) message[dropped] = PATH_MARK;
        memmove(messages->at + kept, message + dropped, bytes - dropped);
        kept += bytes - dropped;
    }
    messages->count = kept;
}

static scree_status check_unchanged(const request *asked, const journal *notes, bool *unchanged, scree_error *error)
{
    fingerprint mesh, referenced;
    scree_status status = fingerprint_mesh(asked, &mesh, error);
    if (status == SCREE_OK) status = fingerprint_references(asked, &notes->references, &referenced, error);
    *unchanged =
        status == SCREE_OK && fingerprint_equal(mesh, asked->mesh) && fingerprint_equal(referenced, notes->referenced);
    return is_fatal(status) ? status : SCREE_OK;
}

static scree_status write_entry(const request *asked, const journal *notes, const scree_asset *asset,
                                scree_error *error)
{
    entry made = entry_of(asked, notes->referenced);
    /* A damaged file may also be one that cannot be written over. */
    for (int kind = 0; kind < CACHE_KINDS; kind++)
        file_remove(made.files[kind].text);
    TRY(scree_asset_save(asset, made.files[CACHE_ASSET].text, error));
    fingerprint saved = {0};
    scree_status status = fingerprint_add_file(asked->context, &saved, made.files[CACHE_ASSET].text, NULL, error);
    /* Another process may have removed it already. */
    if (status != SCREE_OK) return is_fatal(status) ? status : SCREE_OK;
    TRY(cache_write_note(made.files[CACHE_MESSAGES].text, saved.content, &notes->messages, error));
    TRY(cache_write_note(made.files[CACHE_REFERENCES].text, asked->mesh.content, &notes->references, error));
    mark_used(&made);
    return SCREE_OK;
}

static scree_status keep(const request *asked, journal *notes, const scree_asset *asset, scree_error *error)
{
    if (notes->out_of_memory) return fail_memory(error);
    mark_paths(&notes->messages, asked->path);
    uint64_t bytes = scree_asset_describe(asset).file_bytes + cache_note_bytes(&notes->messages) +
                     cache_note_bytes(&notes->references);
    if (bytes > asked->context->cache_bytes) return SCREE_OK;
    bool unchanged;
    TRY(check_unchanged(asked, notes, &unchanged, error));
    if (!unchanged) return SCREE_OK;
    TRY(cache_evict(asked->context, bytes, error));
    TRY(write_entry(asked, notes, asset, error));
    /* Other processes may have counted on the same room. */
    return cache_evict(asked->context, 0, error);
}

/* Releases the notes, and after a failure the asset. */
static scree_status settle(const request *asked, journal *notes, scree_status status, scree_asset **out)
{
    list_release(asked->context, &notes->messages);
    list_release(asked->context, &notes->references);
    if (status != SCREE_OK) {
        scree_asset_destroy(*out);
        *out = NULL;
    }
    return status;
}

static scree_status build_and_keep(const request *asked, scree_asset **out, scree_error *error)
{
    journal notes;
    journal_open(asked->context, &notes);
    scree_status status = scree_asset_build_file(asked->context, asked->path, &asked->options, out, error);
    journal_close(asked->context, &notes);

    scree_error cause = {SCREE_OK, ""};
    scree_status keeping = status == SCREE_OK ? keep(asked, &notes, *out, &cause) : SCREE_OK;
    if (is_fatal(keeping))
        status = pass_on(keeping, &cause, error);
    else if (keeping != SCREE_OK)
        log_unusable(asked, cause.message);
    return settle(asked, &notes, status, out);
}

scree_status cache_build(scree_context *context, const char *path, const scree_build_options *options,
                         scree_asset **out, scree_error *error)
{
    *out = NULL;
    request asked = {.context = context, .path = path, .options = options ? *options : scree_build_options_default()};
    if (!context->cache_folder[0]) return scree_asset_build_file(context, path, options, out, error);
    scree_error cause = {SCREE_OK, ""};
    cache_path folder = cache_folder_of(context);
    if (!folder_make_private(folder.text)) {
        error_describe(&cause, SCREE_ERROR_IO, "%s: cannot make a private folder there", folder.text);
        log_unusable(&asked, cause.message);
        return scree_asset_build_file(context, path, options, out, error);
    }

    TRY(fingerprint_mesh(&asked, &asked.mesh, error));
    journal notes = {0};
    scree_status status = settle(&asked, &notes, fetch(&asked, &notes, out, &cause), out);
    if (status == SCREE_OK) return SCREE_OK;
    return is_fatal(status) ? pass_on(status, &cause, error) : build_and_keep(&asked, out, error);
}
