#include "base/journal.h"

#include "base/context.h"

bool text_list_add(const scree_context *context, text_list *list, const char *text, size_t length)
{
    if (!list_reserve(context, list, list->count + length + 1)) return false;
    memcpy(list->at + list->count, text, length);
    list->count += length;
    list->at[list->count++] = '\0';
    return true;
}

void journal_open(const scree_context *context, journal *opened)
{
    journal_shelf *shelf = context->journals;
    pthread_mutex_lock(&shelf->lock);
    *opened = (journal){.thread = pthread_self(), .next = shelf->first};
    shelf->first = opened;
    pthread_mutex_unlock(&shelf->lock);
}

void journal_close(const scree_context *context, journal *closed)
{
    journal_shelf *shelf = context->journals;
    pthread_mutex_lock(&shelf->lock);
    journal **link = &shelf->first;
    while (*link != closed)
        link = &(*link)->next;
    *link = closed->next;
    pthread_mutex_unlock(&shelf->lock);
}

journal *journal_find(const scree_context *context)
{
    journal_shelf *shelf = context->journals;
    pthread_mutex_lock(&shelf->lock);
    journal *found = shelf->first;
    while (found && !pthread_equal(found->thread, pthread_self()))
        found = found->next;
    pthread_mutex_unlock(&shelf->lock);
    return found;
}
