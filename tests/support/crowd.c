#include "support/crowd.h"

int crowd_set_up(void **state)
{
    crowd *cast = *state = new_array(1, sizeof *cast);
    cast->context = context_with(2, SCREE_INSTRUCTIONS_BEST);
    cast->rock = model_build(cast->context, with_shared_vertices(shape_ball(24, 0.15)));
    cast->ring = model_build(cast->context, with_every_attribute(with_shared_vertices(shape_torus(12))));
    cast->wall = model_build(cast->context, shape_plate(2, 0));
    return 0;
}

int crowd_tear_down(void **state)
{
    crowd *cast = *state;
    model_release(&cast->rock);
    model_release(&cast->ring);
    model_release(&cast->wall);
    scree_context_destroy(cast->context);
    free(cast);
    return 0;
}

studio crowd_studio(const crowd *cast)
{
    studio set = studio_open(cast->context);
    uint64_t seed = 1;
    studio_scatter(&set, &cast->wall, 6, CROWD_REACH / 2, 5, &seed);
    studio_scatter(&set, &cast->rock, 10, CROWD_REACH, 3, &seed);
    studio_scatter(&set, &cast->ring, 30, CROWD_REACH, 1, &seed);
    studio_scatter(&set, &cast->rock, 500, CROWD_REACH, 0.25, &seed);
    return set;
}

scree_view crowd_view(uint64_t *seed, uint32_t width, uint32_t height)
{
    scree_view view = random_view(seed, CROWD_REACH, width, height);
    view.orthographic = random_bits(seed) % 4 == 0;
    view.error_px = (float)exp2(random_between(seed, -2, 1));
    return view;
}
