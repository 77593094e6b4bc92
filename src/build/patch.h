/* A patch is a piece of mesh that one thread works on: a chunk of the source, or a group of clusters. */
#ifndef SCREE_BUILD_PATCH_H
#define SCREE_BUILD_PATCH_H

#include "base/memory.h"
#include "format/cluster.h"

typedef struct patch_triangle {
    uint32_t vertices[3];
    uint16_t material;
    bool one_sided;
    bool removed;
    uint32_t wedges[3];
    /* The points of the source that this triangle answers for. */
    uint32_t first_sample, sample_count;
} patch_triangle;

typedef struct patch {
    arena *memory;
    attribute_layout layout;
    uint32_t vertex_count, wedge_count, triangle_count;
    vec4 *positions; /* Whole grid steps. */
    uint32_t *ids;   /* Vertices of different patches with one id are one vertex. */
    patch_triangle *triangles;
    int32_t *attributes; /* attribute_words(layout) for each wedge. */
    /* The fourth element is the squared distance from the sample's triangle, or 0 until that triangle changes. */
    vec4 *samples;
    uint32_t sample_count, sample_capacity;

    /* For finding vertices and wedges again while the patch is put together. */
    uint32_t *id_slots, id_slot_mask;
    uint32_t *first_wedge, *next_wedge;
} patch;

/* Samples are copied in fours, so this many more are always allocated. */
enum { SAMPLE_SLACK = PACKET };

/* Makes room for at most these many. False when memory runs out. */
bool patch_begin(patch *piece, arena *memory, attribute_layout layout, size_t vertices, size_t wedges,
                 size_t triangles);
uint32_t patch_vertex(patch *piece, uint32_t id, vec4 position);
uint32_t patch_wedge(patch *piece, uint32_t vertex, const int32_t *attributes);

/* Makes room for `count` more samples. The array may move. */
bool patch_reserve_samples(patch *piece, size_t count);

static inline int32_t *patch_attributes(const patch *piece, uint32_t wedge)
{
    return piece->attributes + (size_t)wedge * attribute_words(piece->layout);
}

static inline vec4 patch_corner(const patch *piece, const patch_triangle *triangle, int corner)
{
    return piece->positions[triangle->vertices[corner]];
}

static inline vec4 patch_centre(const patch *piece, const patch_triangle *triangle)
{
    return (patch_corner(piece, triangle, 0) + patch_corner(piece, triangle, 1) + patch_corner(piece, triangle, 2)) *
           (1.0f / 3);
}

/* Twice the area long. */
static inline vec4 patch_normal(const patch *piece, const patch_triangle *triangle)
{
    vec4 first = patch_corner(piece, triangle, 0);
    return vec_cross(patch_corner(piece, triangle, 1) - first, patch_corner(piece, triangle, 2) - first);
}

#endif
