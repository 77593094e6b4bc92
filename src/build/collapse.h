/* The state that the parts of the simplifier share, and trying and making one collapse. */
#ifndef SCREE_BUILD_COLLAPSE_H
#define SCREE_BUILD_COLLAPSE_H

#include "build/nearest.h"
#include "build/quadric.h"
#include "build/simplify.h"

/* A corner is its triangle's number times 4, plus 0, 1 or 2. */
#define corner_triangle(corner) ((corner) >> 2)
#define corner_place(corner) ((corner)&3)
#define next_place(place) ((1 << (place)) & 3)

typedef struct mesh_vertex {
    quadric planes;
    uint32_t first_corner, corner_count; /* In `corners`; those of removed triangles linger. */
    uint32_t version;                    /* Rises whenever a collapse moves or removes it. */
    bool locked;
    bool on_feature; /* It ends an open edge or a seam. */
} mesh_vertex;

/* Attributes as numbers: a vec4 each for the normal, the colour and every two UV sets. */
enum { MAX_VALUE_QUADS = 2 + SCREE_MAX_UV_SETS / 2 };

/* The corners around a new vertex that will share one wedge. */
typedef struct wedge_class {
    vec4 sums[MAX_VALUE_QUADS];    /* Of each corner's prediction, less the wedge's value, weighted by area. */
    vec4 squares[MAX_VALUE_QUADS]; /* Of the same, squared. */
    float weight;
    uint32_t wedge;
    uint32_t merged_into; /* A class, which is this one until classes merge. */
} wedge_class;

typedef struct wedge_state {
    uint32_t quads, first_uv_quad;
    vec4 scales[MAX_VALUE_QUADS]; /* Turn squared differences into squared errors. */
    vec4 *values;                 /* `quads` for each wedge. */
    bool *changed;
    uint32_t *joined;   /* By wedge: a forest of those that the collapse joins. */
    uint32_t *class_of; /* By wedge, for the roots of that forest. */
    wedge_class *classes;
    uint32_t class_count;
} wedge_state;

/* One collapse: vertex `from` joins `to`, which moves to `position`. */
typedef struct trial {
    uint32_t from, to;
    vec4 position;
    uint32_t *kept, kept_count;       /* The two vertices' corners in the triangles that remain. */
    uint32_t *removed, removed_count; /* The corners of `from` in the triangles on the edge. */
    bool drops_part;                  /* Nothing remains of the part, and `kept` lists a neighbour's corners instead. */
    vec4 *apexes, *seconds, *thirds;  /* The kept triangles as they would be. */
    triangle_frames *frames;
    vec4 *samples;
    uint32_t sample_count, *owners, *fill;
    float *distances;
    float shading; /* Squared. */
} trial;

typedef struct simplifier {
    patch *piece;
    box limits;
    const nearest_kernels *kernels;
    uint32_t live_triangles;
    mesh_vertex *vertices;
    quadric *features; /* By vertex: planes across open edges and seams. NULL when there are none. */
    uint32_t *corners, corner_count, corner_capacity;
    wedge_state wedges;
    trial trial;
} simplifier;

/* Sets up everything but the wedges' state. Each fails only when memory runs out. */
bool simplifier_begin(simplifier *mesh, const simplify_job *job);
bool wedges_begin(simplifier *mesh);

/* The squared error of collapsing an edge. Past `allowed`, it may be only the part found so far. */
float collapse_try(simplifier *mesh, uint32_t a, uint32_t b, float allowed);
/* Makes the collapse that was last tried, which was within `allowed`. */
bool collapse_make(simplifier *mesh, float allowed);

/* The squared shading error of the trial's new wedges. */
float wedges_try(simplifier *mesh);
void wedges_make(simplifier *mesh, float allowed);
/* Packs the changed values back into the patch. */
void wedges_end(simplifier *mesh);

/* The corner at `from` of another triangle on the edge from `corner` to the next, or UINT32_MAX. */
uint32_t twin_corner(const simplifier *mesh, uint32_t corner, bool *reversed);

#endif
