/* A group's worth of triangles, as the builder and the page codec hold them. */
#ifndef SCREE_FORMAT_INDEXED_MESH_H
#define SCREE_FORMAT_INDEXED_MESH_H

#include "base/memory.h"
#include "format/cluster.h"

/* The places of a triangle's corners are 0, 1 and 2. A corner is its triangle's number times 4, plus its place. */
#define corner_triangle(corner) ((corner) >> 2)
#define corner_place(corner) ((corner)&3)
#define next_place(place) ((1 << (place)) & 3)
#define last_place(place) next_place(next_place(place))

typedef struct indexed_triangle {
    _Alignas(32) uint32_t vertices[3];
    uint16_t material;
    bool one_sided;
    bool removed;
    uint32_t wedges[3]; /* Each belongs to one vertex. */
} indexed_triangle;

typedef struct indexed_mesh {
    attribute_layout layout;
    uint32_t vertex_count, wedge_count, triangle_count;
    vec4 *positions; /* Whole grid steps. */
    indexed_triangle *triangles;
    int32_t *attributes; /* attribute_words(layout) for each wedge. */
} indexed_mesh;

static inline int32_t *wedge_attributes(const indexed_mesh *mesh, uint32_t wedge)
{
    return mesh->attributes + (size_t)wedge * attribute_words(mesh->layout);
}

static inline vec4 corner_position(const indexed_mesh *mesh, const indexed_triangle *triangle, int place)
{
    return mesh->positions[triangle->vertices[place]];
}

static inline vec4 triangle_centre(const indexed_mesh *mesh, const indexed_triangle *triangle)
{
    return (corner_position(mesh, triangle, 0) + corner_position(mesh, triangle, 1) +
            corner_position(mesh, triangle, 2)) *
           (1.0f / 3);
}

/* Twice the area long. */
static inline vec4 triangle_normal(const indexed_mesh *mesh, const indexed_triangle *triangle)
{
    vec4 first = corner_position(mesh, triangle, 0);
    return vec_cross(corner_position(mesh, triangle, 1) - first, corner_position(mesh, triangle, 2) - first);
}

/* Takes clusters out of a mesh, one after another. */
typedef struct cluster_maker {
    const indexed_mesh *mesh;
    /* For each vertex and wedge: the stamp of the last cluster to use it, plus its number there. */
    uint32_t *vertex_marks, *wedge_marks, stamp;
    uint32_t vertices[CLUSTER_MAX_WEDGES + 1]; /* The mesh's number for each of the cluster's. */
    open_cluster open;
} cluster_maker;

/* NULL when memory runs out. */
cluster_maker *cluster_maker_create(const indexed_mesh *mesh, arena *memory);
/* Fills `open` with the triangles that `order` lists, numbering vertices and wedges in order of first use. False when
 * they have too many vertices. */
bool cluster_make(cluster_maker *maker, const uint32_t *order, uint32_t count);

#endif
