/* A cell's triangles, read back and connected by position. */
#ifndef SCREE_BUILD_OPEN_CELL_H
#define SCREE_BUILD_OPEN_CELL_H

#include "build/source.h"

enum { MAX_SECTORS = 32 };

/* What a vertex is to the cell. */
enum {
    VERTEX_AWAY = 1,    /* Its home is another cell. */
    VERTEX_OWNED = 2,   /* A triangle of this cell's has it. */
    VERTEX_VISITED = 4, /* A triangle of another's has it. */
};

/* A part is closed when each edge is walked as often one way as the other, and then a sum of hashes over its directed
 * edges cancels. It faces outward when its volume is positive. Both sums wrap around, so their order is free. */
typedef struct part_sums {
    uint64_t edges, volume;
} part_sums;

static inline bool faces_outward(part_sums sums) { return sums.edges == 0 && (int64_t)sums.volume > 0; }

typedef struct open_cell {
    const source_mesh *source;
    patch piece;             /* Without wedges. Other cells' triangles are marked as removed. */
    const int32_t **records; /* By triangle. */
    uint8_t *roles;          /* By vertex. */
    uint32_t *parts;         /* By vertex. The parts that reach other cells come first. */
    part_sums *sums;         /* By part, over this cell's triangles. */
    uint32_t open_part_count, lost_vertices;
    uint32_t *first_corners, *corners; /* Around each vertex. With these, cell_list_corners makes the next. */
    vec4 *face_normals;
} open_cell;

static inline bool is_on_rim(uint8_t role) { return (role & (VERTEX_AWAY | VERTEX_VISITED)) == VERTEX_VISITED; }
static inline bool is_borrowed(uint8_t role)
{
    return (role & (VERTEX_AWAY | VERTEX_OWNED)) == (VERTEX_AWAY | VERTEX_OWNED);
}

scree_status cell_open(const source_mesh *source, uint32_t number, arena *memory, open_cell *out, scree_error *error);
/* These two fail only when memory runs out. */
bool cell_find_parts(open_cell *opened);
bool cell_list_corners(open_cell *opened);

/* The normals of a vertex at home, for a source without its own. Returns their number, and gives each of the vertex's
 * corners its place among them in `sectors`, when there are several. */
int cell_vertex_normals(const open_cell *opened, uint32_t vertex, int32_t normals[MAX_SECTORS], uint8_t *sectors);
/* The place of the normal that suits a face best. */
int closest_normal(const int32_t *normals, int count, vec4 face_normal);

/* Looks a vertex up on the rim of its home. Gives its part's number among all that span cells, and its normals. */
scree_status rim_find(const source_mesh *source, vec4 position, uint32_t *part, int32_t normals[MAX_SECTORS],
                      int *normal_count, scree_error *error);

#endif
