#include "build/hierarchy.h"

bool hierarchy_adopt(hierarchy *tree, group_result *result)
{
    const scree_context *context = tree->context;
    build_group *group = &result->group;
    bool has_group = group->page.bytes;
    if (!list_reserve(context, &tree->clusters, tree->clusters.count + result->outputs.count) ||
        !list_reserve(context, &tree->pending, tree->pending.count + result->outputs.count) ||
        !list_reserve(context, &tree->links, tree->links.count + result->links.count) ||
        !list_reserve(context, &tree->blocks, tree->blocks.count + result->blocks.count) ||
        !list_reserve(context, &tree->groups, tree->groups.count + 1))
        return false;
    group->first_link = (uint32_t)tree->links.count;
    group->record.link_count = (uint32_t)result->links.count;
    group->first_output = (uint32_t)tree->clusters.count;
    group->output_count = (uint32_t)result->outputs.count;
    box bounds = group_box(&group->record);
    for (size_t i = 0; i < result->links.count; i++) {
        uint32_t source = tree->links.at[tree->links.count++] = result->links.at[i];
        if (source != NO_GROUP) bounds = box_union(bounds, group_box(&tree->groups.at[source].record));
    }
    for (size_t i = 0; i < result->outputs.count; i++) {
        build_cluster cluster = result->outputs.at[i];
        cluster.source = has_group ? (uint32_t)tree->groups.count : NO_GROUP;
        bounds = box_union(bounds, cluster.bounds);
        group->record.replacement_triangles += cluster.triangle_count;
        tree->pending.at[tree->pending.count++] = (uint32_t)tree->clusters.count;
        tree->clusters.at[tree->clusters.count++] = cluster;
    }
    for (size_t i = 0; i < result->blocks.count; i++)
        tree->blocks.at[tree->blocks.count++] = result->blocks.at[i];
    vec_store3(group->record.low, bounds.low);
    vec_store3(group->record.high, bounds.high);
    if (has_group) tree->groups.at[tree->groups.count++] = *group;
    group->page = (blob){0};
    result->outputs.count = result->blocks.count = 0;
    result_release(tree, result);
    return true;
}

void raise_distances(hierarchy *tree, const atomic_uint *farthest)
{
    for (size_t g = 0; g < tree->groups.count; g++)
        tree->groups.at[g].record.distance =
            fmaxf(tree->groups.at[g].record.distance, sqrtf(float_of_bits((int)farthest[g])));
}

void cluster_release_carried(hierarchy *tree, build_cluster *cluster)
{
    blob_release(&tree->work, &cluster->carried);
    memory_release(tree->context, cluster->border);
    cluster->border = NULL;
}

static void release_lists(hierarchy *tree, cluster_list *clusters, block_list *blocks)
{
    for (size_t i = 0; i < clusters->count; i++) {
        cluster_release_carried(tree, &clusters->at[i]);
        blob_release(&tree->work, &clusters->at[i].packed);
        blob_release(&tree->work, &clusters->at[i].spare);
    }
    for (size_t i = 0; i < blocks->count; i++)
        blob_release(&tree->work, &blocks->at[i].stored);
    list_release(tree->context, clusters);
    list_release(tree->context, blocks);
}

void result_release(hierarchy *tree, group_result *result)
{
    blob_release(tree->pages, &result->group.page);
    list_release(tree->context, &result->links);
    release_lists(tree, &result->outputs, &result->blocks);
}

void hierarchy_release_work(hierarchy *tree)
{
    release_lists(tree, &tree->clusters, &tree->blocks);
    list_release(tree->context, &tree->pending);
    blob_store_close(&tree->work);
    arenas_destroy(tree->scratch, tree->context->threads);
    page_codecs_destroy(tree->codecs, tree->context->threads);
}
