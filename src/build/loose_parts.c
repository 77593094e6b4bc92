/* Leaves and other loose parts: thinning them out, and growing those that remain so that they cover as much. */
#include "base/spatial.h"
#include "build/collapse.h"

enum { RUN = 64, MOST_PART_TRIANGLES = 64, LEAST_PARTS = 4 };
#define MOST_GROWTH 3.0f

/* Vertices move a little after this, which only makes the choice of neighbour less than the best. */
static bool index_vertices(simplifier *work)
{
    const indexed_mesh *mesh = &work->piece->mesh;
    spatial_item *items = arena_array(work->piece->memory, spatial_item, mesh->vertex_count);
    box *runs = arena_array(work->piece->memory, box, DIVIDE_UP(mesh->vertex_count, RUN));
    if (work->piece->memory->failed) return false;
    for (uint32_t v = 0; v < mesh->vertex_count; v++) {
        vec_store3(items[v].at, mesh->positions[v]);
        items[v].index = v;
    }
    spatial_order(items, mesh->vertex_count, RUN);
    for (uint32_t i = 0; i < mesh->vertex_count; i++)
        runs[i / RUN] = box_with(i % RUN ? runs[i / RUN] : box_empty(), vec_load3(items[i].at));
    work->nearby = items, work->nearby_runs = runs;
    return true;
}

static float gap_squared(box bounds, vec4 point)
{
    vec4 gap = vec_max(vec_max(bounds.low - point, point - bounds.high), vec_splat(0));
    return vec_dot(gap, gap);
}

static void search_run(simplifier *work, uint32_t run, float *least)
{
    trial *try = &work->trial;
    const indexed_mesh *mesh = &work->piece->mesh;
    for (uint32_t i = run * RUN; i < MIN((run + 1) * RUN, mesh->vertex_count); i++) {
        const mesh_vertex *vertex = &work->vertices[work->nearby[i].index];
        vec4 offset = vec_load3_of4(&work->nearby[i]) - try->position;
        if (vec_dot(offset, offset) >= *least) continue;
        uint32_t count = 0;
        for (uint32_t k = 0; k < vertex->corner_count && count < PACKET; k++) {
            uint32_t corner = work->corners[vertex->first_corner + k];
            const indexed_triangle *triangle = &mesh->triangles[corner_triangle(corner)];
            const uint32_t *ends = triangle->vertices;
            if (!triangle->removed && ends[0] != try->to && ends[1] != try->to && ends[2] != try->to)
                try->kept[count++] = corner;
        }
        if (count) try->kept_count = count, *least = vec_dot(offset, offset);
    }
}

bool find_neighbours(simplifier *work)
{
    if (!work->nearby && !index_vertices(work)) return false;
    uint32_t run_count = DIVIDE_UP(work->piece->mesh.vertex_count, RUN), nearest = 0;
    float least = INFINITY, nearest_gap = INFINITY;
    for (uint32_t run = 0; run < run_count && nearest_gap > 0; run++) {
        float gap = gap_squared(work->nearby_runs[run], work->trial.position);
        if (gap < nearest_gap) nearest = run, nearest_gap = gap;
    }
    search_run(work, nearest, &least);
    for (uint32_t run = 0; run < run_count; run++)
        if (run != nearest && gap_squared(work->nearby_runs[run], work->trial.position) < least)
            search_run(work, run, &least);
    return work->trial.kept_count > 0;
}

/* Of the loose parts. With `centres`, also sums their corners' offsets from their roots, and counts those in lane 3. */
static double loose_area(const simplifier *work, vec4 *centres)
{
    const indexed_mesh *mesh = &work->piece->mesh;
    double area = 0;
    for (const indexed_triangle *triangle = mesh->triangles; triangle < mesh->triangles + mesh->triangle_count;
         triangle++) {
        uint32_t root = work->loose_roots[triangle->vertices[0]];
        if (triangle->removed || root == UINT32_MAX) continue;
        area += vec_length(triangle_normal(mesh, triangle));
        if (centres) centres[root] += triangle_centre(mesh, triangle) - mesh->positions[root] + (vec4){0, 0, 0, 1};
    }
    return area;
}

bool loose_parts_begin(simplifier *work)
{
    const patch *piece = work->piece;
    const indexed_mesh *mesh = &piece->mesh;
    if (!work->features) return true;
    uint32_t *roots = patch_find_roots(piece), *sizes = arena_zeroed(piece->memory, uint32_t, mesh->vertex_count),
             part_count = 0;
    if (piece->memory->failed) return false;
    /* Solid parts keep their size: a missing bolt is no reason for larger ones. */
    for (const indexed_triangle *triangle = mesh->triangles; triangle < mesh->triangles + mesh->triangle_count;
         triangle++)
        sizes[roots[triangle->vertices[0]]] += triangle->one_sided ? MOST_PART_TRIANGLES + 1 : 1;
    for (uint32_t v = 0; v < mesh->vertex_count; v++)
        if (piece->locked[v]) sizes[roots[v]] = MOST_PART_TRIANGLES + 1;
    for (uint32_t v = 0; v < mesh->vertex_count; v++) {
        if (sizes[roots[v]] - 1 >= MOST_PART_TRIANGLES) roots[v] = UINT32_MAX;
        part_count += roots[v] == v;
    }
    if (part_count < LEAST_PARTS) return true;
    work->loose_roots = roots;
    work->loose_area = loose_area(work, NULL);
    return true;
}

static void measure_again(simplifier *work, uint32_t t)
{
    trial *try = &work->trial;
    const indexed_mesh *mesh = &work->piece->mesh;
    sample_range range = work->piece->ranges[t];
    vec4 *samples = work->piece->samples + range.first;
    try->apexes[0] = corner_position(mesh, &mesh->triangles[t], 0);
    try->seconds[0] = corner_position(mesh, &mesh->triangles[t], 1);
    try->thirds[0] = corner_position(mesh, &mesh->triangles[t], 2);
    work->kernels->frame_triangles(try->apexes, try->seconds, try->thirds, 1, try->frames);
    work->kernels->assign_points(try->frames, 1, samples, range.count, 0, try->distances, try->owners);
    for (uint32_t i = 0; i < range.count; i++)
        samples[i][3] = try->distances[i];
}

bool loose_parts_grow(simplifier *work, float most_moved)
{
    indexed_mesh *mesh = &work->piece->mesh;
    if (!work->loose_roots) return true;
    vec4 *centres = arena_zeroed(work->piece->memory, vec4, mesh->vertex_count),
         *before = arena_array(work->piece->memory, vec4, mesh->vertex_count);
    if (work->piece->memory->failed) return false;
    float growth = fminf((float)sqrt(work->loose_area / fmax(loose_area(work, centres), 1e-20)), MOST_GROWTH) - 1;
    if (growth <= 0) return true;
    memcpy(before, mesh->positions, mesh->vertex_count * sizeof *before);
    for (uint32_t v = 0; v < mesh->vertex_count; v++) {
        uint32_t root = work->loose_roots[v];
        if (root == UINT32_MAX || centres[root][3] == 0) continue;
        vec4 outward = (before[v] - before[root] - vec_load3_of4(&centres[root]) / centres[root][3]) * growth;
        mesh->positions[v] =
            nearest_grid_point(work, before[v] + outward * fminf(1, most_moved / (vec_length(outward) + 1e-20f)));
    }
    /* The mesh's box may have pressed two corners together. Putting them back may do so again, but never for long. */
    for (bool pinched = true; pinched;) {
        pinched = false;
        for (const indexed_triangle *triangle = mesh->triangles; triangle < mesh->triangles + mesh->triangle_count;
             triangle++)
            for (int k = 0; k < 3 && !triangle->removed; k++) {
                uint32_t a = triangle->vertices[k], b = triangle->vertices[next_place(k)];
                if (!vec_equal(mesh->positions[a], mesh->positions[b]) || vec_equal(before[a], before[b])) continue;
                mesh->positions[a] = before[a], mesh->positions[b] = before[b];
                pinched = true;
            }
    }
    for (uint32_t t = 0; t < mesh->triangle_count; t++)
        if (!mesh->triangles[t].removed && work->loose_roots[mesh->triangles[t].vertices[0]] != UINT32_MAX)
            measure_again(work, t);
    return true;
}
