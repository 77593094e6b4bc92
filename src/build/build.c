/* Runs the stages of a build, and makes an asset of the result. */
#include "build/build.h"

#include "base/context.h"
#include "base/error.h"
#include "base/owned_mesh.h"
#include "build/corners.h"
#include "build/stages.h"
#include "format/asset.h"

#include <inttypes.h>

/* Measured distances are rounded too: by about this share of the group's distance from the origin. */
#define MEASURING_SLACK 0x1p-21f
/* Even an exact simplification has some error, so that an error of 0 means the source's own triangles. */
#define LEAST_DISTANCE 0x1p-10f
#define BYTES_PER_THREAD ((size_t)28 << 20)
/* What links the clusters stays in memory. */
#define BYTES_PER_TRIANGLE 3

/* The pages of an asset that was built and not opened. */
typedef struct built_pages {
    blob_store store;
    blob *blobs; /* By group, once there is an asset. */
} built_pages;

scree_build_options scree_build_options_default(void) { return (scree_build_options){0}; }

static scree_status read_built(const scree_asset *asset, uint32_t group, void *into, scree_error *error)
{
    const built_pages *pages = asset->pages.state;
    return blob_read(&pages->store, pages->blobs[group], 0, pages->blobs[group].bytes, into, error);
}

static void release_pages(built_pages *pages, size_t count)
{
    for (size_t i = 0; i < count; i++)
        blob_release(&pages->store, &pages->blobs[i]);
    blob_store_close(&pages->store);
    memory_release(pages->store.context, pages->blobs);
    memory_release(pages->store.context, pages);
}

static void close_built(scree_asset *asset) { release_pages(asset->pages.state, asset->header.group_count); }

/* Turns a measured distance into a bound, and keeps it and the error from falling toward the root. */
static void settle_errors(hierarchy *tree, build_group *group)
{
    group_record *record = &group->record;
    float reach = vec_largest3(vec_max(-vec_load3(record->low), vec_load3(record->high)));
    record->distance = group->output_count
                           ? record->distance + tree->header.finest_distance + MEASURING_SLACK * reach + LEAST_DISTANCE
                           : INFINITY;
    for (uint32_t i = 0; i < record->link_count; i++) {
        uint32_t source = tree->links.at[group->first_link + i];
        if (source == NO_GROUP) continue;
        record->distance = MAX(record->distance, tree->groups.at[source].record.distance);
        record->error = MAX(record->error, tree->groups.at[source].record.error);
    }
    record->error = MAX(record->error, record->distance);
}

/* The file has the groups in the opposite order to the build. The asset takes over `*pages`. */
static scree_status make_asset(scree_context *context, hierarchy *tree, const char *name,
                               const scree_material *materials, built_pages **pages, scree_asset **out,
                               scree_error *error)
{
    uint32_t count = tree->header.group_count = (uint32_t)tree->groups.count;
    tree->header.link_count = (uint32_t)tree->links.count;
    for (uint32_t g = 0; g < count; g++)
        settle_errors(tree, &tree->groups.at[g]);
    blob *blobs = (*pages)->blobs = memory_take(context, count, sizeof *blobs);
    scree_asset *asset = blobs ? asset_create(context, name, &tree->header) : NULL;
    if (!asset) return fail_memory(error);
    uint32_t *link = asset->tables.links;
    for (uint32_t g = 0; g < count; g++) {
        const build_group *group = &tree->groups.at[count - 1 - g];
        asset->tables.groups[g] = group->record;
        blobs[g] = group->page;
        for (uint32_t i = 0; i < group->record.link_count; i++) {
            uint32_t source = tree->links.at[group->first_link + i];
            *link++ = source == NO_GROUP ? NO_GROUP : count - 1 - source;
        }
    }
    memcpy(asset->tables.materials, materials, tree->header.material_count * sizeof *materials);
    asset->pages = (page_source){read_built, close_built, *pages};
    *pages = NULL;
    tree->groups.count = 0;
    return asset_hand_over(asset, asset_seal(asset, error), out);
}

static scree_status read_source(hierarchy *tree, mesh_columns *mesh, double precision, scree_error *error)
{
    source_mesh source = {tree->context, tree->scratch, mesh->name, .header = tree->header};
    blob_store_open(&source.store, tree->context);
    scree_status status = corners_prepare(mesh, error);
    if (status == SCREE_OK) status = source_survey(&source, mesh, precision, error);
    if (status == SCREE_OK) status = source_distribute(&source, mesh, error);
    mesh_columns_release(mesh);
    tree->header = source.header;
    if (status == SCREE_OK) status = source_join_rims(&source, error);
    if (status == SCREE_OK) status = build_first_level(tree, &source, error);
    source_release(&source);
    return status;
}

static scree_status take_materials(const mesh_columns *mesh, scree_material *materials, scree_error *error)
{
    const void *given = materials;
    *materials = default_material(mesh->attributes[MESH_COLORS].values.count);
    if (mesh->materials.count) TRY(column_view(&mesh->materials, 0, mesh->materials.count, materials, &given, error));
    memmove(materials, given, mesh->materials.count * sizeof *materials);
    for (uint32_t i = 0; i < mesh->materials.count; i++)
        if (!material_in_range(&materials[i]))
            return fail(error, SCREE_ERROR_ARGUMENT, "%s: material %u has a value that is not from 0 to 1", mesh->name,
                        i);
    return SCREE_OK;
}

static scree_status run_stages(hierarchy *tree, mesh_columns *mesh, double precision, scree_material *materials,
                               scree_error *error)
{
    if (!tree->scratch || !tree->codecs || !materials) return fail_memory(error);
    TRY(take_materials(mesh, materials, error));
    TRY(read_source(tree, mesh, precision, error));
    TRY(build_levels(tree, error));
    TRY(measure_from_source(tree, error));
    return measure_to_source(tree, error);
}

static file_header describe_source(const mesh_columns *mesh)
{
    file_header header = {
        .flags = (mesh->attributes[MESH_NORMALS].values.count ? FILE_HAS_NORMALS : 0) |
                 (mesh->attributes[MESH_COLORS].values.count ? FILE_HAS_COLORS : 0),
        .source_triangles = mesh->triangle_count,
        .material_count = (uint32_t)MAX(mesh->materials.count, 1),
    };
    while (header.uv_sets < SCREE_MAX_UV_SETS && mesh->attributes[MESH_UVS + header.uv_sets].values.count)
        header.uv_sets++;
    return header;
}

static scree_status check_request(const scree_context *context, const mesh_columns *mesh, double precision,
                                  scree_error *error)
{
    if (mesh->triangle_count == 0) return fail(error, SCREE_ERROR_FORMAT, "%s: it has no triangles", mesh->name);
    if (!(precision >= 0 && precision < INFINITY))
        return fail(error, SCREE_ERROR_ARGUMENT, "the precision must be a positive length, not %g", precision);
    uint64_t needed = PROCESS_BYTES + BYTES_PER_THREAD + (uint64_t)BYTES_PER_TRIANGLE * mesh->triangle_count;
    /* An eighth of the cap goes to data that has not spilled. */
    needed += needed / 7;
    if (!context->unspent_bytes || needed <= context->memory_bytes) return SCREE_OK;
    return fail(error, SCREE_ERROR_LIMIT,
                "%s: building %u triangles needs at least %" PRIu64 " MiB of memory, but the cap is %zu MiB",
                mesh->name, mesh->triangle_count, (needed >> 20) + 1, context->memory_bytes >> 20);
}

scree_status build_asset(scree_context *context, mesh_columns *mesh, const scree_build_options *options,
                         scree_asset **out, scree_error *error)
{
    *out = NULL;
    double precision = options ? options->precision : 0;
    TRY(check_request(context, mesh, precision, error));
    built_pages *pages = memory_take_zeroed(context, 1, sizeof *pages);
    if (!pages) return fail_memory(error);
    scree_context workers = context_within(context, BYTES_PER_THREAD);
    hierarchy tree = {&workers, arenas_create(context, workers.threads), page_codecs_create(context, workers.threads),
                      describe_source(mesh), .pages = &pages->store};
    blob_store_open(&tree.work, context);
    blob_store_open(&pages->store, context);
    scree_material *materials = memory_take(context, tree.header.material_count, sizeof *materials);

    scree_status status = run_stages(&tree, mesh, precision, materials, error);
    hierarchy_release_work(&tree);
    if (status == SCREE_OK) status = make_asset(context, &tree, mesh->name, materials, &pages, out, error);

    for (size_t g = 0; g < tree.groups.count; g++)
        blob_release(tree.pages, &tree.groups.at[g].page);
    if (pages) release_pages(pages, 0);
    list_release(context, &tree.groups);
    list_release(context, &tree.links);
    memory_release(context, materials);
    return status;
}

scree_status scree_asset_build(scree_context *context, const scree_mesh *mesh, const scree_build_options *options,
                               scree_asset **out, scree_error *error)
{
    *out = NULL;
    mesh_columns columns;
    TRY(mesh_columns_borrow(context, mesh, &columns, error));
    scree_status status = build_asset(context, &columns, options, out, error);
    mesh_columns_release(&columns);
    return status;
}
