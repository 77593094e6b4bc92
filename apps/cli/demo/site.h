/* A scene under construction: a kit of pieces, and the ground that they have covered. Lengths are in metres. */
#ifndef SCREE_CLI_DEMO_SITE_H
#define SCREE_CLI_DEMO_SITE_H

#include "demo/demo.h"
#include "demo/noise.h"
#include "demo/pose.h"

typedef enum piece {
    PIECE_ASHLAR,
    PIECE_SHELTERED_ASHLAR, /* Darker, as it sees less of the sky. */
    PIECE_BROKEN_BLOCK,
    PIECE_BEAM,
    PIECE_FRIEZE,
    PIECE_DRUM,
    PIECE_BROKEN_DRUM,
    PIECE_ECHINUS,
    PIECE_NEAR_BOULDER, /* Fine enough to stand beside the camera. */
    PIECE_BOULDER,
    PIECE_PEBBLE,
    PIECE_GRASS,
    PIECE_SHRUB,
    PIECE_CYPRESS,
    PIECE_MOUNTAIN,
    PIECE_GROUND,
    PIECE_COUNT,
} piece;

enum { COVER_SIDE = 1536 };

typedef struct site {
    scree_context *context;
    scree_scene *scene;
    demo *owner;
    uint32_t coarseness; /* Divides the cells along each side of a patch. */
    uint64_t random;

    /* After a failure, further calls do nothing, so only the end result needs checking. */
    scree_status status;
    scree_error *error;

    struct {
        uint32_t first_asset, count;
    } variants[PIECE_COUNT];
    float cover[COVER_SIDE][COVER_SIDE];
} site;

static inline double site_random(site *place, double low, double high)
{
    return random_between(&place->random, low, high);
}

/* Adds a variant of `kind` to the kit. A kind's variants are added one after another. */
void site_define(site *place, piece kind, surface source);

/* Adds an instance of a random variant. */
void site_put(site *place, piece kind, pose where);

/* Notes that something round hides the sky from the ground at `centre`. */
void site_cover(site *place, vector centre, double radius);

/* 0 in the open, 1 underneath something. */
double site_cover_at(const site *place, vector spot);

#endif
