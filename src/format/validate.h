/* Checks that what a file says is safe to act on. A checksum shows only that it is what some writer wrote. */
#ifndef SCREE_FORMAT_VALIDATE_H
#define SCREE_FORMAT_VALIDATE_H

#include "format/asset.h"

/* Each returns what is wrong, or NULL. */
const char *header_fault(const file_header *header);
const char *page_fault(const scree_asset *asset, uint32_t page, const int32_t *page_words);

/* Also finds the depth of the BVH. */
scree_status validate_tables(scree_asset *asset, scree_error *error);

#endif
