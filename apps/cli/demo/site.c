#include "demo/site.h"

#include <assert.h>

/* The cover map is finest around the origin, where the camera stands, and spans about 300 m each way. */
#define COVER_FINE_REACH 12.0
#define COVER_CELLS_PER_UNIT (COVER_SIDE / 8.0)

static int cover_cell(double coordinate)
{
    double cell = COVER_SIDE / 2.0 + COVER_CELLS_PER_UNIT * asinh(coordinate / COVER_FINE_REACH);
    return (int)fmin(fmax(cell, 0), COVER_SIDE - 1);
}

static double cover_coordinate(int cell)
{
    return COVER_FINE_REACH * sinh((cell + 0.5 - COVER_SIDE / 2.0) / COVER_CELLS_PER_UNIT);
}

void site_define(site *place, piece kind, surface source)
{
    if (place->status != SCREE_OK) return;
    demo *owner = place->owner;
    assert(owner->asset_count < DEMO_MAX_ASSETS);
    if (place->variants[kind].count++ == 0) place->variants[kind].first_asset = owner->asset_count;
    source.cells = (source.cells + place->coarseness - 1) / place->coarseness;
    place->status = surface_build(place->context, &source, &owner->assets[owner->asset_count++], place->error);
}

void site_put(site *place, piece kind, pose where)
{
    if (place->status != SCREE_OK) return;
    uint32_t asset = place->variants[kind].first_asset + (uint32_t)site_random(place, 0, place->variants[kind].count);
    scree_transform transform = {{{where.x.x, where.y.x, where.z.x, where.origin.x},
                                  {where.x.y, where.y.y, where.z.y, where.origin.y},
                                  {where.x.z, where.y.z, where.z.z, where.origin.z}}};
    place->status = scree_scene_add(place->scene, place->owner->assets[asset], &transform, 1, NULL, place->error);
}

void site_cover(site *place, vector centre, double radius)
{
    double reach = 2 * radius;
    int left = cover_cell(centre.x - reach), right = cover_cell(centre.x + reach), last = cover_cell(centre.z + reach);
    for (int row = cover_cell(centre.z - reach); row <= last; row++) {
        double along = cover_coordinate(row) - centre.z;
        for (int column = left; column <= right; column++) {
            double hidden = ramp(reach, 0.6 * radius, hypot(cover_coordinate(column) - centre.x, along));
            place->cover[row][column] += (float)hidden * (1 - place->cover[row][column]);
        }
    }
}

double site_cover_at(const site *place, vector spot) { return place->cover[cover_cell(spot.z)][cover_cell(spot.x)]; }
