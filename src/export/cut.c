/* Takes one cut out of an asset as a plain mesh. */
#include "base/error.h"
#include "base/owned_mesh.h"
#include "format/checksum.h"
#include "format/ranking.h"

/* What one page adds. A vertex is its grid position followed by its attribute words. */
typedef struct cut_piece {
    LIST(int32_t) vertices;
    LIST(uint32_t) indices;
    LIST(uint16_t) materials;
} cut_piece;

typedef struct cutter {
    const scree_asset *asset;
    bool attributes;
    uint32_t first_attribute, vertex_words; /* Normals that the builder made are left out. */
    bool *refined;                          /* By group: its clusters stand in the cut, or finer ones do. */
    cut_piece *pieces;                      /* By page. */
    arena memory;
} cutter;

scree_cut_options scree_cut_options_default(void) { return (scree_cut_options){0}; }

static bool add_cluster(const cutter *job, const int32_t *packed, cut_piece *piece)
{
    const scree_context *context = job->asset->context;
    open_cluster open;
    cluster_unpack(packed, header_layout(&job->asset->header), &open);
    size_t first = piece->vertices.count / job->vertex_words,
           count = job->attributes ? open.wedge_count : open.vertex_count;
    if (!list_reserve(context, &piece->vertices, (first + count) * job->vertex_words) ||
        !list_reserve(context, &piece->indices, piece->indices.count + 3 * (size_t)open.triangle_count) ||
        !list_reserve(context, &piece->materials, piece->materials.count + open.triangle_count))
        return false;
    piece->vertices.count += count * job->vertex_words;
    for (uint32_t t = 0; t < open.triangle_count; t++) {
        piece->materials.at[piece->materials.count++] = open.materials[t];
        for (int k = 0; k < 3; k++) {
            uint32_t own = job->attributes ? open.wedges[t][k] : open.corners[t][k];
            int32_t *vertex = piece->vertices.at + (first + own) * job->vertex_words;
            memcpy(vertex, &open.positions[open.corners[t][k]], 3 * sizeof *vertex);
            for (uint32_t word = 3; word < job->vertex_words; word++)
                vertex[word] = open.attributes[job->first_attribute + word - 3][own];
            piece->indices.at[piece->indices.count++] = (uint32_t)first + own;
        }
    }
    return true;
}

static scree_status cut_page(void *argument, uint32_t page, const int32_t *page_words, scree_error *error)
{
    const cutter *job = argument;
    for (uint32_t i = 0; i < job->asset->tables.groups[page].cluster_count; i++) {
        const int32_t *lane = page_words + packet_lane(i);
        if (lane[CLUSTERS_SOURCE] >= 0 && job->refined[lane[CLUSTERS_SOURCE]]) continue;
        if (!add_cluster(job, page_words + lane[CLUSTERS_GEOMETRY], &job->pieces[page])) return fail_memory(error);
    }
    return SCREE_OK;
}

/* Fills the mesh's triangles, and gives its vertices, with those that clusters share made one. */
static const int32_t **join_pieces(cutter *job, scree_mesh *mesh)
{
    const scree_asset *asset = job->asset;
    size_t corner_count = 0, most_vertices = 0, vertex_bytes = job->vertex_words * sizeof(int32_t);
    for (uint32_t page = 0; page < asset->header.group_count; page++) {
        corner_count += job->pieces[page].indices.count;
        most_vertices += job->pieces[page].vertices.count / job->vertex_words;
    }
    size_t mask = power_of_two_at_least(most_vertices + most_vertices / 2) - 1;
    uint32_t *slots = arena_zeroed(&job->memory, uint32_t, mask + 1),
             *indices = memory_take(asset->context, corner_count, sizeof *indices);
    const int32_t **vertices = arena_array(&job->memory, const int32_t *, most_vertices);
    bool several_materials = job->attributes && asset->header.material_count > 1;
    uint16_t *materials = several_materials ? memory_take(asset->context, corner_count / 3, sizeof *materials) : NULL;
    mesh->indices = indices;
    mesh->triangle_materials = materials;
    if (job->memory.failed || !indices || (several_materials && !materials)) return NULL;

    for (const cut_piece *piece = job->pieces; piece < job->pieces + asset->header.group_count; piece++) {
        for (size_t i = 0; i < piece->indices.count; i++) {
            const int32_t *vertex = piece->vertices.at + (size_t)piece->indices.at[i] * job->vertex_words;
            size_t slot = checksum(vertex, vertex_bytes) & mask;
            while (slots[slot] && memcmp(vertices[slots[slot] - 1], vertex, vertex_bytes) != 0)
                slot = (slot + 1) & mask;
            if (!slots[slot]) vertices[(slots[slot] = ++mesh->vertex_count) - 1] = vertex;
            *indices++ = slots[slot] - 1;
        }
        for (size_t t = 0; t < piece->materials.count && materials; t++)
            *materials++ = piece->materials.at[t];
    }
    mesh->triangle_count = (uint32_t)(corner_count / 3);
    return vertices;
}

static bool fill_positions(const scree_asset *asset, const int32_t *const *vertices, scree_mesh *mesh)
{
    size_t count = 3 * (size_t)mesh->vertex_count;
    double *doubles = memory_take(asset->context, count, sizeof *doubles);
    if (!(mesh->positions_double = doubles)) return false;
    bool floats_suffice = true;
    for (size_t i = 0; i < count; i++) {
        doubles[i] = asset->header.origin[i % 3] + asset->header.step * float_of_bits(vertices[i / 3][i % 3]);
        floats_suffice &= (float)doubles[i] == doubles[i];
    }
    if (!floats_suffice) return true;
    float *floats = memory_take(asset->context, count, sizeof *floats);
    if (!(mesh->positions = floats)) return false;
    for (size_t i = 0; i < count; i++)
        floats[i] = (float)doubles[i];
    memory_release(asset->context, doubles);
    mesh->positions_double = NULL;
    return true;
}

/* A new array of `word_count` words from each vertex, or NULL. */
static void *copy_words(const cutter *job, const int32_t *const *vertices, size_t count, uint32_t first,
                        size_t word_count)
{
    int32_t *copy = memory_take(job->asset->context, count, word_count * sizeof *copy);
    for (size_t v = 0; v < count && copy; v++)
        memcpy(copy + v * word_count, vertices[v] + first, word_count * sizeof *copy);
    return copy;
}

static bool fill_attributes(const cutter *job, const int32_t *const *vertices, scree_mesh *mesh)
{
    const file_header *header = &job->asset->header;
    uint32_t word = 3;
    if (header->flags & FILE_HAS_NORMALS) {
        float *normals = memory_take(job->asset->context, mesh->vertex_count, sizeof(float[3]));
        if (!(mesh->normals = normals)) return false;
        for (size_t v = 0; v < mesh->vertex_count; v++)
            vec_store3(normals + 3 * v, normal_unpack(vertices[v][word]));
        word++;
    }
    if (header->flags & FILE_HAS_COLORS && !(mesh->colors = copy_words(job, vertices, mesh->vertex_count, word++, 1)))
        return false;
    for (uint32_t set = 0; set < header->uv_sets; set++, word += 2)
        if (!(mesh->uvs[set] = copy_words(job, vertices, mesh->vertex_count, word, 2))) return false;
    return true;
}

/* The stand-in for a source without materials goes only with other attributes. */
static bool fill_materials(const cutter *job, scree_mesh *mesh)
{
    const file_header *header = &job->asset->header;
    scree_material plain = default_material(false);
    if (!job->attributes && memcmp((const void *)job->asset->tables.materials, (const void *)&plain, sizeof plain) == 0)
        return true;
    scree_material *materials = memory_take(job->asset->context, header->material_count, sizeof *materials);
    if (!(mesh->materials = materials)) return false;
    mesh->material_count = header->material_count;
    memcpy(materials, job->asset->tables.materials, header->material_count * sizeof *materials);
    return true;
}

/* False for a group whose clusters are all replaced by finer ones.  */
static bool stands_in_cut(const cutter *job, uint32_t group)
{
    const file_tables *tables = &job->asset->tables;
    const uint32_t *links = tables->links + tables->places[group].first_link;
    for (uint32_t i = 0; i < tables->groups[group].link_count; i++)
        if (links[i] == NO_GROUP || !job->refined[links[i]]) return true;
    return false;
}

static scree_status fill_mesh(cutter *job, const scree_cut_options *options, scree_mesh *mesh, double *achieved,
                              scree_error *error)
{
    const scree_asset *asset = job->asset;
    bool *wanted = arena_zeroed(&job->memory, bool, asset->header.group_count);
    if (!mesh || job->memory.failed) return fail_memory(error);
    float distance;
    cut_limits limits = {job->attributes, options->max_triangles ? 0 : options->error, options->max_triangles, 0};
    TRY(choose_groups(asset, limits, job->refined, &distance, error));
    *achieved = distance * asset->header.step;
    for (uint32_t g = 0; g < asset->header.group_count; g++)
        wanted[g] = job->refined[g] && stands_in_cut(job, g);
    TRY(asset_visit_pages(asset, wanted, "Cutting", cut_page, job, error));
    const int32_t **vertices = join_pieces(job, mesh);
    bool filled = vertices && fill_positions(asset, vertices, mesh) &&
                  (!job->attributes || fill_attributes(job, vertices, mesh)) &&
                  (options->positions_only || fill_materials(job, mesh));
    return filled ? SCREE_OK : fail_memory(error);
}

scree_status scree_asset_cut(const scree_asset *asset, const scree_cut_options *options, scree_mesh **out,
                             double *achieved_error, scree_error *error)
{
    *out = NULL;
    const file_header *header = &asset->header;
    scree_cut_options chosen = options ? *options : scree_cut_options_default();
    if (!(chosen.error >= 0))
        return fail(error, SCREE_ERROR_ARGUMENT, "the error must be a distance of 0 or more, not %g", chosen.error);
    cutter job = {
        .asset = asset,
        .attributes = !chosen.positions_only && (header->flags || header->uv_sets || header->material_count > 1),
        .first_attribute = header->flags & FILE_HAS_NORMALS ? 0 : 1,
        .memory = arena_make(asset->context),
    };
    job.vertex_words = 3 + (job.attributes ? attribute_words(header_layout(header)) - job.first_attribute : 0);
    job.refined = arena_zeroed(&job.memory, bool, header->group_count);
    job.pieces = arena_zeroed(&job.memory, cut_piece, header->group_count);
    scree_mesh *mesh = owned_mesh_create(asset->context, asset->name);
    double achieved = 0;
    scree_status status = fill_mesh(&job, &chosen, mesh, &achieved, error);
    for (uint32_t page = 0; page < header->group_count && job.pieces; page++) {
        list_release(asset->context, &job.pieces[page].vertices);
        list_release(asset->context, &job.pieces[page].indices);
        list_release(asset->context, &job.pieces[page].materials);
    }
    arena_release(&job.memory);
    if (status != SCREE_OK) scree_mesh_destroy(mesh);
    *out = status == SCREE_OK ? mesh : NULL;
    if (achieved_error) *achieved_error = achieved;
    return status;
}
