/* Drops an asset's finest groups. Pages name their sources through the tables, so those that remain do not change. */
#include "base/error.h"
#include "format/ranking.h"

typedef struct trimmed_pages {
    const scree_asset *whole;
    uint32_t originals[]; /* Each group's number there. */
} trimmed_pages;

static scree_status read_original(const scree_asset *asset, uint32_t group, void *into, scree_error *error)
{
    const trimmed_pages *pages = asset->pages.state;
    return asset_read_stored(pages->whole, pages->originals[group], into, error);
}

static void release_state(scree_asset *asset) { memory_release(asset->context, asset->pages.state); }

static scree_status copy_kept(const scree_asset *whole, const uint32_t *numbers, scree_asset *trimmed,
                              scree_error *error)
{
    trimmed_pages *pages =
        trimmed ? memory_take(whole->context, 1, sizeof *pages + trimmed->header.group_count * sizeof(uint32_t)) : NULL;
    if (!pages) return fail_memory(error);
    pages->whole = whole;
    trimmed->pages = (page_source){read_original, release_state, pages};
    const file_tables *from = &whole->tables;
    uint32_t *link = trimmed->tables.links;
    for (uint32_t g = 0; g < whole->header.group_count; g++) {
        if (numbers[g] == NO_GROUP) continue;
        pages->originals[numbers[g]] = g;
        trimmed->tables.groups[numbers[g]] = from->groups[g];
        for (uint32_t i = 0; i < from->groups[g].link_count; i++) {
            uint32_t source = from->links[from->places[g].first_link + i];
            *link++ = source == NO_GROUP ? NO_GROUP : numbers[source];
        }
    }
    memcpy(trimmed->tables.materials, from->materials, whole->header.material_count * sizeof *from->materials);
    return asset_seal(trimmed, error);
}

scree_status scree_asset_trim(const scree_asset *asset, const scree_trim_options *options, scree_asset **out,
                              scree_error *error)
{
    *out = NULL;
    scree_trim_options chosen = options ? *options : (scree_trim_options){0};
    if (!(chosen.error >= 0))
        return fail(error, SCREE_ERROR_ARGUMENT, "the error must be a distance of 0 or more, not %g", chosen.error);
    file_header header = asset->header;
    arena memory = arena_make(asset->context);
    bool *kept = arena_zeroed(&memory, bool, header.group_count);
    uint32_t *numbers = arena_array(&memory, uint32_t, header.group_count);
    cut_limits limits = {true, chosen.error, chosen.max_triangles, chosen.max_bytes};
    scree_status status =
        memory.failed ? fail_memory(error) : choose_groups(asset, limits, kept, &header.finest_distance, error);
    if (status == SCREE_OK) {
        header.group_count = header.link_count = 0;
        for (uint32_t g = 0; g < asset->header.group_count; g++) {
            numbers[g] = kept[g] ? header.group_count++ : NO_GROUP;
            header.link_count += kept[g] ? asset->tables.groups[g].link_count : 0;
        }
        scree_asset *trimmed = asset_create(asset->context, asset->name, &header);
        status = asset_hand_over(trimmed, copy_kept(asset, numbers, trimmed, error), out);
    }
    arena_release(&memory);
    return status;
}
