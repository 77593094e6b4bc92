#include "demo/noise.h"

#define GOLDEN_GAMMA 0x9E3779B97F4A7C15U

/* SplitMix64's finalizer, scaled to [0, 1). */
static double scramble(uint64_t bits)
{
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9U;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EBU;
    return (double)((bits ^ bits >> 31) >> 11) * 0x1p-53;
}

double random_between(uint64_t *state, double low, double high)
{
    *state += GOLDEN_GAMMA;
    return low + (high - low) * scramble(*state);
}

vector random_vector(uint64_t *state, double reach)
{
    double xyz[3];
    for (int axis = 0; axis < 3; axis++)
        xyz[axis] = random_between(state, -reach, reach);
    return vector_load(xyz);
}

vector random_direction(uint64_t *state)
{
    double height = random_between(state, -1, 1);
    double angle = random_between(state, 0, 2 * M_PI), radius = sqrt(1 - height * height);
    return (vector){radius * cos(angle), height, radius * sin(angle)};
}

static double value_noise(vector point)
{
    double xyz[3], blend[3];
    uint64_t cell = 0;
    vector_store(point, xyz);
    for (int axis = 0; axis < 3; axis++) {
        double whole = floor(xyz[axis]), part = xyz[axis] - whole;
        blend[axis] = part * part * (3 - 2 * part);
        cell += (uint64_t)(int64_t)whole << 21 * axis;
    }

    double sum = 0;
    for (int corner = 0; corner < 8; corner++) {
        uint64_t key = cell;
        double weight = 1;
        for (int axis = 0; axis < 3; axis++) {
            uint64_t far = corner >> axis & 1;
            key += far << 21 * axis;
            weight *= far ? blend[axis] : 1 - blend[axis];
        }
        sum += weight * scramble(key + GOLDEN_GAMMA);
    }
    return 2 * sum - 1;
}

double noise_fractal(vector point, int octaves)
{
    double sum = 0;
    for (int octave = 0; octave < octaves; octave++) {
        sum += ldexp(value_noise(point), -octave);
        /* Each octave is turned, so that the lattice never lines up with the last one's. */
        point = (vector){1.6 * point.y + 1.2 * point.z + 7.3, 1.6 * point.z - 1.2 * point.y + 1.9, 2 * point.x + 4.1};
    }
    return sum;
}

noise_cell noise_cells(vector point)
{
    double nearest = INFINITY, second = INFINITY, value = 0;
    /* Seeds stay near the middle of their lattice cubes, so the eight around the point are enough. */
    for (int corner = 0; corner < 8; corner++) {
        vector cube = {floor(point.x) + (corner & 1), floor(point.y) + (corner >> 1 & 1),
                       floor(point.z) + (corner >> 2)};
        uint64_t random = (uint64_t)(int64_t)vector_dot(cube, (vector){1, 0x1p16, 0x1p32});
        vector offset = vector_subtract(vector_add(cube, random_vector(&random, 0.36)), point);
        double squared = vector_dot(offset, offset);
        second = fmin(second, fmax(nearest, squared));
        if (squared < nearest) {
            nearest = squared;
            value = random_between(&random, 0, 1);
        }
    }
    return (noise_cell){(second - nearest) / 2, value};
}
