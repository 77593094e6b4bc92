#include "build/patch.h"

/* A vertex where thousands of flat faces meet is not searched to the end; a repeated wedge only costs space. */
enum { MAX_WEDGE_SEARCH = 64 };
#define NONE UINT32_MAX

bool patch_begin(patch *piece, arena *memory, attribute_layout layout, size_t vertices, size_t wedges, size_t triangles)
{
    size_t slots = power_of_two_at_least(vertices + vertices / 4 + 1);
    *piece = (patch){
        .memory = memory,
        .layout = layout,
        .positions = arena_array(memory, vec4, vertices),
        .ids = arena_array(memory, uint32_t, vertices),
        .triangles = arena_array(memory, patch_triangle, triangles),
        .attributes = arena_array(memory, int32_t, wedges * attribute_words(layout)),
        .id_slots = arena_array(memory, uint32_t, slots),
        .id_slot_mask = (uint32_t)(slots - 1),
        .first_wedge = arena_array(memory, uint32_t, vertices),
        .next_wedge = arena_array(memory, uint32_t, wedges),
    };
    if (memory->failed) return false;
    memset(piece->id_slots, 0xff, slots * sizeof *piece->id_slots);
    return true;
}

uint32_t patch_vertex(patch *piece, uint32_t id, vec4 position)
{
    uint32_t slot = (uint32_t)(id * 0x9e3779b97f4a7c15u >> 32) & piece->id_slot_mask;
    for (; piece->id_slots[slot] != NONE; slot = (slot + 1) & piece->id_slot_mask)
        if (piece->ids[piece->id_slots[slot]] == id) return piece->id_slots[slot];
    uint32_t vertex = piece->id_slots[slot] = piece->vertex_count++;
    piece->ids[vertex] = id;
    piece->positions[vertex] = position;
    piece->first_wedge[vertex] = NONE;
    return vertex;
}

uint32_t patch_wedge(patch *piece, uint32_t vertex, const int32_t *attributes)
{
    uint32_t word_count = attribute_words(piece->layout), wedge = piece->first_wedge[vertex];
    for (int tries = 0; wedge != NONE && tries < MAX_WEDGE_SEARCH; wedge = piece->next_wedge[wedge], tries++) {
        const int32_t *held = patch_attributes(piece, wedge);
        uint32_t same = 0;
        while (same < word_count && held[same] == attributes[same])
            same++;
        if (same == word_count) return wedge;
    }
    wedge = piece->wedge_count++;
    int32_t *values = patch_attributes(piece, wedge);
    values[0] = attributes[0];
    if (word_count > 1) memcpy(values + 1, attributes + 1, (word_count - 1) * sizeof *values);
    piece->next_wedge[wedge] = piece->first_wedge[vertex];
    return piece->first_wedge[vertex] = wedge;
}

bool patch_reserve_samples(patch *piece, size_t count)
{
    if (piece->samples && piece->sample_count + count <= piece->sample_capacity) return true;
    /* Collapses leave dead runs behind, so only the triangles' own are moved. */
    size_t live = 0;
    for (uint32_t t = 0; t < piece->triangle_count; t++)
        live += piece->triangles[t].sample_count;
    size_t capacity = 4 * (live + count);
    vec4 *samples = arena_array(piece->memory, vec4, capacity + SAMPLE_SLACK);
    if (!samples) return false;
    piece->sample_count = 0;
    for (patch_triangle *triangle = piece->triangles; triangle < piece->triangles + piece->triangle_count; triangle++) {
        for (uint32_t i = 0; i < triangle->sample_count; i++)
            samples[piece->sample_count + i] = piece->samples[triangle->first_sample + i];
        triangle->first_sample = piece->sample_count;
        piece->sample_count += triangle->sample_count;
    }
    piece->samples = samples;
    piece->sample_capacity = (uint32_t)capacity;
    return true;
}
