/* The state that the parts of the simplifier share, and trying and making one collapse. */
#ifndef SCREE_BUILD_COLLAPSE_H
#define SCREE_BUILD_COLLAPSE_H

#include "base/spatial.h"
#include "build/nearest.h"
#include "build/quadric.h"
#include "build/simplify.h"

/* A vertex with more triangles than this stays put, so that collapses onto it need not look at them all. */
enum { CROWDED = 40 };

typedef enum vertex_hold { HOLD_NONE, HOLD_CROWDED, HOLD_LOCKED } vertex_hold;

typedef struct mesh_vertex {
    quadric planes;
    uint32_t first_corner, corner_count; /* In `corners`; those of removed triangles linger. */
    uint32_t version;                    /* Rises whenever a collapse moves or removes it. */
    uint8_t hold;
    bool on_feature; /* It ends an open edge or a seam. */
} mesh_vertex;

/* Attributes as numbers: a vec4 each for the normal, the colour and every two UV sets. */
enum { MAX_VALUE_QUADS = 2 + SCREE_MAX_UV_SETS / 2 };

/* The corners around a new vertex that will share one wedge. */
typedef struct wedge_class {
    vec4 sums[MAX_VALUE_QUADS];    /* Of each corner's prediction, less the wedge's value, weighted by area. */
    vec4 squares[MAX_VALUE_QUADS]; /* Of the same, squared. */
    vec4 lost;                     /* By quad: the squared differences that the joined wedges had already hidden. */
    float weight;
    uint32_t wedge;
    uint32_t merged_into; /* A class, which is this one until classes merge. */
} wedge_class;

typedef struct wedge_state {
    uint32_t quads, first_uv_quad;
    vec4 scales[MAX_VALUE_QUADS]; /* Turn squared differences into squared errors. */
    vec4 *values;                 /* `quads` for each wedge. */
    vec4 *lost;                   /* By wedge, as in a class. */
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
    bool fixed; /* `to` stays where and as it is. */
    /* The corners of the triangles that may take the samples. The first `moved_count` go to `position`. */
    uint32_t *kept, kept_count, moved_count;
    uint32_t *removed, removed_count; /* The corners of `from` in the triangles on the edge. */
    vec4 *apexes, *seconds, *thirds;  /* The kept triangles as they would be. */
    vec4 *olds;                       /* Their apexes as they are. */
    vec4 *probes;                     /* Two points on each of the moved ones. */
    float *probe_distances;
    uint32_t *probe_owners;
    triangle_frames *frames;
    vec4 *samples;
    uint32_t sample_count, *owners, *ranks, *fill;
    float *distances;
    float shading; /* Squared. */
} trial;

typedef struct simplifier {
    patch *piece;
    box limits;
    const nearest_kernels *kernels;
    uint32_t live_triangles;
    mesh_vertex *vertices;
    float *bulges;     /* By triangle: about how far it stands from the patch as that began, squared. */
    quadric *features; /* By vertex: planes across open edges and seams. NULL when there are none. */
    uint32_t *corners, *spare_corners, corner_count, corner_capacity;
    spatial_item *nearby; /* The vertices in compact runs, once a loose part has been tried. */
    box *nearby_runs;
    uint32_t *loose_roots; /* By vertex: its part's, or UINT32_MAX when that is not loose. NULL when none is. */
    double loose_area;
    wedge_state wedges;
    trial trial;
} simplifier;

static inline vec4 clamped_to(box limits, vec4 point) { return vec_min(vec_max(point, limits.low), limits.high); }

/* From 2^23 on, rounding moves odd numbers outward, so the result is clamped again. */
static inline vec4 nearest_grid_point(const simplifier *work, vec4 point)
{
    return clamped_to(work->limits, __builtin_convertvector(vec_round(clamped_to(work->limits, point)), vec4));
}

/* Each fails only when memory runs out. */
bool simplifier_begin(simplifier *work, patch *piece, box limits);
bool loose_parts_begin(simplifier *work);
bool loose_parts_grow(simplifier *work, float most_moved);
bool wedges_begin(simplifier *work);

/* The squared error of collapsing an edge. Past `allowed`, it may be only the part found so far. */
float collapse_try(simplifier *work, uint32_t a, uint32_t b, float allowed);
/* Makes the collapse that was last tried, which was within `allowed`. */
bool collapse_make(simplifier *work, float allowed);

/* When a whole part would go, makes the triangles around the nearest other vertex the kept ones. */
bool find_neighbours(simplifier *work);

/* The squared shading error of the trial's new wedges. */
float wedges_try(simplifier *work);
void wedges_make(simplifier *work, float allowed);
/* Packs the changed values back into the patch. */
void wedges_end(simplifier *work);

/* The corner at `from` of another triangle on the edge from `corner` to the next, or UINT32_MAX. */
uint32_t twin_corner(const simplifier *work, uint32_t corner, bool *reversed);

#endif
