#include "support/log_book.h"

#include <stdio.h>
#include <string.h>

static void keep_message(void *user, const char *message)
{
    log_book *book = user;
    size_t used = strlen(book->text);
    snprintf(book->text + used, sizeof book->text - used, "%s\n", message);
    book->messages++;
}

static void watch_stage(void *user, const char *stage, double fraction)
{
    (void)fraction;
    if (strcmp(stage, "Reading") == 0) ((log_book *)user)->read_a_mesh = true;
}

scree_context *logging_context(log_book *book, scree_context_options options)
{
    options.hooks = (scree_hooks){.user = book, .log = keep_message, .progress = watch_stage};
    scree_context *context;
    CHECK_OK(scree_context_create(&options, &context, &error));
    return context;
}

void check_logged(const log_book *book, const char *words)
{
    CHECK(strstr(book->text, words), "expected \"%s\" in \"%s\"", words, book->text);
}
