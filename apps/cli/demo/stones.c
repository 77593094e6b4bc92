/* Every stone is a cube's surface, bent into a form, broken along planes, then weathered and stained. */
#include "demo/stones.h"

enum { MAX_FRACTURES = 30, FLUTES_A_SIDE = 5 };

typedef struct form_point {
    vector position, outward;
    double edge_distance;
    double shelter; /* The share of the sky that the form, or what it is built into, hides. */
} form_point;

typedef struct recipe {
    piece kind;
    form_point (*form)(vector on_cube, vector half);
    vector size;
    const vector *albedo;
    int variants;
    uint32_t cells;
    int fractures;
    double intact;  /* The least share of the stone's reach that a fracture leaves. */
    double wear;    /* The width of chips along edges. */
    double erosion; /* The depth of pits and bedding. */
    double cracks;  /* The depth of the joints that split natural rock. */
} recipe;

typedef struct stone {
    const recipe *model;
    vector albedo;
    vector grain; /* Where in the noise this stone was quarried. */
    vector fracture_normals[MAX_FRACTURES];
    double fracture_distances[MAX_FRACTURES];
} stone;

static vector cube_point(uint32_t patch, double u, double v)
{
    double xyz[3], sign = patch < 3 ? 1 : -1;
    xyz[patch % 3] = sign;
    xyz[(patch + 1) % 3] = sign * u;
    xyz[(patch + 2) % 3] = v;
    return vector_load(xyz);
}

static vector stretched(vector v, vector by) { return (vector){v.x * by.x, v.y * by.y, v.z * by.z}; }

/* Turns gradually round an edge, so that pushing the surface in never tears it. */
static double outward_part(double coordinate, double inset) { return copysign(fmax(0.25 - inset, 0), coordinate); }

static form_point block_form(vector on_cube, vector half)
{
    vector p = stretched(on_cube, half), inset = {half.x - fabs(p.x), half.y - fabs(p.y), half.z - fabs(p.z)};
    vector outward = {outward_part(p.x, inset.x), outward_part(p.y, inset.y), outward_part(p.z, inset.z)};
    double median_inset = fmax(fmin(inset.x, inset.y), fmin(fmax(inset.x, inset.y), inset.z));
    return (form_point){p, vector_unit(outward), median_inset, 0.45 * ramp(-0.4, -1, on_cube.y)};
}

/* An architrave, with a fillet along its top. */
static form_point beam_form(vector on_cube, vector half)
{
    form_point point = block_form(on_cube, half);
    double fillet = ramp(0.66, 0.72, on_cube.y);
    point.position.z *= 1 + 0.12 * fillet;
    point.shelter = 0.5 * (ramp(0.35, 0.7, on_cube.y) * (1 - fillet) + ramp(-0.9, -1, on_cube.y));
    return point;
}

/* Two grooved triglyphs, with sunken metopes between them. */
static form_point frieze_form(vector on_cube, vector half)
{
    form_point point = block_form(on_cube, half);
    double from_triglyph = fabs(fabs(on_cube.x) - 0.5), below_band = ramp(0.8, 0.72, on_cube.y);
    double metope = ramp(0.2, 0.23, from_triglyph), groove = ramp(0.05, 0.01, fabs(from_triglyph - 0.075));
    point.position.z *= 1 - 0.16 * below_band * fmax(metope, groove);
    double recess = fmax(groove, metope * (0.3 + 0.7 * ramp(0.33, 0.22, from_triglyph)));
    point.shelter = 1 - (1 - 0.7 * recess * below_band) * (1 - 0.6 * ramp(-0.2, 1, on_cube.y));
    return point;
}

/* The cube's four sides wrap into a cylinder. `profile` scales its radius. */
static form_point lathe(vector on_cube, vector half, double profile, double flute_depth)
{
    double ring = fmax(fabs(on_cube.x), fabs(on_cube.z));
    bool facing_x = fabs(on_cube.x) == ring;
    double along_side = (facing_x ? on_cube.z : on_cube.x) / fmax(ring, 1e-9);
    double ahead = copysign(cos(along_side * M_PI_4), facing_x ? on_cube.x : on_cube.z);
    double aside = sin(along_side * M_PI_4);
    vector radial = facing_x ? (vector){ahead, 0, aside} : (vector){aside, 0, ahead};

    double flute = fabs(cos(along_side * FLUTES_A_SIDE * M_PI_2)) * ramp(0.7, 1, ring);
    double socket = ramp(0.17, 0.13, ring), side_inset = half.x * (1 - ring),
           end_inset = half.y * (1 - fabs(on_cube.y));
    vector position = vector_scale(radial, half.x * ring * profile * (1 - flute_depth * flute));
    position.y = on_cube.y * half.y * (1 - 0.3 * socket);
    vector outward =
        vector_moved((vector){0, outward_part(on_cube.y, end_inset), 0}, radial, outward_part(1, side_inset));
    return (form_point){position, vector_unit(outward), fmax(side_inset, end_inset),
                        fmax(0.8 * socket, 4.5 * flute_depth * flute)};
}

static form_point drum_form(vector on_cube, vector half)
{
    return lathe(on_cube, half, 1 + (DRUM_TAPER - 1) * (on_cube.y + 1) / 2, 0.075);
}

/* The cushion of a Doric capital, which the abacus overhangs. */
static form_point echinus_form(vector on_cube, vector half)
{
    form_point point = lathe(on_cube, half, 0.68 + 0.32 * sin(0.95 * (on_cube.y + 1)), 0);
    point.shelter = 0.35 + 0.35 * ramp(0, 1, on_cube.y);
    return point;
}

static form_point ball_form(vector on_cube, vector half)
{
    vector direction = vector_unit(on_cube);
    return (form_point){stretched(direction, half), direction, INFINITY, 0.85 * ramp(0.35, -0.35, direction.y)};
}

/* How far toward the centre the fractures move `position`, as a share of the way. */
static double broken_share(const stone *rock, vector position)
{
    double kept = 1;
    for (int i = 0; i < rock->model->fractures; i++) {
        double reach = vector_dot(position, rock->fracture_normals[i]);
        if (reach * kept > rock->fracture_distances[i]) kept = rock->fracture_distances[i] / reach;
    }
    return 1 - kept;
}

static double grain_noise(vector grain, double across, double upward, int octaves)
{
    return noise_fractal(stretched(grain, (vector){across, upward, across}), octaves);
}

static vector stained(vector albedo, vector grain, double upward)
{
    static const vector rust = {0.5, 0.27, 0.11}, crust = {0.17, 0.15, 0.12}, lichen = {0.46, 0.33, 0.1};
    static const vector bloom = {0.66, 0.56, 0.38};
    albedo = vector_mix(albedo, rust, 0.45 * ramp(0, 0.9, grain_noise(grain, 0.9, 1.7, 3)));
    double runoff = grain_noise(grain, 4, 0.6, 4) + 0.5 * grain_noise(grain, 0.7, 0.7, 1);
    albedo = vector_mix(albedo, crust, 0.6 * ramp(0.1, 1.1, runoff));
    double spots = grain_noise(grain, 13, 13, 2), growth = 0.6 * grain_noise(grain, 1.6, 1.6, 2) + 0.2 * upward;
    return vector_mix(albedo, spots > 0 ? lichen : bloom, 0.65 * ramp(0.7, 0.95, fabs(spots) * 0.7 + growth));
}

static surface_point stone_point(const void *shape, uint32_t patch, double u, double v)
{
    const stone *rock = shape;
    const recipe *model = rock->model;
    form_point form = model->form(cube_point(patch, u, v), vector_scale(model->size, 0.5));
    double broken = broken_share(rock, form.position), fresh = ramp(0, 0.03, broken);
    vector position = vector_scale(form.position, 1 - broken), grain = vector_add(position, rock->grain);

    double rough = grain_noise(grain, 5, 5, 4);
    noise_cell flake = noise_cells(vector_scale(vector_moved(grain, Y_AXIS, 0.05 * rough), 3.5));
    double chip = fmax(model->wear * (0.25 + pow(flake.value, 3) + 0.25 * rough) - form.edge_distance, 0) * (1 - fresh);
    double bedding = ramp(0, 0.5, grain_noise(vector_moved(grain, Y_AXIS, 0.2 * grain.x), 0.7, 8, 3));
    double pit = ramp(0.45, 1, grain_noise(grain, 14, 22, 2) + 0.5 * grain_noise(grain, 1.3, 2.5, 1));
    double grit = grain_noise(grain, 30, 30, 1);
    double hollow = 0.55 * bedding + 0.22 * grit + 0.8 * pit + (0.4 + 0.8 * fresh) * rough + fresh * flake.value;
    double depth = 0.6 * chip + model->erosion * hollow;

    double cleft = 0;
    if (model->cracks > 0) {
        vector warped = vector_moved(grain, (vector){1, 0.5, 1}, 0.04 * rough);
        noise_cell slab = noise_cells(stretched(vector_turn(warped, Z_AXIS, 14), (vector){0.8, 3.6, 0.8}));
        cleft = ramp(0.06, 0, slab.border) * ramp(-0.5, 0.3, grain_noise(grain, 1.4, 1.4, 1));
        depth += model->cracks * (slab.value + 0.35 * cleft);
    }

    double joint = ramp(0.4 * model->wear + 0.01, 0, form.edge_distance) * (1 - fresh);
    double open = (1 - form.shelter) * (1 - 0.6 * joint) * (1 - 0.65 * cleft) * (1 - 0.45 * pit) * (1 - 0.16 * bedding);
    vector albedo = stained(rock->albedo, grain, form.outward.y);
    return (surface_point){vector_moved(position, form.outward, -depth),
                           vector_scale(albedo, open * (1 + 0.14 * rough - 0.1 * grit))};
}

static void quarry(site *place, const recipe *model)
{
    for (int variant = 0; variant < model->variants; variant++) {
        stone rock = {.model = model, .grain = random_vector(&place->random, 50)};
        rock.albedo = vector_scale(*model->albedo, 1.1 - 0.35 * variant / model->variants);
        for (int i = 0; i < model->fractures; i++) {
            vector normal = random_direction(&place->random), half = vector_scale(model->size, 0.5);
            vector corner = {copysign(1, normal.x), copysign(1, normal.y), copysign(1, normal.z)};
            vector farthest = model->form(model->form == ball_form ? normal : corner, half).position;
            rock.fracture_normals[i] = normal;
            rock.fracture_distances[i] = vector_dot(normal, farthest) * site_random(place, model->intact, 0.95);
        }
        site_define(place, model->kind, (surface){6, model->cells, stone_point, &rock});
    }
}

void stones_define(site *place)
{
    static const vector honey = {0.72, 0.53, 0.32}, dim = {0.36, 0.25, 0.14}, grey = {0.56, 0.42, 0.26};
    static const vector umber = {0.42, 0.31, 0.19};
    const vector ball = {2.5, 2.5, 2.5};
    const recipe recipes[] = {
        /* Kind, form, size, albedo, variants, cells, fractures, intact, wear, erosion, cracks. */
        {PIECE_ASHLAR, block_form, BLOCK_SIZE, &honey, 4, 32, 2, 0.8, 0.1, 0.018, 0},
        {PIECE_SHELTERED_ASHLAR, block_form, BLOCK_SIZE, &dim, 3, 20, 2, 0.8, 0.1, 0.018, 0},
        {PIECE_BROKEN_BLOCK, block_form, BLOCK_SIZE, &honey, 2, 72, 4, 0.66, 0.13, 0.024, 0},
        {PIECE_BEAM, beam_form, BEAM_SIZE, &honey, 2, 48, 2, 0.85, 0.16, 0.025, 0},
        {PIECE_FRIEZE, frieze_form, BEAM_SIZE, &honey, 1, 64, 1, 0.9, 0.12, 0.018, 0},
        {PIECE_DRUM, drum_form, DRUM_SIZE, &honey, 3, 40, 1, 0.85, 0.1, 0.016, 0},
        {PIECE_BROKEN_DRUM, drum_form, DRUM_SIZE, &honey, 2, 100, 4, 0.66, 0.16, 0.02, 0},
        {PIECE_ECHINUS, echinus_form, ECHINUS_SIZE, &honey, 1, 48, 2, 0.75, 0.1, 0.012, 0},
        {PIECE_NEAR_BOULDER, ball_form, ball, &umber, 1, 208, MAX_FRACTURES, 0.55, 0, 0.024, 0.15},
        {PIECE_BOULDER, ball_form, ball, &grey, 2, 72, MAX_FRACTURES, 0.55, 0, 0.028, 0.13},
        {PIECE_PEBBLE, ball_form, ball, &grey, 4, 32, 20, 0.45, 0, 0.025, 0},
    };
    for (size_t i = 0; i < sizeof recipes / sizeof *recipes; i++)
        quarry(place, &recipes[i]);
}
