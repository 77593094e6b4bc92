#include "base/log.h"

#include "base/context.h"
#include "base/journal.h"

#include <stdarg.h>
#include <stdio.h>

void context_log(const scree_context *context, const char *format, ...)
{
    char message[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    journal *notes = journal_find(context);
    if (notes) notes->out_of_memory |= !text_list_add(context, &notes->messages, message, strlen(message));
    if (context->hooks.log) context->hooks.log(context->hooks.user, message);
}
