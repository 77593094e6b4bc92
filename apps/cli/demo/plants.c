#include "demo/plants.h"

enum { BLADES = 70, LEAVES_A_CLUMP = 40 };

/* A patch is one blade of a tuft. `shape` is the colour of the tips. */
static surface_point blade_point(const void *shape, uint32_t patch, double u, double v)
{
    uint64_t random = patch;
    vector lean = vector_turn(X_AXIS, Y_AXIS, random_between(&random, 0, 360));
    vector across = vector_turn(lean, Y_AXIS, random_between(&random, 40, 140));
    double spread = random_between(&random, 0.05, 1), length = random_between(&random, 0.45, 1), rise = (v + 1) / 2;
    vector spine = vector_scale(lean, spread * (0.25 + 0.7 * length * rise * rise));
    spine.y = length * rise * (1 - 0.35 * spread * rise);
    double open = (0.2 + 0.8 * ramp(0, 0.55, spine.y)) * random_between(&random, 0.7, 1.15);
    return (surface_point){vector_moved(spine, across, 0.016 * u * (1.1 - rise)),
                           vector_scale(*(const vector *)shape, open)};
}

typedef struct crown {
    double radius, pointedness;
    vector clump_size;
    double leaf_size;
    vector albedo;
} crown;

/* A patch is one leaf, on a clump on the crown's outline. */
static surface_point leaf_point(const void *shape, uint32_t patch, double u, double v)
{
    const crown *plant = shape;
    uint64_t clump = patch / LEAVES_A_CLUMP, leaf = ~(uint64_t)patch;
    vector radial = vector_turn(X_AXIS, Y_AXIS, random_between(&clump, 0, 360));
    double height = pow(random_between(&clump, 0, 1), 1.2), reach = random_between(&clump, 0.55, 1);
    double outline = pow(1 - height * height, plant->pointedness) * (0.6 + 0.4 * ramp(0, 0.2, height));
    vector centre = vector_moved((vector){0, height, 0}, radial, plant->radius * outline * reach);

    vector side = random_direction(&leaf), size = plant->clump_size;
    centre = vector_add(centre, (vector){side.x * size.x, side.y * size.y, side.z * size.z});
    /* Leaves face mostly outward, so that the crown as a whole has a lit side. */
    vector facing = vector_add(vector_moved(radial, side, 0.6), random_vector(&leaf, 0.4));
    vector across = vector_unit(vector_cross(random_direction(&leaf), facing));
    vector along = vector_unit(vector_cross(facing, across));
    vector position =
        vector_moved(centre, vector_moved(vector_scale(across, (u - v) / 2), along, u + v), plant->leaf_size);
    double open = reach * reach * (0.65 + 0.35 * side.y) * (0.45 + 0.55 * ramp(0, 0.6, height));
    return (surface_point){position, vector_scale(plant->albedo, open)};
}

void plants_define(site *place)
{
    static const vector grasses[] = {{0.68, 0.49, 0.21}, {0.52, 0.36, 0.14}, {0.34, 0.28, 0.1}};
    for (size_t i = 0; i < sizeof grasses / sizeof *grasses; i++)
        site_define(place, PIECE_GRASS, (surface){BLADES, 3, blade_point, &grasses[i]});

    static const crown shrub = {0.85, 0.5, {0.17, 0.17, 0.17}, 0.025, {0.27, 0.26, 0.11}};
    static const crown cypress = {0.085, 0.9, {0.016, 0.04, 0.016}, 0.005, {0.17, 0.19, 0.075}};
    site_define(place, PIECE_SHRUB, (surface){200 * LEAVES_A_CLUMP / place->coarseness, 1, leaf_point, &shrub});
    site_define(place, PIECE_CYPRESS, (surface){400 * LEAVES_A_CLUMP / place->coarseness, 1, leaf_point, &cypress});
}
