/* The lines of an OBJ file that one job parses.
 *
 * Pieces are first only counted. Each then knows its first line and how many vertices precede it, so it can resolve
 * negative indices, name places in messages and write its vertices where they belong. */
#ifndef SCREE_IMPORT_OBJ_PIECE_H
#define SCREE_IMPORT_OBJ_PIECE_H

#include "base/memory.h"
#include "import/colors.h"
#include "import/draft.h"
#include "import/text.h"

#include <math.h>

#define OBJ_NO_INDEX UINT32_MAX

/* The first three are also the parts of a face's corner, in order. */
typedef enum obj_keyword {
    OBJ_POSITION,
    OBJ_UV,
    OBJ_NORMAL,
    OBJ_FACE,
    OBJ_USE_MATERIAL,
    OBJ_LIBRARY,
    OBJ_PAINT, /* ZBrush's #MRGB. */
    OBJ_SURFACE,
    OBJ_IGNORED,
    OBJ_COMMENT,
    OBJ_UNKNOWN,
} obj_keyword;
enum { OBJ_PARTS = OBJ_FACE };

/* A statement whose meaning depends on those of earlier pieces. */
typedef struct obj_event {
    obj_keyword keyword;
    uint32_t triangles_before; /* In the piece. */
    uint64_t line;
    text_span text;
} obj_event;

/* Faces may come before their vertices, so indices are checked at the end, by the highest. */
typedef struct obj_usage {
    uint32_t highest; /* Counted from 1. */
    uint64_t highest_line;
    bool any_missing;
    bool any_own; /* Some index is not that of the corner's position. */
} obj_usage;

typedef struct obj_bounds {
    double low[3], high[3];
    double float_error; /* The most that rounding to a float moves a coordinate. */
} obj_bounds;

typedef struct obj_color {
    float rgba[COLOR_CHANNELS];
} obj_color;

typedef struct obj_piece {
    _Alignas(64) const scree_context *context;
    const char *path;
    text_span text;

    /* Counting sets these to the piece's own totals. For parsing they start as the totals before it. */
    uint64_t line, counts[OBJ_PARTS];
    char *values[OBJ_PARTS]; /* Where the next of each goes. */

    uint64_t first_vertex;
    LIST(obj_color) colors;            /* Up to the last vertex that has one. */
    LIST(uint32_t) indices[OBJ_PARTS]; /* Each up to the last corner that has one. */
    LIST(fan_run) fans;                /* With triangles counted from the piece's first. */
    LIST(obj_event) events;
    obj_usage usage[OBJ_PARTS];
    obj_bounds bounds;
} obj_piece;

/* Stands for vertices without a colour. */
static inline obj_color obj_white(void) { return (obj_color){{INFINITY, INFINITY, INFINITY, INFINITY}}; }

static inline obj_bounds obj_bounds_empty(void)
{
    return (obj_bounds){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}, 0};
}

static inline const char *obj_part_name(int part)
{
    return part == OBJ_POSITION ? "vertex" : part == OBJ_UV ? "UV" : "normal";
}

obj_keyword obj_keyword_of(text_span word);

/* Whether a backslash joins the line that ends at `end` to the next. Looks back no further than `begin`. */
bool obj_line_continues(const char *begin, const char *end);

void obj_piece_count(obj_piece *piece);
scree_status obj_piece_parse(obj_piece *piece, scree_error *error);
void obj_piece_release(obj_piece *piece);

#endif
