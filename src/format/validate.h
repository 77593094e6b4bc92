/* Checks that what a file says is safe to act on. A checksum shows only that it is what some writer wrote. */
#ifndef SCREE_FORMAT_VALIDATE_H
#define SCREE_FORMAT_VALIDATE_H

#include "format/asset.h"

/* What is wrong, or NULL. */
const char *header_fault(const file_header *header);

/* Also works out the groups' places. */
scree_status validate_tables(scree_asset *asset, scree_error *error);

#endif
