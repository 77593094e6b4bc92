#include "base/context.h"

#include "base/error.h"
#include "base/maths.h"
#include <string.h>

scree_context context_within(const scree_context *context, size_t bytes_per_thread)
{
    scree_context copy;
    memcpy(&copy, context, offsetof(scree_context, own));
    copy.threads = (uint32_t)CLAMP(context->memory_bytes / 3 / bytes_per_thread, 1, context->threads);
    return copy;
}

uint32_t scree_context_threads(const scree_context *context) { return context->threads; }

scree_instructions scree_context_instructions(const scree_context *context) { return context->instructions; }

scree_status context_progress(const scree_context *context, const char *stage, double fraction, scree_error *error)
{
    const scree_hooks *hooks = &context->hooks;
    if (hooks->progress) hooks->progress(hooks->user, stage, fraction);
    if (hooks->cancelled && hooks->cancelled(hooks->user)) return fail(error, SCREE_ERROR_CANCELLED, "cancelled");
    return SCREE_OK;
}
