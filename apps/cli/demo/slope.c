/* A valley strewn with broken rock. Lengths are in metres. */
#include "demo/noise.h"
#include "demo/scenes.h"
#include "demo/surface.h"
#include "failure.h"

enum { ROCK_KINDS = 4, ROCKS_OF_A_KIND = 20000, FRACTURES = 28, VALLEY_RADIUS = 400 };

/* A ball with caps broken off along random planes, then weathered. */
typedef struct rock {
    vector normals[FRACTURES];
    double distances[FRACTURES];
} rock;

static vector rock_point(const void *shape, uint32_t patch, double u, double v)
{
    const rock *stone = shape;
    vector direction = vector_unit(surface_cube_point(patch, u, v));
    double radius = 1.2;
    for (int i = 0; i < FRACTURES; i++) {
        double facing = vector_dot(direction, stone->normals[i]);
        if (facing * radius > stone->distances[i]) radius = stone->distances[i] / facing;
    }
    vector grain = vector_add(vector_scale(direction, 3 * radius), vector_scale(stone->normals[0], 50));
    return vector_scale(direction, radius + 0.045 * noise_fractal(grain, 5));
}

static double ground_height(double x, double z)
{
    double walls = 0.55 * (hypot(x + 0.15 * z, 25) - 25) + 0.0005 * z * z;
    return walls + (2 + 0.3 * walls) * noise_fractal((vector){x / 70, 0.5, z / 70}, 7);
}

static vector ground_point(const void *shape, uint32_t patch, double u, double v)
{
    (void)shape;
    (void)patch;
    /* Finest near the middle, where the camera stands. */
    double x = VALLEY_RADIUS * u * (0.1 + 0.9 * u * u), z = -VALLEY_RADIUS * v * (0.1 + 0.9 * v * v);
    return (vector){x, ground_height(x, z), z};
}

static scree_transform place_rock(uint64_t *random)
{
    double distance = 5 + 0.8 * VALLEY_RADIUS * pow(random_between(random, 0, 1), 2);
    vector spot = vector_turn((vector){0, 0, -distance}, (vector){0, 1, 0}, random_between(random, -60, 60));
    /* Many pebbles and few boulders, and larger ones far away, where pebbles would not show. */
    double size = (0.03 + 0.002 * distance) / sqrt(random_between(random, 0.004, 1));
    spot.y = ground_height(spot.x, spot.z) + 0.2 * size;

    vector axis = random_direction(random);
    double degrees = random_between(random, 0, 360);
    vector sides[3] = {{1.3 * size, 0, 0}, {0, 0.7 * size, 0}, {0, 0, size}};
    scree_transform transform;
    for (int column = 0; column < 4; column++) {
        vector entries = column < 3 ? vector_turn(sides[column], axis, degrees) : spot;
        transform.m[0][column] = entries.x;
        transform.m[1][column] = entries.y;
        transform.m[2][column] = entries.z;
    }
    return transform;
}

static scree_status add_rocks(scree_context *context, uint64_t random, scree_scene *scene, demo *out,
                              scree_error *error)
{
    rock stone;
    for (int i = 0; i < FRACTURES; i++) {
        stone.normals[i] = random_direction(&random);
        stone.distances[i] = random_between(&random, 0.6, 1);
    }
    float grey = (float)random_between(&random, 0.22, 0.45);
    surface skin = {6, 64, rock_point, &stone, {{grey, 0.92F * grey, 0.82F * grey}, .roughness = 0.85F}};
    const scree_asset *asset;
    TRY(surface_build(context, &skin, out, &asset, error));
    for (int i = 0; i < ROCKS_OF_A_KIND; i++) {
        scree_transform transform = place_rock(&random);
        TRY(scree_scene_add(scene, asset, &transform, 1, NULL, error));
    }
    return SCREE_OK;
}

scree_status demo_build_slope(scree_context *context, scree_scene *scene, demo *out, scree_error *error)
{
    out->position = (vector){0, ground_height(0, 0) + 2.5, 0};
    out->focal_point = vector_add(out->position, (vector){2, 1, -40});
    out->view_angle_degrees = 45;
    out->sun_direction = (vector){-0.7, 0.55, 0.25};
    out->haze_distance = 3 * VALLEY_RADIUS;

    surface ground = {1, 256, ground_point, NULL, {{0.2F, 0.17F, 0.13F}, .roughness = 1}};
    const scree_asset *asset;
    TRY(surface_build(context, &ground, out, &asset, error));
    scree_transform identity = scree_transform_identity();
    TRY(scree_scene_add(scene, asset, &identity, 1, NULL, error));
    for (uint64_t kind = 0; kind < ROCK_KINDS; kind++)
        TRY(add_rocks(context, kind, scene, out, error));
    return SCREE_OK;
}
