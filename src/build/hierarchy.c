#include "build/hierarchy.h"

void clusters_release(const scree_context *context, cluster_list *clusters)
{
    for (size_t i = 0; i < clusters->count; i++) {
        memory_release(context, clusters->at[i].packed);
        memory_release(context, clusters->at[i].ids);
        memory_release(context, clusters->at[i].spare_samples);
    }
    list_release(context, clusters);
}

bool clusters_move(const scree_context *context, cluster_list *to, cluster_list *from)
{
    if (!list_reserve(context, to, to->count + from->count)) return false;
    for (size_t i = 0; i < from->count; i++)
        to->at[to->count++] = from->at[i];
    list_release(context, from);
    return true;
}
