#include "demo/landscape.h"

#define GROUND_RADIUS 5000.0

static double map_noise(vector spot, double width, int octaves)
{
    return noise_fractal((vector){spot.x / width, 0.37, spot.z / width}, octaves);
}

vector landscape_ground(double x, double z)
{
    vector spot = {x, 0, z};
    double from_summit = hypot(x - 12, z + 50), wild = ramp(40, 500, from_summit);
    spot.y = 1.5 * ramp(50, 24, from_summit) - 22 * ramp(70, 420, from_summit) + 0.16 * map_noise(spot, 5, 3);
    if (wild > 0) spot.y += 26 * wild * map_noise(spot, 260, 5);
    return spot;
}

vector landscape_random_spot(site *place, double nearest, double farthest, double degrees)
{
    double distance = nearest * pow(farthest / nearest, site_random(place, 0, 1));
    vector spot = vector_turn((vector){0, 0, -distance}, Y_AXIS, site_random(place, -degrees, degrees));
    return landscape_ground(spot.x, spot.z);
}

/* 0 on bare scree and 1 in grass. */
static double fertility(vector spot) { return ramp(-0.15, 0.5, map_noise(spot, 4.5, 3)); }

/* Rings about the origin, which widen with distance, and spokes, which crowd toward -Z. */
static surface_point ground_point(const void *shape, uint32_t patch, double u, double v)
{
    static const vector dust = {0.52, 0.35, 0.17}, turf = {0.3, 0.2, 0.07}, scrub = {0.1, 0.1, 0.035};
    (void)patch;
    double distance = 4 * (pow(GROUND_RADIUS / 4, (v + 1) / 2) - 0.999);
    double degrees = u == 1 ? -180 : 50 * u + 130 * pow(u, 7);
    vector spot = vector_turn((vector){0, 0, -distance}, Y_AXIS, -degrees);
    spot = landscape_ground(spot.x, spot.z);

    double clods = map_noise(spot, 0.3, 3), far = ramp(60, 300, distance);
    spot.y += 0.025 * clods;
    vector albedo = vector_mix(dust, turf, fertility(spot));
    albedo = vector_mix(albedo, scrub, far * ramp(-0.5, 0.4, map_noise(spot, 70, 3)));
    double open = 1 - 0.85 * site_cover_at(shape, spot) * (1 - far);
    return (surface_point){spot, vector_scale(albedo, open * (1 + 0.2 * clods))};
}

/* Radius 1, and about as high. Each octave of ridges is strongest on the crests of the last. */
static surface_point mountain_point(const void *shape, uint32_t patch, double u, double v)
{
    static const vector forest = {0.08, 0.085, 0.035}, rock = {0.36, 0.3, 0.22};
    (void)shape;
    (void)patch;
    vector at = {2.2 * u + 0.2 * noise_fractal((vector){3 * u, 5, 3 * v}, 2), 2.4, 2.2 * v};
    double ridges = 0, crest = 1;
    for (int octave = 0; octave < 7; octave++) {
        double ridge = pow(1 - fabs(noise_fractal(at, 1)), 2);
        ridges += ridge * crest * pow(0.5, octave);
        crest = fmin(0.35 + ridge * crest, 1);
        at = vector_scale(vector_turn(at, Y_AXIS, 37), 2.1);
    }
    double height = fmax(1 - hypot(u, v), 0) * (0.5 + 0.3 * ridges);
    double bare = ramp(0.15, 0.5, height + 0.25 * (crest - 0.8) + 0.08 * noise_fractal((vector){25 * u, 0, 25 * v}, 3));
    return (surface_point){{u, height, -v}, vector_scale(vector_mix(forest, rock, bare), 0.4 + 0.6 * crest)};
}

static pose any_heading(site *place, vector spot, double width, double height)
{
    return pose_turned(pose_scaled(pose_at(spot), width, height, width), Y_AXIS, site_random(place, 0, 360));
}

static void add_mountains(site *place)
{
    /* Bearing to the right of -Z in degrees, distance, radius and height. */
    static const double peaks[][4] = {
        {-38, 1500, 750, 330},   {-22, 3600, 1700, 850},  {-9, 6000, 2600, 1250}, {4, 4200, 1700, 560},
        {20, 5200, 2500, 1000},  {37, 2600, 1300, 640},   {-13, 1700, 650, 130},  {-33, 6500, 2800, 1750},
        {70, 4000, 2400, 900},   {110, 4500, 2600, 1100}, {150, 4000, 2400, 700}, {-165, 4500, 2600, 1000},
        {-120, 4000, 2400, 800}, {-75, 4000, 2400, 1000},
    };
    site_define(place, PIECE_MOUNTAIN, (surface){1, 400, mountain_point, NULL});
    for (size_t i = 0; i < sizeof peaks / sizeof *peaks; i++) {
        vector foot = vector_turn((vector){0, -60, -peaks[i][1]}, Y_AXIS, -peaks[i][0]);
        site_put(place, PIECE_MOUNTAIN, any_heading(place, foot, peaks[i][2], peaks[i][3]));
    }
}

static void add_rock(site *place, vector spot, double radius)
{
    pose rock = any_heading(place, spot, radius, radius * site_random(place, 0.55, 0.9));
    vector tilt = random_direction(&place->random);
    rock = pose_turned(pose_moved(rock, 0, 0.15, 0), tilt, site_random(place, 0, 22));
    piece boulder = hypot(spot.x, spot.z) < 20 ? PIECE_NEAR_BOULDER : PIECE_BOULDER;
    site_put(place, radius > 0.3 ? boulder : PIECE_PEBBLE, rock);
    if (radius > 0.09) site_cover(place, spot, 0.85 * radius);
}

static void add_plant(site *place, piece kind, vector spot, double height)
{
    site_put(place, kind, any_heading(place, spot, height * site_random(place, 0.85, 1.2), height));
    site_cover(place, spot, height * (kind == PIECE_CYPRESS ? 0.1 : 0.7));
}

/* What frames the picture, each as x, z and size. */
static void add_landmarks(site *place)
{
    static const double boulders[][3] = {{-4.5, -9, 1.15},  {-2.9, -8.6, 0.45}, {5.3, -9.4, 0.4}, {9.4, -15, 1.2},
                                         {-11.5, -23, 1.5}, {-14.5, -26, 2.2},  {15, -24, 1.3},   {1.4, -8.9, 0.33}};
    static const double cypresses[][3] = {{31, -50, 17},  {34, -57, 14},  {29.5, -44, 11}, {-22, -70, 15},
                                          {-25, -74, 11}, {-46, -76, 14}, {-43, -79, 10}};
    for (size_t i = 0; i < sizeof boulders / sizeof *boulders; i++)
        add_rock(place, landscape_ground(boulders[i][0], boulders[i][1]), boulders[i][2]);
    for (size_t i = 0; i < sizeof cypresses / sizeof *cypresses; i++)
        add_plant(place, PIECE_CYPRESS, landscape_ground(cypresses[i][0], cypresses[i][1]), cypresses[i][2]);
}

static void scatter_large(site *place)
{
    for (int i = 0; i < 9000; i++) {
        vector spot = landscape_random_spot(place, 14, 1200, 180);
        double distance = hypot(spot.x, spot.z), size = pow(site_random(place, 0.04, 1), -0.5);
        if (site_cover_at(place, spot) > 0.3 || distance < site_random(place, 0, 130)) continue;
        if (fertility(spot) < 0.5)
            add_rock(place, spot, size * fmin(0.15 + 0.004 * distance, 1.2));
        else if (distance > 160 && i % 5 == 0)
            add_plant(place, PIECE_CYPRESS, spot, site_random(place, 8, 15));
        else
            add_plant(place, PIECE_SHRUB, spot, fmin(0.3 + 0.012 * distance, 5) * site_random(place, 0.6, 1.4));
    }
}

static void scatter_small(site *place)
{
    for (int i = 0; i < 160000; i++) {
        vector spot = landscape_random_spot(place, 5, 140, i % 4 ? 42 : 180);
        /* Larger far away, where small ones would not show. */
        double distance = hypot(spot.x, spot.z), size = 0.011 + 0.0007 * distance;
        double growth = fertility(spot) * ramp(0.9, 0.3, site_cover_at(place, spot));
        if (site_random(place, 0, 1) < growth * fmin(0.008 * distance, 0.4)) {
            double height = site_random(place, 0.2, 0.5);
            site_put(place, PIECE_GRASS, any_heading(place, spot, height * (1 + 0.012 * distance), height));
        } else if (site_random(place, 0, 1) > 0.8 * growth && site_cover_at(place, spot) < 0.8) {
            add_rock(place, spot, size * pow(site_random(place, 0.004, 1), -0.42));
        }
    }
}

void landscape_add(site *place)
{
    add_mountains(place);
    add_landmarks(place);
    scatter_large(place);
    scatter_small(place);
    site_define(place, PIECE_GROUND, (surface){1, 384, ground_point, place});
    site_put(place, PIECE_GROUND, pose_at((vector){0, 0, 0}));
}
