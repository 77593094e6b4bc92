/* The source, snapped to a grid and sorted into the cells of a k-d tree, each small enough for one thread's cache.
 *
 * A cell holds every triangle with a corner in it, so it knows all about the vertices that are at home there. Of the
 * cells that hold a triangle, one owns it. The cells depend on the mesh alone, never on threads or memory. */
#ifndef SCREE_BUILD_SOURCE_H
#define SCREE_BUILD_SOURCE_H

#include "base/mesh_columns.h"
#include "base/spatial.h"
#include "base/spill.h"
#include "build/patch.h"
#include "format/records.h"

#define BUILD_STAGE "Building"
enum { TRIANGLES_PER_SAMPLE = 128 };

/* Its first child follows it. A point at the plane or above goes to the second. */
typedef struct cell_node {
    float plane;
    int axis;      /* Negative for a leaf. */
    uint32_t next; /* The second child, or a leaf's cell. */
} cell_node;

/* Triangles of one cell, in a batch's blob. */
typedef struct cell_run {
    uint32_t batch, first, count;
} cell_run;

typedef struct cell {
    box bounds; /* Without its upper faces. */
    size_t first_run, run_count, triangle_count;
    blob rim;            /* A hash table of rim_entry. */
    uint32_t first_part; /* Its parts that reach other cells are numbered from here. */
} cell;

/* A vertex at home in a cell that other cells' triangles have. There is an entry for each of its normals. */
typedef struct rim_entry {
    float position[3];
    int32_t normal;
    uint32_t part; /* Within the cell, plus 1; 0 for an empty entry. */
} rim_entry;

typedef struct source_mesh {
    const scree_context *context;
    arena *scratch; /* For each thread. */
    const char *name;
    file_header header; /* With what is known of the source and its grid. */
    LIST(cell_node) nodes;
    LIST(cell) cells;
    cell_run *runs;
    blob *batches;
    size_t batch_count;
    blob_store store;
    bool *part_faces_out; /* Of those that span cells: it is closed and faces outward. */
    atomic_uint lost_vertices;
} source_mesh;

/* A triangle is stored as three positions, three sets of given attributes, and a material if there are several. */
static inline uint32_t given_words(const file_header *header)
{
    return attribute_words(header_layout(header)) - !(header->flags & FILE_HAS_NORMALS);
}

static inline uint32_t record_words(const file_header *header)
{
    return 9 + 3 * given_words(header) + (header->material_count > 1);
}

static inline uint32_t cell_of(const source_mesh *source, vec4 point)
{
    const cell_node *node = source->nodes.at;
    while (node->axis >= 0)
        node = point[node->axis] >= node->plane ? source->nodes.at + node->next : node + 1;
    return node->next;
}

static inline bool cell_holds(const cell *own, vec4 point)
{
    ivec4 inside = (point >= own->bounds.low) & (point < own->bounds.high);
    return inside[0] & inside[1] & inside[2];
}

/* The steps, in order. The first chooses the grid and the cells. */
scree_status source_survey(source_mesh *source, const mesh_columns *mesh, double precision, scree_error *error);
bool source_make_cells(source_mesh *source, spatial_item *samples, size_t count);
scree_status source_distribute(source_mesh *source, const mesh_columns *mesh, scree_error *error);
scree_status source_join_rims(source_mesh *source, scree_error *error);

/* The triangles that a cell owns, with normals, and with the vertices that it shares locked. */
scree_status source_load_cell(source_mesh *source, uint32_t number, arena *memory, patch *piece, scree_error *error);

void source_release(source_mesh *source);

#endif
