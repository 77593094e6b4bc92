/* An open .scree file: its tables in memory, its pages read on request. */
#ifndef SCREE_FORMAT_ASSET_H
#define SCREE_FORMAT_ASSET_H

#include "base/file.h"
#include "format/page_codec.h"
#include "format/records.h"
#include "scree/asset.h"

struct scree_asset {
    scree_context *context;
    char *name; /* For messages. */
    file_header header;
    file_tables tables;
    void *table_bytes;
    uint32_t node_depth;
    input_file file;        /* Open when `stored_pages` is NULL. */
    uint8_t **stored_pages; /* For an asset that was built and not opened. */
};

/* Whether the file starts as a .scree file does. */
scree_status asset_recognize(const char *path, bool *recognized, scree_error *error);

/* Makes an asset from the builder's parts, filling in page offsets, sizes and checksums. Takes over `stored_pages`
 * and its blocks when it succeeds. */
scree_status asset_assemble(scree_context *context, const char *name, const file_header *header,
                            const file_tables *tables, uint8_t **stored_pages, scree_asset **out, scree_error *error);

/* Decodes a page into its `word_count` words, and checks that it is whole and safe to use. */
scree_status asset_read_page(const scree_asset *asset, uint32_t page, page_codec *codec, int32_t *page_words,
                             scree_error *error);

/* Calls `visit` on all threads, for each page that `wanted` (which may be NULL) marks. */
typedef scree_status page_visitor(void *argument, uint32_t page, const int32_t *page_words, scree_error *error);
scree_status asset_visit_pages(const scree_asset *asset, const bool *wanted, const char *stage, page_visitor *visit,
                               void *argument, scree_error *error);

#endif
