/* Telling the user something that is not a failure. */
#ifndef SCREE_BASE_LOG_H
#define SCREE_BASE_LOG_H

#include "scree/context.h"

__attribute__((format(printf, 2, 3))) void context_log(const scree_context *context, const char *format, ...);

#endif
