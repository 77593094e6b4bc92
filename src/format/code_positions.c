/* Where each vertex is.
 *
 * A vertex reached across an edge is predicted by mirroring the far corner of the triangle before, part of the way: a
 * parallelogram (Touma and Gotsman, Graphics Interface 1998) suits a regular mesh, and less suits an uneven one. Its
 * coordinate along that triangle's normal comes last, predicted from the other two. */
#include "format/page_coding.h"

enum { FULL_REACH = 16, REACH_SAMPLES = 512 };

typedef struct gate_corners {
    vec4 a, b, far;
} gate_corners;

static gate_corners gate_of(const page_coding *page, uint32_t t)
{
    const indexed_mesh *mesh = &page->mesh;
    uint32_t far = page->opposites[t];
    return (gate_corners){corner_position(mesh, &mesh->triangles[t], 0), corner_position(mesh, &mesh->triangles[t], 1),
                          corner_position(mesh, &mesh->triangles[corner_triangle(far)], corner_place(far))};
}

/* In 16ths of a parallelogram: the median of what would have been best, which the many exact cases of a regular mesh
 * decide. */
static uint32_t choose_reach(const page_coding *page)
{
    uint32_t votes[FULL_REACH + 1] = {0}, total = 0, reach = 0;
    for (uint32_t t = 0; t < page->mesh.triangle_count; t += 1 + page->mesh.triangle_count / REACH_SAMPLES) {
        if (page->opposites[t] == NO_CORNER) continue;
        gate_corners gate = gate_of(page, t);
        vec4 middle = (gate.a + gate.b) * 0.5f, onward = middle - gate.far;
        float best = vec_dot(corner_position(&page->mesh, &page->mesh.triangles[t], 2) - middle, onward) /
                     (vec_dot(onward, onward) + 1e-3f);
        votes[(int)(CLAMP(best, 0.0f, 1.0f) * FULL_REACH + 0.5f)]++;
        total++;
    }
    for (uint32_t seen = votes[0]; 2 * seen < total;)
        seen += votes[++reach];
    return reach;
}

typedef struct position_coder {
    channel sideways, heights;
    box bounds;
    float reach;
} position_coder;

CODER ivec4 nearest_inside(const position_coder *coder, vec4 point)
{
    return vec_round(vec_min(vec_max(point, coder->bounds.low), coder->bounds.high));
}

CODER vec4 code_across(position_coder *coder, bool encoding, gate_corners gate, vec4 position)
{
    vec4 middle = (gate.a + gate.b) * 0.5f, normal = vec_cross(gate.a - gate.far, gate.b - gate.far),
         size = normal * normal;
    int up = size[0] >= size[1] && size[0] >= size[2] ? 0 : size[1] >= size[2] ? 1 : 2;
    ivec4 predicted = nearest_inside(coder, middle + (middle - gate.far) * coder->reach),
          value = __builtin_convertvector(position, ivec4);
    float drop = 0;
    for (int axis = next_place(up), i = 0; i < 2; i++, axis = next_place(axis)) {
        int32_t coordinate = code_difference(&coder->sideways, encoding, value[axis], predicted[axis]);
        if (!encoding) position[axis] = (float)coordinate;
        drop += normal[axis] * ((float)coordinate - middle[axis]);
    }
    float height = size[up] > 0 ? middle[up] - drop / normal[up] : middle[up];
    height = CLAMP(height, coder->bounds.low[up], coder->bounds.high[up]);
    int32_t coordinate = code_difference(&coder->heights, encoding, value[up], vec_round(vec_splat(height))[0]);
    if (!encoding) position[up] = (float)coordinate;
    return position;
}

CODER vec4 code_near(position_coder *coder, bool encoding, vec4 near, vec4 position)
{
    for (int axis = 0; axis < 3; axis++)
        position[axis] =
            (float)code_difference(&coder->sideways, encoding, (int32_t)position[axis], (int32_t)near[axis]);
    return position;
}

CODER bool code_vertices(page_coding *page, bool encoding, position_coder *coder)
{
    const indexed_mesh *mesh = &page->mesh;
    vec4 last = coder->bounds.low;
    for (uint32_t t = 0, next = 0; t < mesh->triangle_count; t++) {
        const uint32_t *vertices = mesh->triangles[t].vertices;
        bool across = page->opposites[t] != NO_CORNER;
        for (int k = across ? 2 : 0; k < 3; k++) {
            if (vertices[k] != next) continue;
            vec4 position = encoding ? mesh->positions[next] : (vec4){0};
            last = across ? code_across(coder, encoding, gate_of(page, t), position)
                          : code_near(coder, encoding, k ? mesh->positions[vertices[k - 1]] : last, position);
            if (!encoding && !box_contains(coder->bounds, (box){last, last})) return false;
            mesh->positions[next++] = last;
        }
    }
    return true;
}

bool code_positions(page_coding *page)
{
    channel *channels = page->codec->channels;
    indexed_mesh *mesh = &page->mesh;
    mesh->positions = arena_array(&page->codec->memory, vec4, mesh->vertex_count);
    if (page->given) {
        channel_reserve(page->codec, CHANNEL_SIDEWAYS, 3 * (size_t)mesh->vertex_count);
        channel_reserve(page->codec, CHANNEL_HEIGHTS, mesh->vertex_count);
    }
    if (page->codec->memory.failed) return false;
    for (uint32_t v = 0; page->given && v < page->given->mesh->vertex_count; v++)
        if (page->given_vertices[v] < mesh->vertex_count)
            mesh->positions[page->given_vertices[v]] = page->given->mesh->positions[v];

    float reach =
        (float)code_symbol(&channels[CHANNEL_CLUSTERS], page->given, page->given ? choose_reach(page) : 0) / FULL_REACH;
    position_coder coder = {channels[CHANNEL_SIDEWAYS], channels[CHANNEL_HEIGHTS], page->bounds, reach};
    bool inside = page->given ? code_vertices(page, true, &coder) : code_vertices(page, false, &coder);
    channels[CHANNEL_SIDEWAYS] = coder.sideways, channels[CHANNEL_HEIGHTS] = coder.heights;
    return inside;
}
