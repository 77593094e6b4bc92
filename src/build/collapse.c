#include "build/collapse.h"

/* How firmly a new vertex is held to its edge in the directions that its planes leave free. */
#define STIFFNESS 1e-3f
/* A triangle that turns over counts as an error of this share of the edge's length. */
#define FLIP_ERROR 0.25f

static void collect_fan(simplifier *mesh)
{
    trial *try = &mesh->trial;
    const patch_triangle *triangles = mesh->piece->triangles;
    uint32_t kept = 0, removed = 0;
    for (int end = 0; end < 2; end++) {
        const mesh_vertex *vertex = &mesh->vertices[end ? try->to : try->from];
        uint32_t other = end ? try->from : try->to;
        for (uint32_t i = 0; i < vertex->corner_count; i++) {
            uint32_t corner = mesh->corners[vertex->first_corner + i];
            const patch_triangle *triangle = &triangles[corner_triangle(corner)];
            bool on_edge =
                (triangle->vertices[0] == other) | (triangle->vertices[1] == other) | (triangle->vertices[2] == other);
            try->kept[kept] = try->removed[removed] = corner;
            kept += !triangle->removed & !on_edge;
            removed += !triangle->removed & on_edge & !end;
        }
    }
    try->kept_count = kept;
    try->removed_count = removed;
}

/* When a whole loose part goes, the triangles around the nearest other vertex answer for its samples. */
static void find_neighbours(simplifier *mesh)
{
    trial *try = &mesh->trial;
    const patch *piece = mesh->piece;
    float least = INFINITY;
    for (uint32_t v = 0; v < piece->vertex_count; v++) {
        vec4 offset = piece->positions[v] - try->position;
        if (vec_dot(offset, offset) >= least) continue;
        uint32_t count = 0;
        for (uint32_t i = 0; i < mesh->vertices[v].corner_count; i++) {
            uint32_t corner = mesh->corners[mesh->vertices[v].first_corner + i];
            const patch_triangle *triangle = &piece->triangles[corner_triangle(corner)];
            const uint32_t *ends = triangle->vertices;
            if (!triangle->removed && ends[0] != try->to && ends[1] != try->to && ends[2] != try->to)
                try->kept[count++] = corner;
        }
        if (count) try->kept_count = count, least = vec_dot(offset, offset);
    }
}

static vec4 round_to_grid(vec4 point)
{
    ivec4 half = ((ivec4)point & INT32_MIN) | bits_of_float(0.5f);
    return __builtin_convertvector(__builtin_convertvector(point + (vec4)half, ivec4), vec4);
}

static vec4 choose_position(const simplifier *mesh)
{
    const trial *try = &mesh->trial;
    vec4 from = mesh->piece->positions[try->from], to = mesh->piece->positions[try->to];
    if (mesh->vertices[try->to].locked) return to;
    vec4 half = (to - from) * 0.5f;
    quadric both = quadric_sum(quadric_moved(mesh->vertices[try->from].planes, half),
                               quadric_moved(mesh->vertices[try->to].planes, -half));
    /* From the best point on the edge, so that a corner at one end stays a corner. */
    float bend = vec_dot(half, quadric_times(both, half)) + 1e-6f * quadric_weight(both) * vec_dot(half, half);
    float along = bend > 0 ? -vec_dot(half, quadric_slope(both)) / bend : 0;
    vec4 start = half * CLAMP(along, -1.0f, 1.0f), step = quadric_minimum(quadric_moved(both, start), STIFFNESS);
    if (!(vec_dot(step, step) <= 16 * vec_dot(half, half))) step = (vec4){0};
    return round_to_grid(vec_min(vec_max(from + (half + start + step), mesh->limits.low), mesh->limits.high));
}

/* Fills in the kept triangles, and returns whether any would turn over. */
static bool shape_fan(simplifier *mesh)
{
    trial *try = &mesh->trial;
    const patch *piece = mesh->piece;
    float least_agreement = 0;
    for (uint32_t i = 0; i < try->kept_count; i++) {
        const patch_triangle *triangle = &piece->triangles[corner_triangle(try->kept[i])];
        int place = corner_place(try->kept[i]);
        vec4 old = patch_corner(piece, triangle, place), apex = try->apexes[i] = try->drops_part ? old : try->position;
        vec4 second = try->seconds[i] = patch_corner(piece, triangle, next_place(place));
        vec4 third = try->thirds[i] = patch_corner(piece, triangle, next_place(next_place(place)));
        float agreement = vec_dot(vec_cross(second - old, third - second), vec_cross(second - apex, third - second));
        least_agreement = MIN(least_agreement, agreement);
    }
    return least_agreement < 0;
}

static void gather_samples(simplifier *mesh, const uint32_t *corners, uint32_t count)
{
    vec4 *next = mesh->trial.samples + mesh->trial.sample_count;
    for (uint32_t i = 0; i < count; i++) {
        const patch_triangle *triangle = &mesh->piece->triangles[corner_triangle(corners[i])];
        const vec4 *samples = mesh->piece->samples + triangle->first_sample;
        uint32_t copied = 0;
        do {
            memcpy(next + copied, samples + copied, 8 * sizeof *next);
        } while ((copied += 8) < triangle->sample_count);
        next += triangle->sample_count;
    }
    mesh->trial.sample_count = (uint32_t)(next - mesh->trial.samples);
}

static quadric joined_quadric(const simplifier *mesh, quadric from, quadric to)
{
    const trial *try = &mesh->trial;
    return quadric_sum(quadric_moved(from, try->position - mesh->piece->positions[try->from]),
                       quadric_moved(to, try->position - mesh->piece->positions[try->to]));
}

/* How far open edges and seams would shift, squared. */
static float feature_error(const simplifier *mesh)
{
    if (!mesh->features) return 0;
    quadric joined = joined_quadric(mesh, mesh->features[mesh->trial.from], mesh->features[mesh->trial.to]);
    return quadric_weight(joined) > 0 ? joined.linear[3] / quadric_weight(joined) : 0;
}

float collapse_try(simplifier *mesh, uint32_t a, uint32_t b, float allowed)
{
    trial *try = &mesh->trial;
    try->from = mesh->vertices[a].locked ? b : a;
    try->to = mesh->vertices[a].locked ? a : b;
    collect_fan(mesh);
    if (try->removed_count == 0 || try->removed_count == mesh->live_triangles) return INFINITY;
    try->position = choose_position(mesh);
    try->drops_part = try->kept_count == 0;
    if (try->drops_part) find_neighbours(mesh);

    vec4 edge = mesh->piece->positions[a] - mesh->piece->positions[b];
    float error = shape_fan(mesh) ? FLIP_ERROR * FLIP_ERROR * vec_dot(edge, edge) : 0;
    if (error > allowed) return error;
    try->shading = 0;
    if (!try->drops_part) {
        float features = feature_error(mesh), wedges = wedges_try(mesh);
        try->shading = MAX(features, wedges);
    }
    if (try->shading > allowed) return try->shading;

    try->sample_count = 0;
    gather_samples(mesh, try->kept, try->kept_count);
    gather_samples(mesh, try->removed, try->removed_count);
    mesh->kernels->frame_triangles(try->apexes, try->seconds, try->thirds, try->kept_count, try->frames);
    float distance = mesh->kernels->assign_points(try->frames, try->kept_count, try->samples, try->sample_count, 0,
                                                  try->distances, try->owners);
    return MAX(distance, MAX(error, try->shading));
}

static bool hand_out_samples(simplifier *mesh)
{
    trial *try = &mesh->trial;
    patch *piece = mesh->piece;
    if (!patch_reserve_samples(piece, try->sample_count)) return false;
    memset(try->fill, 0, try->kept_count * sizeof *try->fill);
    for (uint32_t i = 0; i < try->sample_count; i++)
        try->fill[try->owners[i]]++;
    for (uint32_t i = 0; i < try->kept_count; i++) {
        patch_triangle *triangle = &piece->triangles[corner_triangle(try->kept[i])];
        triangle->sample_count = try->fill[i];
        triangle->first_sample = try->fill[i] = piece->sample_count;
        piece->sample_count += triangle->sample_count;
    }
    for (uint32_t i = 0; i < try->sample_count; i++) {
        vec4 *sample = &piece->samples[try->fill[try->owners[i]]++];
        *sample = try->samples[i];
        (*sample)[3] = try->distances[i];
    }
    return true;
}

static bool list_kept_corners(simplifier *mesh)
{
    const trial *try = &mesh->trial;
    if (mesh->corner_count + try->kept_count > mesh->corner_capacity) {
        uint32_t *corners = arena_array(mesh->piece->memory, uint32_t, mesh->corner_capacity);
        if (!corners) return false;
        mesh->corner_count = 0;
        for (mesh_vertex *vertex = mesh->vertices; vertex < mesh->vertices + mesh->piece->vertex_count; vertex++) {
            memcpy(corners + mesh->corner_count, mesh->corners + vertex->first_corner,
                   vertex->corner_count * sizeof *corners);
            vertex->first_corner = mesh->corner_count;
            mesh->corner_count += vertex->corner_count;
        }
        mesh->corners = corners;
    }
    mesh->vertices[try->to].first_corner = mesh->corner_count;
    mesh->vertices[try->to].corner_count = try->kept_count;
    for (uint32_t i = 0; i < try->kept_count; i++) {
        uint32_t corner = mesh->corners[mesh->corner_count++] = try->kept[i];
        mesh->piece->triangles[corner_triangle(corner)].vertices[corner_place(corner)] = try->to;
    }
    return true;
}

bool collapse_make(simplifier *mesh, float allowed)
{
    const trial *try = &mesh->trial;
    mesh_vertex *from = &mesh->vertices[try->from], *to = &mesh->vertices[try->to];
    for (uint32_t i = 0; i < try->removed_count; i++) {
        patch_triangle *triangle = &mesh->piece->triangles[corner_triangle(try->removed[i])];
        triangle->removed = true;
        triangle->sample_count = 0;
    }
    mesh->live_triangles -= try->removed_count;
    from->corner_count = to->corner_count = 0;
    from->version++;
    to->version++;
    if (!hand_out_samples(mesh)) return false;
    if (try->drops_part) return true;

    wedges_make(mesh, allowed);
    to->planes = joined_quadric(mesh, from->planes, to->planes);
    if (mesh->features)
        mesh->features[try->to] = joined_quadric(mesh, mesh->features[try->from], mesh->features[try->to]);
    to->on_feature |= from->on_feature;
    mesh->piece->positions[try->to] = try->position;
    return list_kept_corners(mesh);
}
