/* A patch is a piece of mesh that one thread works on: a cell of the source, or a group of clusters. */
#ifndef SCREE_BUILD_PATCH_H
#define SCREE_BUILD_PATCH_H

#include "format/indexed_mesh.h"

/* The points of the source that a triangle answers for. */
typedef struct sample_range {
    uint32_t first, count;
} sample_range;

typedef struct patch {
    arena *memory;
    indexed_mesh mesh;
    bool *locked; /* By vertex: another patch has it too, so it stays where and as it is. */

    sample_range *ranges; /* By triangle. */
    /* The fourth element is the squared distance from the sample's triangle, or 0 until that triangle changes. */
    vec4 *samples, *spare_room;
    uint32_t sample_count, sample_capacity;
    bool is_source; /* The samples lie on their triangles. */

    /* For finding vertices and wedges again while the patch is put together. */
    uint32_t *slots, slot_mask, slots_used;
    uint32_t *first_wedge, *next_wedge;
} patch;

/* Samples are copied in blocks, so this many more are always allocated. */
enum { SAMPLE_SLACK = PACKET };

/* Vertices are the same wherever their positions are. */
static inline uint64_t position_hash(vec4 position)
{
    uint64_t halves[2];
    memcpy(halves, &position, sizeof halves);
    return hash_u64(halves[0] + halves[1] * 0x9e3779b97f4a7c15u);
}

/* Each makes room for at most these many, and is false when memory runs out. `likely_vertices` sizes a table, which
 * grows if need be. */
bool patch_begin(patch *piece, arena *memory, attribute_layout layout, size_t vertices, size_t likely_vertices,
                 size_t triangles);
bool patch_begin_wedges(patch *piece, size_t wedges);
/* Room for `count` more. The samples may move. */
bool patch_reserve_samples(patch *piece, size_t count);

/* For a vertex that is known to be new. */
static inline uint32_t patch_new_vertex(patch *piece, vec4 position)
{
    piece->mesh.positions[piece->mesh.vertex_count] = position;
    return piece->mesh.vertex_count++;
}

void patch_grow_slots(patch *piece);

/* Finds a vertex that was added this way, or adds it. */
static inline uint32_t patch_vertex(patch *piece, vec4 position)
{
    if (piece->slots_used > piece->slot_mask / 2) patch_grow_slots(piece);
    uint32_t slot = (uint32_t)position_hash(position) & piece->slot_mask;
    for (; piece->slots[slot] != UINT32_MAX; slot = (slot + 1) & piece->slot_mask)
        if (vec_equal(piece->mesh.positions[piece->slots[slot]], position)) return piece->slots[slot];
    piece->slots_used++;
    return piece->slots[slot] = patch_new_vertex(piece, position);
}

uint32_t patch_wedge(patch *piece, uint32_t vertex, const int32_t *attributes);

/* Makes each triangle's centre, and each vertex, a sample: the patch is part of the source. */
bool patch_sample_itself(patch *piece);

/* For each vertex, the least that it is connected to; NULL when memory runs out. */
uint32_t *patch_find_roots(const patch *piece);
/* Vertex v gets corners[firsts[v]] up to corners[firsts[v + 1]]. `firsts` has room for two more than the vertices. */
void patch_list_corners(const patch *piece, uint32_t *firsts, uint32_t *corners);

#endif
