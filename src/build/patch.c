#include "build/patch.h"

/* A vertex where thousands of flat faces meet is not searched to the end; a repeated wedge only costs space. */
enum { MAX_WEDGE_SEARCH = 64 };
#define NONE UINT32_MAX

bool patch_begin(patch *piece, arena *memory, attribute_layout layout, size_t vertices, size_t likely_vertices,
                 size_t triangles)
{
    size_t slots = power_of_two_at_least(2 * likely_vertices + 2);
    *piece = (patch){
        .memory = memory,
        .mesh = {layout, .positions = arena_array(memory, vec4, vertices),
                 .triangles = arena_array(memory, indexed_triangle, triangles)},
        .locked = arena_zeroed(memory, bool, vertices),
        .ranges = arena_zeroed(memory, sample_range, triangles),
        .slots = arena_array(memory, uint32_t, power_of_two_at_least(2 * vertices + 4)),
        .slot_mask = (uint32_t)(slots - 1),
        .first_wedge = arena_array(memory, uint32_t, vertices),
    };
    if (memory->failed) return false;
    memset(piece->slots, 0xff, slots * sizeof *piece->slots);
    memset(piece->first_wedge, 0xff, vertices * sizeof *piece->first_wedge);
    return true;
}

bool patch_begin_wedges(patch *piece, size_t wedges)
{
    piece->mesh.attributes = arena_array(piece->memory, int32_t, wedges * attribute_words(piece->mesh.layout));
    piece->next_wedge = arena_array(piece->memory, uint32_t, wedges);
    return !piece->memory->failed;
}

void patch_grow_slots(patch *piece)
{
    piece->slot_mask = 2 * piece->slot_mask + 1;
    memset(piece->slots, 0xff, ((size_t)piece->slot_mask + 1) * sizeof *piece->slots);
    for (uint32_t v = 0; v < piece->mesh.vertex_count; v++) {
        uint32_t slot = (uint32_t)position_hash(piece->mesh.positions[v]) & piece->slot_mask;
        while (piece->slots[slot] != NONE)
            slot = (slot + 1) & piece->slot_mask;
        piece->slots[slot] = v;
    }
}

uint32_t patch_wedge(patch *piece, uint32_t vertex, const int32_t *attributes)
{
    uint32_t word_count = attribute_words(piece->mesh.layout), wedge = piece->first_wedge[vertex];
    for (int tries = 0; wedge != NONE && tries < MAX_WEDGE_SEARCH; wedge = piece->next_wedge[wedge], tries++) {
        const int32_t *held = wedge_attributes(&piece->mesh, wedge);
        uint32_t same = 0;
        while (same < word_count && held[same] == attributes[same])
            same++;
        if (same == word_count) return wedge;
    }
    wedge = piece->mesh.wedge_count++;
    int32_t *values = wedge_attributes(&piece->mesh, wedge);
    values[0] = attributes[0];
    if (word_count > 1) memcpy(values + 1, attributes + 1, (word_count - 1) * sizeof *values);
    piece->next_wedge[wedge] = piece->first_wedge[vertex];
    return piece->first_wedge[vertex] = wedge;
}

bool patch_reserve_samples(patch *piece, size_t count)
{
    if (piece->samples && piece->sample_count + count <= piece->sample_capacity) return true;
    /* The first call is for all that there will be. Collapses then leave dead runs behind, which are left out here. */
    if (!piece->samples) piece->sample_capacity = (uint32_t)(3 * count);
    vec4 *samples =
        piece->spare_room ? piece->spare_room : arena_array(piece->memory, vec4, piece->sample_capacity + SAMPLE_SLACK);
    if (!samples) return false;
    piece->sample_count = 0;
    for (sample_range *range = piece->ranges; range < piece->ranges + piece->mesh.triangle_count && piece->samples;
         range++) {
        memcpy(samples + piece->sample_count, piece->samples + range->first, range->count * sizeof *samples);
        range->first = piece->sample_count;
        piece->sample_count += range->count;
    }
    piece->spare_room = piece->samples;
    piece->samples = samples;
    return true;
}

bool patch_sample_itself(patch *piece)
{
    const indexed_mesh *mesh = &piece->mesh;
    bool *sampled = arena_zeroed(piece->memory, bool, mesh->vertex_count);
    if (!patch_reserve_samples(piece, (size_t)mesh->triangle_count + mesh->vertex_count)) return false;
    uint32_t count = 0;
    for (uint32_t t = 0; t < mesh->triangle_count; t++) {
        const indexed_triangle *triangle = &mesh->triangles[t];
        uint32_t first = count;
        piece->samples[count++] = triangle_centre(mesh, triangle);
        for (int k = 0; k < 3; k++) {
            piece->samples[count] = corner_position(mesh, triangle, k);
            count += !sampled[triangle->vertices[k]];
            sampled[triangle->vertices[k]] = true;
        }
        piece->ranges[t] = (sample_range){first, count - first};
    }
    piece->sample_count = count;
    piece->is_source = true;
    return true;
}

static uint32_t find_root(uint32_t *parents, uint32_t vertex)
{
    while (parents[vertex] != vertex)
        vertex = parents[vertex] = parents[parents[vertex]];
    return vertex;
}

uint32_t *patch_find_roots(const patch *piece)
{
    const indexed_mesh *mesh = &piece->mesh;
    uint32_t *parents = arena_array(piece->memory, uint32_t, mesh->vertex_count);
    if (!parents) return NULL;
    for (uint32_t v = 0; v < mesh->vertex_count; v++)
        parents[v] = v;
    for (const indexed_triangle *triangle = mesh->triangles; triangle < mesh->triangles + mesh->triangle_count;
         triangle++) {
        const uint32_t *v = triangle->vertices;
        uint32_t a = find_root(parents, parents[v[0]]), b = find_root(parents, parents[v[1]]),
                 c = find_root(parents, parents[v[2]]);
        parents[a] = parents[b] = parents[c] = parents[v[0]] = parents[v[1]] = parents[v[2]] = MIN(a, MIN(b, c));
    }
    for (uint32_t v = 0; v < mesh->vertex_count; v++)
        parents[v] = parents[parents[v]];
    return parents;
}

void patch_list_corners(const patch *piece, uint32_t *firsts, uint32_t *corners)
{
    const indexed_mesh *mesh = &piece->mesh;
    memset(firsts, 0, (mesh->vertex_count + 2) * sizeof *firsts);
    for (uint32_t t = 0; t < mesh->triangle_count; t++)
        for (int k = 0; k < 3; k++)
            firsts[mesh->triangles[t].vertices[k] + 2]++;
    for (uint32_t v = 0; v < mesh->vertex_count; v++)
        firsts[v + 2] += firsts[v + 1];
    for (uint32_t t = 0; t < mesh->triangle_count; t++)
        for (uint32_t k = 0; k < 3; k++)
            corners[firsts[mesh->triangles[t].vertices[k] + 1]++] = 4 * t + k;
}
