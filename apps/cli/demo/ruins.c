#include "demo/ruins.h"

#include "demo/landscape.h"
#include "demo/stones.h"

#include <string.h>

enum { DRUMS = 6, STEPS = 4, FRONT_BAYS = 5, FLANK_BAYS = 11 };
#define BAY (BEAM_SIZE.x)
#define STEP_RISE 0.48
#define ABACUS_HEIGHT 0.42
#define COLUMN_HEIGHT (DRUMS * DRUM_SIZE.y + ECHINUS_SIZE.y + ABACUS_HEIGHT)
#define CORNICE_HEIGHT 0.45

/* Centuries leave no stone quite where it was set. Half are turned round, to hide the repetition. */
static void lay(site *place, piece kind, pose where)
{
    where.origin = vector_add(where.origin, random_vector(&place->random, 0.018));
    double askew = site_random(place, -0.8, 0.8);
    site_put(place, kind, pose_turned(where, where.y, askew + 180 * floor(site_random(place, 0, 2))));
}

static void lay_block(site *place, piece kind, pose centre, vector size)
{
    lay(place, kind, pose_scaled(centre, size.x / BLOCK_SIZE.x, size.y / BLOCK_SIZE.y, size.z / BLOCK_SIZE.z));
}

/* Blocks of about `size`, filling `length` along x from the middle of the first one's end face. */
static void lay_course(site *place, piece kind, pose start, double length, vector size)
{
    for (double done = 0; done < length;) {
        vector block = {size.x * site_random(place, 0.75, 1.25), size.y, size.z};
        bool last = length - done < block.x + 0.5 * size.x;
        if (last) block.x = length - done;
        lay_block(place, kind, pose_moved(start, done + block.x / 2, 0, 0), block);
        done = last ? length : done + block.x;
    }
}

/* Each digit of `heights` is the number of courses, times `scale`, that stand over its share of the length. */
static void add_wall(site *place, piece kind, pose foot, double length, const char *heights, double scale)
{
    vector size = BLOCK_SIZE;
    for (int course = 0; course < 9 * scale; course++)
        for (int block = 0; block < (int)(length / size.x); block++) {
            double x = (block + 0.5 + 0.5 * (course % 2)) * size.x;
            double standing = scale * (heights[(size_t)(x / (length + 1) * (double)strlen(heights))] - '0');
            if (course + 1 <= standing) lay(place, kind, pose_moved(foot, x, (course + 0.5) * size.y, 0));
        }
}

static void add_capital(site *place, pose foot)
{
    site_put(place, PIECE_ECHINUS, pose_moved(foot, 0, ECHINUS_SIZE.y / 2, 0));
    lay_block(place, PIECE_ASHLAR, pose_moved(foot, 0, ECHINUS_SIZE.y + ABACUS_HEIGHT / 2, 0),
              (vector){2.3, ABACUS_HEIGHT, 2.3});
}

/* More than DRUMS is a whole column. */
static void add_column(site *place, pose foot, int drums)
{
    for (int i = 0; i < drums && i < DRUMS; i++) {
        double width = pow(DRUM_TAPER, i);
        pose drum = pose_scaled(pose_moved(foot, 0, (i + 0.5) * DRUM_SIZE.y, 0), width, 1.01, width);
        /* Quarter turns keep the flutes in line. */
        drum = pose_turned(drum, Y_AXIS, 90 * floor(site_random(place, 0, 2)));
        lay(place, i == drums - 1 || site_random(place, 0, 1) < 0.06 ? PIECE_BROKEN_DRUM : PIECE_DRUM, drum);
    }
    if (drums > DRUMS) add_capital(place, pose_moved(foot, 0, DRUMS * DRUM_SIZE.y, 0));
}

/* `columns` gives the drums of each, and `bays` how many of architrave, frieze and cornice span to the next. */
static void add_colonnade(site *place, pose foot, const char *columns, const char *bays)
{
    for (int i = 0; columns[i]; i++) {
        add_column(place, pose_moved(foot, i * BAY, 0, 0), columns[i] - '0');
        pose top = pose_moved(foot, (i + 0.5) * BAY, COLUMN_HEIGHT, 0);
        if (bays[i] >= '1') lay(place, PIECE_BEAM, pose_moved(top, 0, BEAM_SIZE.y / 2, 0));
        if (bays[i] >= '2') lay(place, PIECE_FRIEZE, pose_moved(top, 0, 1.5 * BEAM_SIZE.y, 0));
        if (bays[i] >= '3')
            lay_course(place, PIECE_ASHLAR, pose_moved(top, -BAY / 2, 2 * BEAM_SIZE.y + CORNICE_HEIGHT / 2, 0), BAY,
                       (vector){1.3, CORNICE_HEIGHT, 2.4});
    }
}

/* The part of the gable from its left corner to `length`. */
static void add_pediment(site *place, pose corner, double length)
{
    const double degrees = 15, slope = tan(degrees * M_PI / 180), rise = 0.45;
    for (int course = 0; course < 6; course++) {
        double start = (course + 0.6) * rise / slope, end = length + 1.6 - 0.45 * course;
        lay_course(place, PIECE_SHELTERED_ASHLAR, pose_moved(corner, start, (course + 0.5) * rise, 0), end - start,
                   (vector){1.3, rise, 1});
    }
    pose raking = pose_turned(pose_moved(corner, 0, 0.15, 0), corner.z, degrees);
    lay_course(place, PIECE_ASHLAR, raking, length, (vector){1.4, CORNICE_HEIGHT, 2.4});
}

/* One side of the platform, from the foot of its first column. */
static void add_steps(site *place, pose foot, double length)
{
    for (int step = 0; step < STEPS; step++) {
        double out = 1.2 + 0.75 * step, depth = step ? 1.1 : 2.4;
        lay_course(place, PIECE_ASHLAR, pose_moved(foot, -out, -(step + 0.5) * STEP_RISE, out - depth / 2),
                   length + 2 * out - depth, (vector){1.8, STEP_RISE, depth});
    }
    for (int metre = -2; metre < length + 2; metre++)
        site_cover(place, pose_moved(foot, metre, 0, 1.5).origin, 1.3);
}

/* `corner` is the foot of the front's left column. */
static void add_temple(site *place, pose corner)
{
    /* The front, then counter-clockwise from above. */
    static const char *const sides[4][2] = {
        {"77777", "33320"}, {"42777731777", "00121000112"}, {"77747", "21000"}, {"77352137777", "10000001233"}};
    pose side = corner;
    for (int i = 0; i < 4; i++) {
        double length = BAY * (double)strlen(sides[i][0]);
        add_steps(place, side, length);
        add_colonnade(place, side, sides[i][0], sides[i][1]);
        side = pose_turned(pose_moved(side, length, 0, 0), Y_AXIS, 90);
    }
    /* Closes the notch where two entablatures meet. */
    for (int course = 0; course < 3; course++)
        lay_block(place, PIECE_ASHLAR, pose_moved(corner, -0.05, COLUMN_HEIGHT + 0.4 + 0.8 * course, 0.05),
                  (vector){1.6, 0.8, 1.6});
    pose eaves = pose_moved(corner, 0, COLUMN_HEIGHT + 2 * BEAM_SIZE.y + CORNICE_HEIGHT, 0);
    lay_block(place, PIECE_ASHLAR, pose_moved(eaves, 0, -CORNICE_HEIGHT / 2, 0), (vector){2.5, CORNICE_HEIGHT, 2.5});
    add_pediment(place, pose_moved(eaves, -1.2, 0, 0), 11);

    for (int row = 1; row < 2 * FLANK_BAYS; row++)
        lay_course(place, PIECE_SHELTERED_ASHLAR, pose_moved(corner, 1, -0.3, -row * BAY / 2), FRONT_BAYS * BAY - 2,
                   (vector){2, STEP_RISE, BAY / 2});
    pose cella = pose_moved(corner, BAY, 0, -1.6 * BAY);
    add_wall(place, PIECE_SHELTERED_ASHLAR, cella, 3 * BAY, "99800653", 1.25);
    add_wall(place, PIECE_SHELTERED_ASHLAR, pose_turned(cella, Y_AXIS, 90), 7 * BAY, "9987654432211", 1.25);
}

/* Each character of `spans` is an arch: 2 carries its channel, 1 is a bare ring, and 0 has fallen. */
static void add_aqueduct(site *place, pose springing, const char *spans)
{
    enum { VOUSSOIRS = 13 };
    const double radius = 2.6, pier = 1.8, pitch = 2 * radius + pier, ring = 0.9, depth = 1.9, rise = 0.7;
    for (int i = 0; spans[i]; i++) {
        pose centre = pose_moved(springing, i * pitch, 0, 0), top = pose_moved(centre, -pitch / 2, 0, 0);
        double height = top.origin.y - landscape_ground(top.origin.x, top.origin.z).y;
        for (int course = 0; course * rise < height; course++) {
            double width = course ? pier : pier + 0.5;
            lay_course(place, PIECE_ASHLAR, pose_moved(top, -width / 2, -(course + 0.5) * rise, 0), width,
                       (vector){course % 2 ? 0.9 : 2, rise, depth + width - pier});
        }
        for (int stone = 0; stone < (spans[i] == '0' ? 3 : VOUSSOIRS); stone++) {
            pose spoke = pose_turned(centre, centre.z, 90 - 180 * (stone + 0.5) / VOUSSOIRS);
            lay_block(place, PIECE_ASHLAR, pose_moved(spoke, 0, radius + ring / 2, 0),
                      (vector){M_PI * (radius + ring) / VOUSSOIRS, ring, depth + 0.2});
        }
        for (int course = 1; spans[i] == '2' && course < 7; course++) {
            double y = (course + 0.5) * rise, gap = sqrt(fmax(pow(radius + ring / 2, 2) - y * y, 0));
            vector size = {1.3, rise, course == 6 ? depth + 0.5 : depth};
            lay_course(place, PIECE_ASHLAR, pose_moved(centre, -pitch / 2, y, 0), pitch / 2 - gap, size);
            lay_course(place, PIECE_ASHLAR, pose_moved(centre, gap, y, 0), pitch / 2 - gap, size);
        }
    }
}

/* On the ground, with its centre `lift` above it. */
static pose fallen(site *place, vector spot, double lift, double heading, double radius)
{
    site_cover(place, spot, radius);
    spot = vector_moved(landscape_ground(spot.x, spot.z), Y_AXIS, lift);
    return pose_turned(pose_at(spot), Y_AXIS, heading);
}

static void add_fallen_drum(site *place, vector spot, double heading, double tilt)
{
    pose drum = fallen(place, spot, 0.58, heading, 0.8);
    drum = pose_turned(drum, drum.z, tilt);
    site_put(place, PIECE_BROKEN_DRUM,
             pose_scaled(pose_turned(drum, drum.y, site_random(place, 0, 360)), 0.85, 0.85, 0.85));
}

static void add_fallen_block(site *place, vector spot, double size)
{
    pose block = fallen(place, spot, 0.22 * size, site_random(place, 0, 360), 0.65 * size);
    vector axis = random_direction(&place->random);
    site_put(place, PIECE_BROKEN_BLOCK,
             pose_scaled(pose_turned(block, axis, site_random(place, 5, 35)), size, size, size));
}

static void add_debris(site *place, pose temple)
{
    /* A column that toppled toward the camera, its drums still in order. */
    for (int i = 0; i < DRUMS; i++) {
        double heading = site_random(place, -40, -14);
        add_fallen_drum(place, (vector){-1.5 - 1.15 * i, 0, -12 - 1.15 * i}, heading, site_random(place, 74, 92));
    }
    add_fallen_drum(place, (vector){3.6, 0, -17}, 20, 14);
    add_fallen_block(place, (vector){0.5, 0, -10.4}, 0.8);
    add_fallen_block(place, (vector){3.9, 0, -12}, 1.15);

    for (int i = 0; i < 260; i++) {
        vector offset = random_vector(&place->random, 1);
        double x = 20 * offset.x, z = 34 * offset.z;
        if (fabs(x) < FRONT_BAYS * BAY / 2 + 3 && fabs(z) < FLANK_BAYS * BAY / 2 + 3) continue;
        vector spot = pose_moved(temple, FRONT_BAYS * BAY / 2 + x, 0, z - FLANK_BAYS * BAY / 2).origin;
        if (i % 9 == 0)
            add_fallen_drum(place, spot, 180 * offset.y, i % 2 ? 85 : 12);
        else
            add_fallen_block(place, spot, 0.9 + 0.4 * offset.y);
    }
    for (int i = 0; i < 60; i++) {
        vector spot = landscape_random_spot(place, 9, 30, 60);
        add_fallen_block(place, spot, site_random(place, 0.2, 0.55));
    }
}

void ruins_add(site *place)
{
    vector corner = vector_moved(landscape_ground(4, -36), Y_AXIS, STEPS * STEP_RISE - 0.1);
    pose temple = pose_turned(pose_at(corner), Y_AXIS, 28);
    add_temple(place, temple);
    add_aqueduct(place, pose_turned(pose_at((vector){-62, 8.5, -88}), Y_AXIS, 38), "2222102210");
    add_debris(place, temple);
}
