/* Prepares a patch for collapsing: the corners around each vertex, and the quadrics of its planes and features. */
#include "base/context.h"
#include "build/collapse.h"

/* How much more an open edge or a seam resists moving than a surface of its length squared. */
#define FEATURE_WEIGHT 2.0f

/* How far the source lies above a triangle, on average. Planes put there keep the levels from drifting away. */
static float source_height(const patch *piece, const patch_triangle *triangle, vec4 normal)
{
    vec4 sum = {0}, corner = patch_corner(piece, triangle, 0);
    for (uint32_t i = 0; i < triangle->sample_count; i++)
        sum += piece->samples[triangle->first_sample + i] - corner;
    return vec_dot(sum, normal) / (float)MAX(triangle->sample_count, 1);
}

static void list_corners(simplifier *mesh)
{
    const patch *piece = mesh->piece;
    for (uint32_t t = 0; t < piece->triangle_count; t++)
        for (int k = 0; k < 3; k++)
            mesh->vertices[piece->triangles[t].vertices[k]].corner_count++;
    for (uint32_t v = 0; v < piece->vertex_count; v++) {
        mesh->vertices[v].first_corner = mesh->corner_count;
        mesh->corner_count += mesh->vertices[v].corner_count;
        mesh->vertices[v].corner_count = 0;
    }
    for (uint32_t t = 0; t < piece->triangle_count; t++) {
        const patch_triangle *triangle = &piece->triangles[t];
        vec4 normal = patch_normal(piece, triangle);
        float area = vec_length(normal);
        normal /= MAX(area, 1e-20f);
        quadric plane = quadric_of_plane(normal, source_height(piece, triangle, normal), area);
        for (uint32_t k = 0; k < 3; k++) {
            mesh_vertex *vertex = &mesh->vertices[triangle->vertices[k]];
            mesh->corners[vertex->first_corner + vertex->corner_count++] = 4 * t + k;
            vertex->planes = quadric_sum(vertex->planes, plane);
        }
    }
}

/* Normals do not count: the surface's own planes hold a crease. */
static bool same_paint(const patch *piece, const patch_triangle *a, uint32_t a_place, const patch_triangle *b,
                       uint32_t b_place)
{
    if (a->material != b->material) return false;
    if (a->wedges[a_place] == b->wedges[b_place]) return true;
    return memcmp(patch_attributes(piece, a->wedges[a_place]) + 1, patch_attributes(piece, b->wedges[b_place]) + 1,
                  (attribute_words(piece->layout) - 1) * sizeof *piece->attributes) == 0;
}

/* Around an ordinary vertex each neighbour comes once before it and once after, and the paint is all one. */
static bool may_end_feature(const simplifier *mesh, const mesh_vertex *vertex)
{
    const patch *piece = mesh->piece;
    const uint32_t *corners = mesh->corners + vertex->first_corner;
    const patch_triangle *first = &piece->triangles[corner_triangle(corners[0])];
    uint64_t balance = 0;
    bool one_paint = true;
    for (uint32_t i = 0; i < vertex->corner_count; i++) {
        const patch_triangle *triangle = &piece->triangles[corner_triangle(corners[i])];
        uint32_t place = corner_place(corners[i]);
        uint64_t after = triangle->vertices[next_place(place)],
                 before = triangle->vertices[next_place(next_place(place))];
        balance += after * (after + (1ull << 40)) - before * (before + (1ull << 40));
        one_paint &= same_paint(piece, first, corner_place(corners[0]), triangle, place);
    }
    return balance != 0 || !one_paint;
}

uint32_t twin_corner(const simplifier *mesh, uint32_t corner, bool *reversed)
{
    const patch_triangle *triangles = mesh->piece->triangles, *own = &triangles[corner_triangle(corner)];
    uint32_t from = own->vertices[corner_place(corner)], to = own->vertices[next_place(corner_place(corner))];
    const mesh_vertex *ends[2] = {&mesh->vertices[from], &mesh->vertices[to]};
    const mesh_vertex *fewer = ends[ends[1]->corner_count < ends[0]->corner_count];
    for (uint32_t i = 0; i < fewer->corner_count; i++) {
        uint32_t t = corner_triangle(mesh->corners[fewer->first_corner + i]);
        for (uint32_t k = 0; k < 3 && t != corner_triangle(corner) && !triangles[t].removed; k++) {
            if (triangles[t].vertices[k] != from) continue;
            *reversed = triangles[t].vertices[next_place(next_place(k))] == to;
            if (*reversed || triangles[t].vertices[next_place(k)] == to) return 4 * t + k;
        }
    }
    return UINT32_MAX;
}

static bool starts_feature(const simplifier *mesh, uint32_t corner)
{
    bool reversed;
    uint32_t twin = twin_corner(mesh, corner, &reversed);
    if (twin == UINT32_MAX) return true;
    const patch_triangle *own = &mesh->piece->triangles[corner_triangle(corner)],
                         *other = &mesh->piece->triangles[corner_triangle(twin)];
    uint32_t twin_next = next_place(corner_place(twin)), twin_end = reversed ? next_place(twin_next) : twin_next;
    return !same_paint(mesh->piece, own, corner_place(corner), other, corner_place(twin)) ||
           !same_paint(mesh->piece, own, next_place(corner_place(corner)), other, twin_end);
}

static bool add_features(simplifier *mesh)
{
    const patch *piece = mesh->piece;
    for (uint32_t v = 0; v < piece->vertex_count; v++)
        mesh->vertices[v].on_feature = may_end_feature(mesh, &mesh->vertices[v]);
    for (uint32_t t = 0; t < piece->triangle_count; t++)
        for (uint32_t k = 0; k < 3; k++) {
            const patch_triangle *triangle = &piece->triangles[t];
            uint32_t ends[2] = {triangle->vertices[k], triangle->vertices[next_place(k)]};
            mesh_vertex *from = &mesh->vertices[ends[0]], *to = &mesh->vertices[ends[1]];
            if (!(from->on_feature & to->on_feature) || (from->locked && to->locked) ||
                !starts_feature(mesh, 4 * t + k))
                continue;
            if (!mesh->features) mesh->features = arena_zeroed(piece->memory, quadric, piece->vertex_count);
            if (!mesh->features) return false;
            vec4 edge = piece->positions[ends[1]] - piece->positions[ends[0]];
            vec4 across = vec_unit(vec_cross(edge, vec_unit(patch_normal(piece, triangle))));
            float length = vec_length(edge);
            for (int end = 0; end < 2; end++) {
                quadric *planes = &mesh->vertices[ends[end]].planes;
                *planes = quadric_sum(*planes, quadric_of_plane(across, 0, FEATURE_WEIGHT * length * length));
                mesh->features[ends[end]] = quadric_sum(mesh->features[ends[end]], quadric_of_plane(across, 0, length));
            }
        }
    return true;
}

bool simplifier_begin(simplifier *mesh, const simplify_job *job)
{
    patch *piece = job->piece;
    arena *memory = piece->memory;
    size_t triangles = ROUND_UP(piece->triangle_count + 1, PACKET), samples = piece->sample_count + 2 * SAMPLE_SLACK;
    *mesh = (simplifier){
        .piece = piece,
        .limits = job->limits,
        .kernels = FOR_INSTRUCTIONS(memory->context, nearest),
        .live_triangles = piece->triangle_count,
        .vertices = arena_zeroed(memory, mesh_vertex, piece->vertex_count),
        .corners = arena_array(memory, uint32_t, 8 * triangles),
        .corner_capacity = (uint32_t)(8 * triangles),
        .trial.kept = arena_array(memory, uint32_t, triangles),
        .trial.removed = arena_array(memory, uint32_t, triangles),
        .trial.fill = arena_array(memory, uint32_t, triangles),
        .trial.apexes = arena_array(memory, vec4, triangles),
        .trial.seconds = arena_array(memory, vec4, triangles),
        .trial.thirds = arena_array(memory, vec4, triangles),
        .trial.frames = arena_array(memory, triangle_frames, triangles / PACKET),
        .trial.samples = arena_array(memory, vec4, samples),
        .trial.owners = arena_array(memory, uint32_t, samples),
        .trial.distances = arena_array(memory, float, samples),
    };
    if (memory->failed) return false;
    for (uint32_t v = 0; v < piece->vertex_count; v++)
        mesh->vertices[v].locked = job->locked[v];
    list_corners(mesh);
    return add_features(mesh);
}
