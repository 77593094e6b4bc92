/* Normals, colours and UVs through a collapse.
 *
 * Each kept triangle predicts the values at the new position by extending its own linear variation. A wedge takes the
 * area-weighted mean of its triangles' predictions, and their disagreement is the error: the attribute quadric of
 * Hoppe (Visualization 1999), worked out on the spot. Wedges join where the collapsed edge connects them, so seams
 * stay seams. */
#include "build/collapse.h"

/* A difference in normal or colour over an area counts as an error of the area's width, times the difference, times
 * a weight. However stark the difference, it counts as no more than a share of that width. */
#define NORMAL_WEIGHT 0.3f
#define NORMAL_SHARE 0.1f
#define COLOR_WEIGHT 1.5f
#define COLOR_SHARE 0.7f
/* How many of its own widths a triangle's variation is trusted for. UVs are linear far more often than the rest. */
#define NORMAL_REACH 0.5f
#define COLOR_REACH 2.0f
#define UV_REACH 64.0f
/* Flat-shaded facets that turn by less than this are smoothed together, when that costs no error. */
#define SMOOTH_COSINE 0.8f
#define NO_CLASS UINT32_MAX

enum { MOST_MERGED_CLASSES = 16 };

static vec4 *wedge_values(const wedge_state *state, uint32_t wedge)
{
    return state->values + (size_t)wedge * state->quads;
}

static void unpack_values(const simplifier *work, uint32_t wedge)
{
    const int32_t *word = wedge_attributes(&work->piece->mesh, wedge);
    vec4 *values = wedge_values(&work->wedges, wedge);
    *values++ = normal_unpack(*word++);
    if (work->piece->mesh.layout.colors) {
        ivec4 channels = ((ivec4){0} + *word++) >> (ivec4){0, 8, 16, 24} & 255;
        *values++ = __builtin_convertvector(channels, vec4) / 255;
    }
    for (uint32_t set = 0; set < work->piece->mesh.layout.uv_sets; set += 2, word += 4) {
        *values = (vec4){0};
        memcpy(values++, word, MIN(work->piece->mesh.layout.uv_sets - set, 2) * sizeof(float[2]));
    }
}

static void coarsen_normals(simplifier *work)
{
    const indexed_mesh *mesh = &work->piece->mesh;
    for (const indexed_triangle *triangle = mesh->triangles; triangle < mesh->triangles + mesh->triangle_count;
         triangle++)
        for (int k = 0; k < 3 && !triangle->removed; k++) {
            uint32_t wedge = triangle->wedges[k];
            bool curved = vec_dot(*wedge_values(&work->wedges, wedge),
                                  *wedge_values(&work->wedges, triangle->wedges[next_place(k)])) < CURVED_COSINE;
            int32_t *normal = wedge_attributes(mesh, wedge);
            *normal = curved && !work->piece->locked[triangle->vertices[k]] ? normal_coarsened(*normal) : *normal;
        }
}

void wedges_end(simplifier *work)
{
    for (uint32_t wedge = 0; wedge < work->piece->mesh.wedge_count; wedge++) {
        if (!work->wedges.changed[wedge]) continue;
        int32_t *word = wedge_attributes(&work->piece->mesh, wedge);
        const vec4 *values = wedge_values(&work->wedges, wedge);
        *word++ = normal_pack(*values++);
        if (work->piece->mesh.layout.colors) {
            ivec4 bytes = __builtin_convertvector(*values++ * 255 + 0.5f, ivec4);
            *word++ = (int32_t)((uint32_t)(bytes[0] | bytes[1] << 8 | bytes[2] << 16) | (uint32_t)bytes[3] << 24);
        }
        memcpy(word, values, work->piece->mesh.layout.uv_sets * sizeof(float[2]));
    }
    coarsen_normals(work);
}

/* A shift in UV matters by how far it slides the texture over the surface. */
static void scale_uvs(simplifier *work)
{
    wedge_state *state = &work->wedges;
    const patch *piece = work->piece;
    for (uint32_t set = 0; set < piece->mesh.layout.uv_sets; set++) {
        uint32_t quad = state->first_uv_quad + set / 2, u = set % 2 * 2;
        double length = 0, uv_length = 0;
        for (const indexed_triangle *triangle = piece->mesh.triangles;
             triangle < piece->mesh.triangles + piece->mesh.triangle_count; triangle++)
            for (int k = 0; k < 3; k++) {
                vec4 edge =
                    corner_position(&piece->mesh, triangle, k) - corner_position(&piece->mesh, triangle, next_place(k));
                vec4 uv = wedge_values(state, triangle->wedges[k])[quad] -
                          wedge_values(state, triangle->wedges[next_place(k)])[quad];
                length += vec_length(edge);
                uv_length += sqrt((double)uv[u] * uv[u] + (double)uv[u + 1] * uv[u + 1]);
            }
        double steps_per_unit = uv_length > 0 ? fmin(length / uv_length, 1e15) : 0;
        state->scales[quad][u] = state->scales[quad][u + 1] = (float)(steps_per_unit * steps_per_unit);
    }
}

bool wedges_begin(simplifier *work)
{
    const patch *piece = work->piece;
    wedge_state *state = &work->wedges;
    state->first_uv_quad = 1 + piece->mesh.layout.colors;
    state->quads = state->first_uv_quad + DIVIDE_UP(piece->mesh.layout.uv_sets, 2);
    state->values = arena_array(piece->memory, vec4, (size_t)piece->mesh.wedge_count * state->quads);
    state->changed = arena_zeroed(piece->memory, bool, piece->mesh.wedge_count);
    state->lost = arena_zeroed(piece->memory, vec4, piece->mesh.wedge_count);
    state->joined = arena_array(piece->memory, uint32_t, piece->mesh.wedge_count);
    state->class_of = arena_array(piece->memory, uint32_t, piece->mesh.wedge_count);
    state->classes = arena_array(piece->memory, wedge_class, piece->mesh.triangle_count);
    if (piece->memory->failed) return false;
    for (uint32_t wedge = 0; wedge < piece->mesh.wedge_count; wedge++)
        unpack_values(work, wedge);
    state->scales[0] = vec_splat(NORMAL_WEIGHT * NORMAL_WEIGHT);
    if (piece->mesh.layout.colors) state->scales[1] = vec_splat(COLOR_WEIGHT * COLOR_WEIGHT);
    scale_uvs(work);
    return true;
}

static uint32_t *corner_wedge(const simplifier *work, uint32_t corner)
{
    return &work->piece->mesh.triangles[corner_triangle(corner)].wedges[corner_place(corner)];
}

static uint32_t joined_root(const wedge_state *state, uint32_t wedge)
{
    while (state->joined[wedge] != wedge)
        wedge = state->joined[wedge];
    return wedge;
}

/* Each root is a wedge of `to` wherever there is one to join. */
static void join_across_edge(simplifier *work)
{
    wedge_state *state = &work->wedges;
    const trial *try = &work->trial;
    for (uint32_t i = 0; i < try->moved_count; i++) {
        uint32_t wedge = *corner_wedge(work, try->kept[i]);
        state->joined[wedge] = wedge, state->class_of[wedge] = NO_CLASS;
    }
    for (uint32_t i = 0; i < try->removed_count; i++)
        for (int k = 0; k < 3; k++) {
            uint32_t wedge = work->piece->mesh.triangles[corner_triangle(try->removed[i])].wedges[k];
            state->joined[wedge] = wedge, state->class_of[wedge] = NO_CLASS;
        }
    for (uint32_t i = 0; i < try->removed_count; i++) {
        const indexed_triangle *triangle = &work->piece->mesh.triangles[corner_triangle(try->removed[i])];
        uint32_t to_place = (triangle->vertices[1] == try->to) + 2 * (triangle->vertices[2] == try->to);
        state->joined[joined_root(state, *corner_wedge(work, try->removed[i]))] =
            joined_root(state, triangle->wedges[to_place]);
    }
}

static inline __attribute__((always_inline)) void add_prediction(simplifier *work, uint32_t kept, uint32_t quads)
{
    wedge_state *state = &work->wedges;
    const trial *try = &work->trial;
    const indexed_triangle *triangle = &work->piece->mesh.triangles[corner_triangle(try->kept[kept])];
    int place = corner_place(try->kept[kept]);
    uint32_t root = joined_root(state, triangle->wedges[place]);
    if (state->class_of[root] == NO_CLASS) {
        state->classes[state->class_count] = (wedge_class){.wedge = root, .merged_into = state->class_count};
        state->class_of[root] = state->class_count++;
    }
    wedge_class *class = &state->classes[state->class_of[root]];

    vec4 old = corner_position(&work->piece->mesh, triangle, place), u = try->seconds[kept] - old,
         v = try->thirds[kept] - old;
    vec4 normal = vec_cross(u, v), turned = vec_cross(normal, try->position - old);
    float squared_area = vec_dot(normal, normal) + 1e-12f, area = 0.5f * sqrtf(squared_area);
    float along_u = vec_dot(turned, v) / squared_area, along_v = -vec_dot(turned, u) / squared_area;
    float widths = MAX(fabsf(along_u), fabsf(along_v));
    const vec4 *own = wedge_values(state, triangle->wedges[place]), *base = wedge_values(state, root);
    const vec4 *second = wedge_values(state, triangle->wedges[next_place(place)]);
    const vec4 *third = wedge_values(state, triangle->wedges[last_place(place)]);
    for (uint32_t q = 0; q < quads; q++) {
        float reach = q == 0 ? NORMAL_REACH : q < state->first_uv_quad ? COLOR_REACH : UV_REACH;
        vec4 change = ((second[q] - own[q]) * along_u + (third[q] - own[q]) * along_v) * (reach / MAX(widths, reach));
        vec4 offset = own[q] - base[q] + change;
        class->sums[q] += offset * area;
        class->squares[q] += offset * offset * area;
    }
    class->weight += area;
    class->lost = vec_max(class->lost, state->lost[triangle->wedges[place]]);
}

/* Also adds what the collapse would hide to the class's `lost`. */
static float class_error(const wedge_state *state, wedge_class *class, bool fixed)
{
    float error = 0;
    for (uint32_t q = 0; q < state->quads; q++) {
        vec4 spread = fixed ? class->squares[q] : class->squares[q] - class->sums[q] * (class->sums[q] / class->weight);
        float own = vec_dot(spread, state->scales[q]), share = q ? COLOR_SHARE : NORMAL_SHARE;
        class->lost[q] += q < state->first_uv_quad ? own : own / class->weight;
        error += q < state->first_uv_quad ? MIN(class->lost[q], share * share * class->weight) : class->lost[q];
    }
    /* UVs near the limits of a float can make this infinite or NaN. */
    return MIN(error, 1e18f);
}

float wedges_try(simplifier *work)
{
    wedge_state *state = &work->wedges;
    join_across_edge(work);
    state->class_count = 0;
    for (uint32_t i = 0; i < work->trial.moved_count; i++) {
        if (state->quads == 1)
            add_prediction(work, i, 1);
        else
            add_prediction(work, i, state->quads);
    }
    float error = 0;
    for (uint32_t c = 0; c < state->class_count; c++)
        error += class_error(state, &state->classes[c], work->trial.fixed);
    return error;
}

static void settle_class(wedge_state *state, const wedge_class *class)
{
    vec4 *values = wedge_values(state, class->wedge);
    for (uint32_t q = 0; q < state->quads; q++) {
        vec4 mean = values[q] + class->sums[q] / class->weight;
        values[q] = vec_pick(mean * 0 == 0 /* Finite. */, mean, values[q]);
    }
    values[0] = vec_unit(values[0]);
    if (state->first_uv_quad > 1) values[1] = vec_min(vec_max(values[1], vec_splat(0)), vec_splat(1));
    state->changed[class->wedge] = true;
    state->lost[class->wedge] = class->lost;
}

/* Merges `class` into `into` if they differ only by a gentle turn that adds at most `allowed` to the squared error. */
static bool merge_if_alike(wedge_state *state, wedge_class *class, wedge_class *into, float allowed)
{
    vec4 *values = wedge_values(state, into->wedge);
    const vec4 *other = wedge_values(state, class->wedge);
    if (vec_dot(values[0], other[0]) < SMOOTH_COSINE) return false;
    float share = class->weight / (class->weight + into->weight), error = 0;
    for (uint32_t q = 0; q < state->quads; q++) {
        vec4 gap = other[q] - values[q];
        error += vec_dot(gap * gap, state->scales[q]) * (q < state->first_uv_quad ? share * into->weight : 1);
    }
    if (!(error <= allowed)) return false;
    for (uint32_t q = 0; q < state->quads; q++)
        values[q] += (other[q] - values[q]) * share;
    into->weight += class->weight;
    class->merged_into = into->merged_into;
    return true;
}

void wedges_make(simplifier *work, float allowed)
{
    wedge_state *state = &work->wedges;
    const trial *try = &work->trial;

    for (uint32_t c = 0; c < state->class_count && !try->fixed; c++) {
        settle_class(state, &state->classes[c]);
        for (uint32_t earlier = 0; earlier < MIN(c, MOST_MERGED_CLASSES); earlier++)
            if (state->classes[earlier].merged_into == earlier &&
                merge_if_alike(state, &state->classes[c], &state->classes[earlier], allowed))
                break;
    }
    for (uint32_t i = 0; i < try->moved_count; i++) {
        uint32_t *wedge = corner_wedge(work, try->kept[i]);
        *wedge = state->classes[state->classes[state->class_of[joined_root(state, *wedge)]].merged_into].wedge;
    }
}
