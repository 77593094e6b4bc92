/* What the work may use: threads, memory, scratch space and the cache. */
#ifndef SCREE_CLI_RESOURCES_H
#define SCREE_CLI_RESOURCES_H

#include "request.h"

/* SCREE_ERROR_ARGUMENT is wrong usage. */
scree_status resources_check(const request *asked, scree_error *error);

/* Points into `asked`. */
scree_context_options resources_options(const request *asked);

#endif
