#include "failure.h"

#include <stdarg.h>
#include <stdio.h>

void failure_describe(scree_error *error, scree_status status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    error->status = status;
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
}
