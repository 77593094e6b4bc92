/* An open asset: its tables in memory, its pages read on request. */
#ifndef SCREE_FORMAT_ASSET_H
#define SCREE_FORMAT_ASSET_H

#include "base/file.h"
#include "format/page.h"

/* Where an asset's stored pages are. */
typedef struct page_source {
    /* Called from several threads at once. */
    scree_status (*read)(const scree_asset *asset, uint32_t group, void *into, scree_error *error);
    void (*close)(scree_asset *asset);
    void *state;
} page_source;

struct scree_asset {
    scree_context *context;
    char *name; /* For messages. */
    file_header header;
    file_tables tables;
    page_source pages;
    input_file file;     /* Open for an asset from a file. */
    scree_reader reader; /* Or the caller's. */
};

/* Whether the file starts as a .scree file does. */
scree_status asset_recognize(const char *path, bool *recognized, scree_error *error);

/* An asset with tables of the sizes in `header`, for the caller to fill in and seal. NULL when memory runs out. */
scree_asset *asset_create(scree_context *context, const char *name, const file_header *header);
/* Works out the rest of the header, and checks the tables. */
scree_status asset_seal(scree_asset *asset, scree_error *error);
/* Puts `asset` in `out` when `status` is SCREE_OK, and destroys it otherwise. */
scree_status asset_hand_over(scree_asset *asset, scree_status status, scree_asset **out);

/* The stored bytes, unchecked. */
static inline scree_status asset_read_stored(const scree_asset *asset, uint32_t group, void *into, scree_error *error)
{
    return asset->pages.read(asset, group, into, error);
}

/* Checks and decodes a group's page into its `word_count` words. */
scree_status asset_read_page(const scree_asset *asset, uint32_t group, page_codec *codec, int32_t *page_words,
                             scree_error *error);

/* Calls `visit` on all threads, for each group that `wanted` (which may be NULL) marks. */
typedef scree_status page_visitor(void *argument, uint32_t group, const int32_t *page_words, scree_error *error);
scree_status asset_visit_pages(const scree_asset *asset, const bool *wanted, const char *stage, page_visitor *visit,
                               void *argument, scree_error *error);

#endif
