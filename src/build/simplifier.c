/* Prepares a patch for collapsing: the corners around each vertex, and the quadrics of its planes and features. */
#include "base/context.h"
#include "build/collapse.h"

/* How much more an open edge or a seam resists moving than a surface of its length squared. */
#define FEATURE_WEIGHT 2.0f

/* How far the source lies above a triangle, on average. Planes put there keep the levels from drifting away. */
static float source_height(const patch *piece, uint32_t triangle, vec4 normal)
{
    sample_range range = piece->ranges[triangle];
    vec4 sum = {0}, corner = corner_position(&piece->mesh, &piece->mesh.triangles[triangle], 0);
    for (uint32_t i = 0; i < range.count; i++)
        sum += piece->samples[range.first + i] - corner;
    return vec_dot(sum, normal) / (float)MAX(range.count, 1);
}

static void describe_vertices(simplifier *work, uint32_t *firsts)
{
    const patch *piece = work->piece;
    const indexed_mesh *mesh = &piece->mesh;
    patch_list_corners(piece, firsts, work->corners);
    work->corner_count = 3 * mesh->triangle_count;
    for (uint32_t v = 0; v < mesh->vertex_count; v++) {
        uint32_t count = firsts[v + 1] - firsts[v];
        work->vertices[v] = (mesh_vertex){.first_corner = firsts[v],
                                          .corner_count = count,
                                          .hold = piece->locked[v]  ? HOLD_LOCKED
                                                  : count > CROWDED ? HOLD_CROWDED
                                                                    : HOLD_NONE};
    }
    for (uint32_t t = 0; t < mesh->triangle_count; t++) {
        vec4 normal = triangle_normal(mesh, &mesh->triangles[t]);
        float area = vec_length(normal);
        normal /= MAX(area, 1e-20f);
        quadric plane = quadric_of_plane(normal, piece->is_source ? 0 : source_height(piece, t, normal), area);
        for (uint32_t k = 0; k < 3; k++) {
            quadric *planes = &work->vertices[mesh->triangles[t].vertices[k]].planes;
            *planes = quadric_sum(*planes, plane);
        }
    }
}

/* Normals do not count: the surface's own planes hold a crease. */
static bool same_paint(const patch *piece, const indexed_triangle *a, uint32_t a_place, const indexed_triangle *b,
                       uint32_t b_place)
{
    if (a->material != b->material) return false;
    if (a->wedges[a_place] == b->wedges[b_place]) return true;
    return memcmp(wedge_attributes(&piece->mesh, a->wedges[a_place]) + 1,
                  wedge_attributes(&piece->mesh, b->wedges[b_place]) + 1,
                  (attribute_words(piece->mesh.layout) - 1) * sizeof *piece->mesh.attributes) == 0;
}

/* Around an ordinary vertex each neighbour comes once before it and once after, and the paint is all one. */
static bool may_end_feature(const simplifier *work, const mesh_vertex *vertex)
{
    const patch *piece = work->piece;
    const uint32_t *corners = work->corners + vertex->first_corner;
    const indexed_triangle *first = &piece->mesh.triangles[corner_triangle(corners[0])];
    uint64_t balance = 0;
    bool one_paint = true;
    for (uint32_t i = 0; i < vertex->corner_count; i++) {
        const indexed_triangle *triangle = &piece->mesh.triangles[corner_triangle(corners[i])];
        uint32_t place = corner_place(corners[i]);
        uint64_t after = triangle->vertices[next_place(place)], before = triangle->vertices[last_place(place)];
        balance += after * (after + (1ull << 40)) - before * (before + (1ull << 40));
        one_paint &= same_paint(piece, first, corner_place(corners[0]), triangle, place);
    }
    return balance != 0 || !one_paint;
}

uint32_t twin_corner(const simplifier *work, uint32_t corner, bool *reversed)
{
    const indexed_triangle *triangles = work->piece->mesh.triangles, *own = &triangles[corner_triangle(corner)];
    uint32_t from = own->vertices[corner_place(corner)], to = own->vertices[next_place(corner_place(corner))];
    const mesh_vertex *ends[2] = {&work->vertices[from], &work->vertices[to]};
    const mesh_vertex *fewer = ends[ends[1]->corner_count < ends[0]->corner_count];
    for (uint32_t i = 0; i < fewer->corner_count; i++) {
        uint32_t t = corner_triangle(work->corners[fewer->first_corner + i]);
        for (uint32_t k = 0; k < 3 && t != corner_triangle(corner) && !triangles[t].removed; k++) {
            if (triangles[t].vertices[k] != from) continue;
            *reversed = triangles[t].vertices[last_place(k)] == to;
            if (*reversed || triangles[t].vertices[next_place(k)] == to) return 4 * t + k;
        }
    }
    return UINT32_MAX;
}

static bool starts_feature(const simplifier *work, uint32_t corner)
{
    bool reversed;
    uint32_t twin = twin_corner(work, corner, &reversed);
    if (twin == UINT32_MAX) return true;
    const indexed_triangle *own = &work->piece->mesh.triangles[corner_triangle(corner)],
                           *other = &work->piece->mesh.triangles[corner_triangle(twin)];
    uint32_t twin_next = next_place(corner_place(twin)), twin_end = reversed ? next_place(twin_next) : twin_next;
    return !same_paint(work->piece, own, corner_place(corner), other, corner_place(twin)) ||
           !same_paint(work->piece, own, next_place(corner_place(corner)), other, twin_end);
}

static bool add_features(simplifier *work)
{
    const patch *piece = work->piece;
    for (uint32_t v = 0; v < piece->mesh.vertex_count; v++)
        work->vertices[v].on_feature = work->vertices[v].corner_count && may_end_feature(work, &work->vertices[v]);
    for (uint32_t t = 0; t < piece->mesh.triangle_count; t++)
        for (uint32_t k = 0; k < 3; k++) {
            const indexed_triangle *triangle = &piece->mesh.triangles[t];
            uint32_t ends[2] = {triangle->vertices[k], triangle->vertices[next_place(k)]};
            mesh_vertex *from = &work->vertices[ends[0]], *to = &work->vertices[ends[1]];
            if (!(from->on_feature & to->on_feature) || (from->hold == HOLD_LOCKED && to->hold == HOLD_LOCKED) ||
                !starts_feature(work, 4 * t + k))
                continue;
            if (!work->features) work->features = arena_zeroed(piece->memory, quadric, piece->mesh.vertex_count);
            if (!work->features) return false;
            vec4 edge = piece->mesh.positions[ends[1]] - piece->mesh.positions[ends[0]];
            vec4 across = vec_unit(vec_cross(edge, vec_unit(triangle_normal(&piece->mesh, triangle))));
            float length = vec_length(edge);
            for (int end = 0; end < 2; end++) {
                quadric *planes = &work->vertices[ends[end]].planes;
                *planes = quadric_sum(*planes, quadric_of_plane(across, 0, FEATURE_WEIGHT * length * length));
                work->features[ends[end]] = quadric_sum(work->features[ends[end]], quadric_of_plane(across, 0, length));
            }
        }
    return true;
}

bool simplifier_begin(simplifier *work, patch *piece, box limits)
{
    arena *memory = piece->memory;
    size_t triangles = ROUND_UP(piece->mesh.triangle_count + 1, PACKET),
           samples = piece->sample_count + 2 * SAMPLE_SLACK;
    *work = (simplifier){
        .piece = piece,
        .limits = limits,
        .kernels = FOR_INSTRUCTIONS(memory->context, nearest),
        .live_triangles = piece->mesh.triangle_count,
        .vertices = arena_array(memory, mesh_vertex, piece->mesh.vertex_count),
        .corners = arena_array(memory, uint32_t, 8 * triangles),
        .spare_corners = arena_array(memory, uint32_t, 8 * triangles),
        .corner_capacity = (uint32_t)(8 * triangles),
        .trial.kept = arena_array(memory, uint32_t, triangles),
        .trial.removed = arena_array(memory, uint32_t, triangles),
        .trial.fill = arena_array(memory, uint32_t, triangles),
        .trial.apexes = arena_array(memory, vec4, triangles),
        .trial.seconds = arena_array(memory, vec4, triangles),
        .trial.thirds = arena_array(memory, vec4, triangles),
        .bulges = arena_zeroed(memory, float, triangles),
        .trial.olds = arena_array(memory, vec4, triangles),
        .trial.probes = arena_array(memory, vec4, 2 * triangles),
        .trial.probe_distances = arena_array(memory, float, 2 * triangles),
        .trial.probe_owners = arena_array(memory, uint32_t, 2 * triangles),
        .trial.frames = arena_array(memory, triangle_frames, triangles / PACKET),
        .trial.samples = arena_array(memory, vec4, samples),
        .trial.owners = arena_array(memory, uint32_t, samples),
        .trial.ranks = arena_array(memory, uint32_t, samples),
        .trial.distances = arena_array(memory, float, samples),
    };
    uint32_t *firsts = arena_array(memory, uint32_t, piece->mesh.vertex_count + 2);
    if (memory->failed) return false;
    describe_vertices(work, firsts);
    return add_features(work);
}
