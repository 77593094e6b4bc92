/* No cracks and no double cover: between triangles of any size, and between clusters of any level. */
#include "support/studio.h"

enum { SIDE = 128, TILES = 2500 };

/* The overdraw view is black for no layer and pure blue for one. */
static bool is_covered_once(const picture *image, uint32_t pixel)
{
    const float *color = image->color[pixel];
    return color[0] < 1e-3f && color[1] < 1e-3f && color[2] > 0.5f;
}

static void check_covered_once(studio *set, scree_view view, const char *label, uint32_t number)
{
    set->options.show = SCREE_SHOW_OVERDRAW;
    set->options.occlusion_culling = false;
    picture image = studio_draw(set, view);
    for (uint32_t pixel = 0; pixel < image.pixel_count; pixel++)
        CHECK(is_covered_once(&image, pixel) && image.depth[pixel] > 0, "%s %u, pixel %u, %u: covered %s", label,
              number, PIXEL_PLACE(&image, pixel), image.depth[pixel] > 0 ? "more than once" : "by nothing");
    picture_release(&image);
}

/* Right isosceles triangles, with the hypotenuse first. Slivers would fold over when snapped. */
typedef struct tiling {
    vector corners[TILES + 200][3];
    uint32_t count;
} tiling;

static void halve(tiling *tiles, uint32_t t)
{
    vector *p = tiles->corners[t], *added = tiles->corners[tiles->count++], middle = mix(p[0], p[1], 0.5);
    added[0] = p[1], added[1] = p[2], added[2] = middle;
    p[1] = p[0], p[0] = p[2], p[2] = middle;
}

/* The neighbour across the hypotenuse is halved too, so that no vertex lies inside an edge. */
static void refine(tiling *tiles, uint32_t t)
{
    const vector *p = tiles->corners[t];
    for (uint32_t corner = 0; corner < 3 * tiles->count; corner++) {
        const vector *other = tiles->corners[corner / 3];
        if (gap(other[corner % 3], p[1]) > 0 || gap(other[(corner + 1) % 3], p[0]) > 0) continue;
        if (corner % 3) {
            refine(tiles, corner / 3);
            refine(tiles, t);
            return;
        }
        halve(tiles, corner / 3);
        break;
    }
    halve(tiles, t);
}

/* A square in the plane z = 0 whose triangles shrink toward a few points near its middle, from `reach` down to a
 * quarter. Many edges run through whole coordinates. */
static scree_mesh uneven_tiling(double reach, uint64_t seed)
{
    tiling *tiles = new_array(1, sizeof *tiles);
    const vector square[] = {{-reach, -reach, 0}, {reach, -reach, 0}, {reach, reach, 0}, {-reach, reach, 0}};
    for (; tiles->count < 2; tiles->count++)
        for (uint32_t k = 0; k < 3; k++)
            tiles->corners[tiles->count][k] = square[(2 * tiles->count + (k + 2) % 3) % 4];
    while (tiles->count < TILES) {
        vector focus = product(random_point(&seed, SIDE / 2.0), xyz(1, 1, 0));
        for (uint32_t t = 0; t < tiles->count && tiles->count < TILES; t++)
            for (const vector *p = tiles->corners[t]; gap(p[0], p[1]) > fmax(0.4, 0.8 * gap(p[2], focus));)
                refine(tiles, t);
    }
    scree_mesh shape = {0};
    for (uint32_t t = 0; t < tiles->count; t++) {
        /* Both windings, which take different branches. */
        uint32_t second = 1 + random_bits(&seed) % 2;
        shape_add_triangle(&shape, tiles->corners[t][0], tiles->corners[t][second], tiles->corners[t][3 - second]);
    }
    free(tiles);
    return shape;
}

static void shared_edges_are_covered_once(void **state)
{
    model tiles = model_build(*state, uneven_tiling(65536, 1));
    studio set = studio_open(*state);
    studio_add(&set, &tiles, scree_transform_identity());
    uint64_t seed = 1;
    for (uint32_t i = 0; i < 16; i++) {
        /* A unit is a pixel, and at the odd size whole coordinates are pixel centres. */
        uint32_t side = SIDE + i % 2;
        vector centre = xyz(i & 4 ? 16 : 0, i & 8 ? -7 : 0, 0);
        scree_view view = view_from(plus(centre, xyz(0, 0, side / 2.0)), centre, side, side);
        view.view_angle_degrees = 90, view.orthographic = i & 2, view.error_px = 0;
        check_covered_once(&set, view, "aligned view", i);
    }
    for (uint32_t i = 0; i < 60; i++) {
        vector target = product(random_point(&seed, SIDE / 2.0), xyz(1, 1, 0));
        vector back = plus(xyz(0, 0, i % 2 ? 1 : -1), product(random_point(&seed, 0.6), xyz(1, 1, 0)));
        scree_view view = view_from(plus(target, times(back, exp2(random_between(&seed, 0, 8)))), target, 150, 131);
        to_doubles(view.up, random_direction(&seed));
        view.error_px = 0;
        check_covered_once(&set, view, "slanted view", i);
    }
    studio_close(&set);
    model_release(&tiles);
}

/* Every ray from inside a convex surface meets it once, and most triangles near the eye are clipped. */
static void convex_room_is_covered_once(void **state)
{
    uint64_t seed = 2;
    for (uint32_t cells = 1; cells <= 9; cells *= 3) {
        model room = model_build(*state, shape_box(cells));
        studio set = studio_open(*state);
        studio_add(&set, &room, scree_transform_identity());
        for (uint32_t i = 0; i < 30; i++) {
            scree_view view = random_view(&seed, 0.9, 97, 71);
            if (i % 2) view.position[i % 3] = 0.999;
            view.view_angle_degrees = random_between(&seed, 5, 160), view.error_px = 0;
            check_covered_once(&set, view, "view", 100 * cells + i);
        }
        studio_close(&set);
        model_release(&room);
    }
}

static void cuts_seen_from_inside_have_no_cracks(void **state)
{
    model cave = model_build(*state, with_shared_vertices(shape_ball(48, 0.1)));
    studio set = studio_open(*state);
    set.options.until = SCREE_STAGE_VISIBILITY;
    studio_add(&set, &cave, scree_transform_identity());
    uint64_t seed = 3, fewest = UINT64_MAX, most = 0;
    for (uint32_t i = 0; i < 80; i++) {
        vector origin = random_point(&seed, i % 2 ? 1e7 : 1);
        scree_transform transform = randomly_turned(&seed, origin, xyz(1, i % 3 ? 1 : -4, 1));
        studio_move(&set, 0, transform);
        vector eye = transformed(&transform, times(random_direction(&seed), 0.75));
        scree_view view = view_from(eye, plus(eye, random_direction(&seed)), 200, 150);
        view.view_angle_degrees = 110, view.error_px = (float)exp2(random_between(&seed, -2, 4));
        picture image = studio_draw(&set, view);
        uint32_t open = image.pixel_count - covered_pixels(&image);
        CHECK(open == 0, "view %u: %u pixels see out, at %g pixels of error", i, open, view.error_px);
        picture_release(&image);
        uint64_t triangles = set.stats.work[SCREE_WORK_TRIANGLES_SET_UP];
        fewest = triangles < fewest ? triangles : fewest, most = triangles > most ? triangles : most;
    }
    CHECK(most > 4 * fewest, "from %d to %d triangles: too alike to prove anything", (int)fewest, (int)most);
    studio_close(&set);
    model_release(&cave);
}

static scree_context *next_context;

static int set_up(void **state)
{
    *state = next_context;
    return 0;
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(shared_edges_are_covered_once),
        cmocka_unit_test(convex_room_is_covered_once),
        cmocka_unit_test(cuts_seen_from_inside_have_no_cracks),
    };
    /* Each width of vector steps through pixels in its own way. */
    int failures = 0;
    for (scree_instructions set = SCREE_INSTRUCTIONS_BASELINE; set <= SCREE_INSTRUCTIONS_AVX512; set++) {
        next_context = context_with(0, set);
        if (next_context) failures += cmocka_run_group_tests(tests, set_up, context_tear_down);
    }
    return failures;
}
