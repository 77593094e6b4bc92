#include "build/collapse.h"

/* How firmly a new vertex is held to its edge in the directions that its planes leave free. */
#define STIFFNESS 1e-3f
/* A triangle that turns over counts as an error of this share of the edge's length. */
#define FLIP_ERROR 0.25f

/* Squared bulges are estimated from one level alone, and come out about this much too low. */
#define BULGE_MARGIN 1.75f

/* Of a vertex that stays put, at most this many triangles are offered the samples. */
enum { MOST_HOSTS = 12 };

/* Newest first, which among a crowded vertex's are the likeliest to be alive. */
static inline uint32_t add_corners(simplifier *work, uint32_t vertex, uint32_t other, uint32_t kept, uint32_t most,
                                   uint32_t *removed_count)
{
    const indexed_triangle *triangles = work->piece->mesh.triangles;
    const uint32_t *corners = work->corners + work->vertices[vertex].first_corner;
    uint32_t *kept_corners = work->trial.kept, *removed_corners = work->trial.removed, removed = 0;
    for (uint32_t i = work->vertices[vertex].corner_count; i-- > 0 && kept < most;) {
        uint32_t corner = corners[i];
        const indexed_triangle *triangle = &triangles[corner_triangle(corner)];
        bool on_edge =
            (triangle->vertices[0] == other) | (triangle->vertices[1] == other) | (triangle->vertices[2] == other);
        kept_corners[kept] = corner;
        kept += !triangle->removed & !on_edge;
        if (!removed_count) continue;
        removed_corners[removed] = corner;
        removed += !triangle->removed & on_edge;
    }
    if (removed_count) *removed_count = removed;
    return kept;
}

static void collect_fan(simplifier *work)
{
    trial *try = &work->trial;
    uint32_t own = add_corners(work, try->from, try->to, 0, UINT32_MAX, &try->removed_count);
    try->kept_count = add_corners(work, try->to, try->from, own, try->fixed ? own + MOST_HOSTS : UINT32_MAX, NULL);
    try->moved_count = try->fixed ? own : try->kept_count;
}

static vec4 choose_position(const simplifier *work)
{
    const trial *try = &work->trial;
    vec4 from = work->piece->mesh.positions[try->from], to = work->piece->mesh.positions[try->to],
         half = (to - from) * 0.5f;
    quadric both = quadric_sum(quadric_moved(work->vertices[try->from].planes, half),
                               quadric_moved(work->vertices[try->to].planes, -half));
    /* From the best point on the edge, so that a corner at one end stays a corner. */
    float bend = vec_dot(half, quadric_times(both, half)) + 1e-6f * quadric_weight(both) * vec_dot(half, half);
    float along = bend > 0 ? -vec_dot(half, quadric_slope(both)) / bend : 0;
    vec4 start = half * CLAMP(along, -1.0f, 1.0f), step = quadric_minimum(quadric_moved(both, start), STIFFNESS);
    if (!(vec_dot(step, step) <= 16 * vec_dot(half, half))) step = (vec4){0};
    return nearest_grid_point(work, from + (half + start + step));
}

/* Fills in the kept triangles, and returns whether any would turn over. `pinched` says that one would have two corners
 * at one position, and so at the next level one vertex. */
static bool shape_fan(simplifier *work, bool *pinched)
{
    trial *try = &work->trial;
    const indexed_mesh *mesh = &work->piece->mesh;
    float least_agreement = 0;
    *pinched = false;
    for (uint32_t i = 0; i < try->kept_count; i++) {
        const indexed_triangle *triangle = &mesh->triangles[corner_triangle(try->kept[i])];
        int place = corner_place(try->kept[i]);
        vec4 old = try->olds[i] = corner_position(mesh, triangle, place),
             apex = try->apexes[i] = i < try->moved_count ? try->position : old;
        vec4 second = try->seconds[i] = corner_position(mesh, triangle, next_place(place));
        vec4 third = try->thirds[i] = corner_position(mesh, triangle, last_place(place));
        float agreement = vec_dot(vec_cross(second - old, third - second), vec_cross(second - apex, third - second));
        if (agreement == 0) *pinched |= vec_equal(apex, second) || vec_equal(apex, third);
        least_agreement = MIN(least_agreement, agreement);
    }
    return least_agreement < 0;
}

static void gather_samples(simplifier *work, const uint32_t *corners, uint32_t count)
{
    vec4 *next = work->trial.samples + work->trial.sample_count;
    for (uint32_t i = 0; i < count; i++) {
        sample_range range = work->piece->ranges[corner_triangle(corners[i])];
        const vec4 *samples = work->piece->samples + range.first;
        uint32_t copied = 0;
        do {
            memcpy(next + copied, samples + copied, 8 * sizeof *next);
        } while ((copied += 8) < range.count);
        next += range.count;
    }
    work->trial.sample_count = (uint32_t)(next - work->trial.samples);
}

static quadric joined_quadric(const simplifier *work, quadric from, quadric to)
{
    const trial *try = &work->trial;
    const vec4 *positions = work->piece->mesh.positions;
    return quadric_sum(quadric_moved(from, try->position - positions[try->from]),
                       quadric_moved(to, try->position - positions[try->to]));
}

/* How far open edges and seams would shift, squared. */
static float feature_error(const simplifier *work)
{
    if (!work->features) return 0;
    quadric joined = joined_quadric(work, work->features[work->trial.from], work->features[work->trial.to]);
    return quadric_weight(joined) > 0 ? joined.linear[3] / quadric_weight(joined) : 0;
}

/* How far the moved triangles would stand from the surface that they replace, squared. Samples cannot show this: a
 * web across a gap leaves none of them behind. */
static float bulge_error(simplifier *work)
{
    trial *try = &work->trial;
    const indexed_mesh *mesh = &work->piece->mesh;
    uint32_t count = try->kept_count;
    for (uint32_t i = 0; i < try->removed_count; i++, count++) {
        const indexed_triangle *triangle = &mesh->triangles[corner_triangle(try->kept[count] = try->removed[i])];
        try->olds[count] = corner_position(mesh, triangle, 0);
        try->seconds[count] = corner_position(mesh, triangle, 1);
        try->thirds[count] = corner_position(mesh, triangle, 2);
    }
    for (uint32_t i = 0; i < try->moved_count; i++) {
        try->probes[2 * i] = (try->position + try->seconds[i]) * 0.5f;
        try->probes[2 * i + 1] = i ? (try->position + try->seconds[i] + try->thirds[i]) * (1.0f / 3) : try->position;
    }
    work->kernels->frame_triangles(try->olds, try->seconds, try->thirds, count, try->frames);
    work->kernels->assign_points(try->frames, count, try->probes, 2 * try->moved_count, 0, try->probe_distances,
                                 try->probe_owners);
    float worst = 0;
    for (uint32_t i = 0; i < 2 * try->moved_count; i++) {
        try->probe_distances[i] += work->bulges[corner_triangle(try->kept[try->probe_owners[i]])];
        worst = MAX(worst, try->probe_distances[i]);
    }
    return worst * BULGE_MARGIN;
}

float collapse_try(simplifier *work, uint32_t a, uint32_t b, float allowed)
{
    trial *try = &work->trial;
    const vec4 *positions = work->piece->mesh.positions;
    bool a_stays = work->vertices[a].hold > work->vertices[b].hold, pinched;
    try->from = a_stays ? b : a, try->to = a_stays ? a : b;
    try->fixed = work->vertices[try->to].hold != HOLD_NONE;
    collect_fan(work);
    if (try->removed_count == 0 || try->removed_count == work->live_triangles) return INFINITY;
    try->position = try->fixed ? positions[try->to] : choose_position(work);
    bool drops_part = try->kept_count == 0;
    if (drops_part && !find_neighbours(work)) return INFINITY;

    vec4 edge = positions[a] - positions[b];
    float error = shape_fan(work, &pinched) ? FLIP_ERROR * FLIP_ERROR * vec_dot(edge, edge) : 0;
    if (pinched) return INFINITY;
    if (error > allowed) return error;
    float features = drops_part ? 0 : feature_error(work), wedges = wedges_try(work);
    try->shading = MAX(features, wedges);
    if (try->shading > allowed) return try->shading;

    float bulge = bulge_error(work);
    if (bulge > allowed) return bulge;
    error = MAX(error, bulge);
    try->sample_count = 0;
    gather_samples(work, try->kept, try->kept_count);
    gather_samples(work, try->removed, try->removed_count);
    work->kernels->frame_triangles(try->apexes, try->seconds, try->thirds, try->kept_count, try->frames);
    float distance = work->kernels->assign_points(try->frames, try->kept_count, try->samples, try->sample_count, 0,
                                                  try->distances, try->owners);
    return MAX(distance, MAX(error, try->shading));
}

static bool hand_out_samples(simplifier *work)
{
    const trial try = work->trial;
    patch *piece = work->piece;
    if (!patch_reserve_samples(piece, try.sample_count)) return false;
    memset(try.fill, 0, PACKET * sizeof *try.fill);
    for (uint32_t i = PACKET; i < try.kept_count; i++)
        try.fill[i] = 0;
    for (uint32_t i = 0; i < try.sample_count; i++)
        try.ranks[i] = try.fill[try.owners[i]]++;
    uint32_t next = piece->sample_count;
    for (uint32_t i = 0; i < try.kept_count; i++) {
        sample_range range = piece->ranges[corner_triangle(try.kept[i])] = (sample_range){next, try.fill[i]};
        try.fill[i] = next;
        next += range.count;
    }
    piece->sample_count = next;
    vec4 *samples = piece->samples;
    for (uint32_t i = 0; i < try.sample_count; i++) {
        vec4 *sample = &samples[try.fill[try.owners[i]] + try.ranks[i]];
        *sample = try.samples[i];
        memcpy((float *)sample + 3, &try.distances[i], sizeof(float));
    }
    return true;
}

/* Copies the corners of live triangles to `into`, and returns how many. */
static uint32_t copy_live(const simplifier *work, const mesh_vertex *vertex, uint32_t *into)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < vertex->corner_count; i++) {
        uint32_t corner = into[count] = work->corners[vertex->first_corner + i];
        count += !work->piece->mesh.triangles[corner_triangle(corner)].removed;
    }
    return count;
}

static void list_moved_corners(simplifier *work)
{
    const trial *try = &work->trial;
    mesh_vertex *to = &work->vertices[try->to];
    if (work->corner_count + to->corner_count + try->moved_count >= work->corner_capacity) {
        uint32_t *compacted = work->spare_corners;
        work->corner_count = 0;
        for (mesh_vertex *vertex = work->vertices; vertex < work->vertices + work->piece->mesh.vertex_count; vertex++) {
            vertex->corner_count = copy_live(work, vertex, compacted + work->corner_count);
            vertex->first_corner = work->corner_count;
            work->corner_count += vertex->corner_count;
        }
        work->spare_corners = work->corners;
        work->corners = compacted;
    }
    uint32_t *corners = work->corners + work->corner_count, count = copy_live(work, to, corners);
    for (uint32_t i = 0; i < try->moved_count; i++) {
        uint32_t corner = corners[count++] = try->kept[i];
        work->piece->mesh.triangles[corner_triangle(corner)].vertices[corner_place(corner)] = try->to;
    }
    to->first_corner = work->corner_count;
    to->corner_count = count;
    work->corner_count += count;
    if (to->hold != HOLD_LOCKED) to->hold = count > CROWDED ? HOLD_CROWDED : HOLD_NONE;
}

bool collapse_make(simplifier *work, float allowed)
{
    const trial *try = &work->trial;
    mesh_vertex *from = &work->vertices[try->from], *to = &work->vertices[try->to];
    for (uint32_t i = 0; i < try->removed_count; i++) {
        work->piece->mesh.triangles[corner_triangle(try->removed[i])].removed = true;
        work->piece->ranges[corner_triangle(try->removed[i])].count = 0;
    }
    work->live_triangles -= try->removed_count;
    from->corner_count = 0;
    from->version++;
    if (!try->fixed) to->corner_count = 0, to->version++;
    if (!hand_out_samples(work)) return false;
    if (try->moved_count == 0) return true;

    for (uint32_t i = 0; i < try->moved_count; i++)
        work->bulges[corner_triangle(try->kept[i])] = MAX(try->probe_distances[2 * i], try->probe_distances[2 * i + 1]);
    wedges_make(work, allowed);
    to->planes = joined_quadric(work, from->planes, to->planes);
    if (work->features)
        work->features[try->to] = joined_quadric(work, work->features[try->from], work->features[try->to]);
    to->on_feature |= from->on_feature;
    work->piece->mesh.positions[try->to] = try->position;
    list_moved_corners(work);
    return true;
}
