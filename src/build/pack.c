/* Lays a finished hierarchy out as the tables and pages of a file. */
#include "base/error.h"
#include "base/jobs.h"
#include "base/owned_mesh.h"
#include "build/group_bvh.h"
#include "build/stages.h"
#include "format/asset.h"

enum { PAGE_WORDS = 32 << 10 }; /* A page takes whole groups up to this size, and always at least one. */

typedef struct packer {
    hierarchy *tree;
    page_record *pages;
    group_record *groups;
    uint32_t *first_clusters; /* By group, in the file's order. */
    uint8_t **stored_pages;
    page_codec *codecs;
} packer;

/* The file has the groups in the opposite order to the build. The mapping is its own inverse. */
static uint32_t reversed(const hierarchy *tree, uint32_t group) { return (uint32_t)tree->groups.count - 1 - group; }

static uint32_t count_tail(const hierarchy *tree)
{
    /* Each step down must be the only way to reach the one before it. */
    uint32_t count = 0, roots = 0;
    for (size_t g = 0; g < tree->groups.count; g++)
        roots += tree->groups.at[g].output_count == 0;
    for (uint32_t next = reversed(tree, 0); roots == 1 && count < MESH_MAX_TAIL && next != NO_GROUP; count++) {
        const build_group *group = &tree->groups.at[next];
        if (group->member_count != 1) break;
        next = group_member(tree, group, 0)->source;
    }
    return count;
}

/* Returns the words that the group takes in a page. */
static uint32_t describe_group(const hierarchy *tree, const build_group *group, group_record *record)
{
    *record = (group_record){.distance = group->distance,
                             .error = group->error,
                             .level = group->level,
                             .cluster_count = group->member_count};
    vec_store3(record->low, group->bounds.low);
    vec_store3(record->high, group->bounds.high);
    for (uint32_t i = 0; i < group->output_count; i++)
        record->replacement_triangles += tree->clusters.at[group->first_output + i].triangle_count;
    uint32_t word_count = group_packet_words(record);
    for (uint32_t i = 0; i < group->member_count; i++) {
        record->triangle_count += group_member(tree, group, i)->triangle_count;
        word_count += group_member(tree, group, i)->word_count;
    }
    return word_count;
}

static void plan_pages(packer *job)
{
    file_header *header = &job->tree->header;
    page_record *page = NULL;
    for (uint32_t g = 0, packet_words = 0; g < header->group_count; g++) {
        group_record *record = &job->groups[g];
        uint32_t word_count = describe_group(job->tree, &job->tree->groups.at[reversed(job->tree, g)], record);
        if (!page || (g >= header->tail_count && page->word_count + word_count > PAGE_WORDS)) {
            page = &job->pages[header->page_count++];
            *page = (page_record){.first_group = g};
            packet_words = 0;
        }
        record->first_word = packet_words;
        packet_words += group_packet_words(record);
        page->word_count += word_count;
        page->group_count++;
        job->first_clusters[g] = header->cluster_count;
        header->cluster_count += record->cluster_count;
    }
}

/* Returns the word after the group's last cluster. */
static uint32_t write_group(const packer *job, uint32_t g, int32_t *page_words, uint32_t word)
{
    const hierarchy *tree = job->tree;
    const group_record *record = &job->groups[g];
    memset(page_words + record->first_word, 0, group_packet_words(record) * sizeof *page_words);
    for (uint32_t i = record->cluster_count; i % PACKET; i++)
        page_words[group_lane(record, i) + CLUSTERS_ERROR] = bits_of_float(INFINITY);
    for (uint32_t i = 0; i < record->cluster_count; i++) {
        build_cluster *cluster = group_member(tree, &tree->groups.at[reversed(tree, g)], i);
        bool is_source = cluster->source == NO_GROUP;
        int32_t *lane = page_words + group_lane(record, i), *packed = page_words + word;
        packet_set_box(lane + CLUSTERS_BOX, cluster->bounds);
        packet_set_box(lane + CLUSTERS_LOD_BOX, cluster_lod_box(tree, cluster));
        lane[CLUSTERS_ERROR] = bits_of_float(is_source ? 0 : tree->groups.at[cluster->source].error);
        lane[CLUSTERS_CONE] = cluster->cone;
        lane[CLUSTERS_GEOMETRY] = (int32_t)word;
        lane[CLUSTERS_SOURCE] = is_source ? -1 : (int32_t)reversed(tree, cluster->source);

        memcpy(packed, cluster->packed, cluster->word_count * sizeof *packed);
        packed[CLUSTER_COUNTS] |= (int32_t)(is_source ? 0 : tree->groups.at[cluster->source].level + 1) << 24;
        packed[CLUSTER_NUMBER] = (int32_t)(job->first_clusters[g] + i);
        packed[CLUSTER_GROUP] = (int32_t)g;
        word += cluster->word_count;
        memory_release(tree->context, cluster->packed);
        cluster->packed = NULL;
    }
    return word;
}

static scree_status store_page(void *argument, size_t index, uint32_t worker, scree_error *error)
{
    packer *job = argument;
    page_record *page = &job->pages[index];
    page_codec *codec = &job->codecs[worker];
    if (!list_reserve(codec->context, &codec->page, page->word_count)) return fail_memory(error);
    const group_record *last = &job->groups[page->first_group + page->group_count - 1];
    uint32_t word = last->first_word + group_packet_words(last);
    for (uint32_t i = 0; i < page->group_count; i++)
        word = write_group(job, page->first_group + i, codec->page.at, word);

    if (!page_encode(codec, codec->page.at, page->word_count)) return fail_memory(error);
    job->stored_pages[index] = memory_take(codec->context, codec->stored.count, 1);
    if (!job->stored_pages[index]) return fail_memory(error);
    memcpy(job->stored_pages[index], codec->stored.at, codec->stored.count);
    page->stored_bytes = (uint32_t)codec->stored.count;
    page->checksum = checksum(codec->stored.at, codec->stored.count);
    return SCREE_OK;
}

static scree_status store_all(packer *job, file_tables *tables, arena *memory, scree_error *error)
{
    file_header *header = &job->tree->header;
    if (memory->failed || !job->stored_pages || !job->codecs) return fail_memory(error);
    header->tail_count = count_tail(job->tree);
    plan_pages(job);
    TRY(jobs_try(job->tree->context, header->page_count, store_page, job, &(progress_span){"Compressing", 0, 1},
                 error));
    return build_group_bvh(header, tables, memory) ? SCREE_OK : fail_memory(error);
}

scree_status pack_asset(hierarchy *tree, scree_context *context, const scree_mesh *mesh, const char *name,
                        scree_asset **out, scree_error *error)
{
    file_header *header = &tree->header;
    header->group_count = (uint32_t)tree->groups.count;
    header->material_count = MAX(mesh->material_count, 1);
    arena memory = arena_make(context);
    packer job = {
        .tree = tree,
        .pages = arena_array(&memory, page_record, header->group_count),
        .groups = arena_array(&memory, group_record, header->group_count),
        .first_clusters = arena_array(&memory, uint32_t, header->group_count),
        .stored_pages = memory_take_zeroed(context, header->group_count, sizeof(uint8_t *)),
        .codecs = page_codecs_create(context),
    };
    scree_material plain = default_material(mesh->colors);
    file_tables tables = {job.pages, job.groups, mesh->material_count ? mesh->materials : &plain, NULL};
    scree_status status = store_all(&job, &tables, &memory, error);
    if (status == SCREE_OK) status = asset_assemble(context, name, header, &tables, job.stored_pages, out, error);
    if (status != SCREE_OK) {
        for (uint32_t page = 0; page < header->page_count; page++)
            memory_release(context, job.stored_pages[page]);
        memory_release(context, job.stored_pages);
    }
    page_codecs_destroy(context, job.codecs);
    arena_release(&memory);
    return status;
}
