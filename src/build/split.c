#include "build/split.h"

#include "base/spatial.h"

/* Enough to find the worst place on a triangle; the rest of its samples are set aside. */
enum { STEERING_SAMPLES = 32 };

typedef struct splitter {
    const patch *piece;
    cluster_list *clusters;
    uint32_t capacity; /* Triangles that a cluster is expected to hold. */
    /* For each vertex and wedge of the patch: the stamp of the last cluster to use it, times 512, plus its number. */
    uint32_t *vertex_marks, *wedge_marks, stamp;
    uint32_t ids[CLUSTER_MAX_WEDGES];
    open_cluster open;
} splitter;

/* Numbers the vertices and wedges in order of first use. False when there are too many vertices. */
static bool collect(splitter *split, const spatial_item *items, uint32_t count)
{
    const patch *piece = split->piece;
    open_cluster *open = &split->open;
    uint32_t stamp = split->stamp += 512, vertices[CLUSTER_MAX_WEDGES + 1], wedges[CLUSTER_MAX_WEDGES + 1];
    uint32_t vertex_count = 0, wedge_count = 0;
    open->one_sided = true;
    for (uint32_t t = 0; t < count; t++) {
        const patch_triangle *triangle = &piece->triangles[items[t].index];
        open->materials[t] = triangle->material;
        open->one_sided &= triangle->one_sided;
        for (int k = 0; k < 3; k++) {
            uint32_t *vertex_mark = &split->vertex_marks[vertices[vertex_count] = triangle->vertices[k]];
            uint32_t *wedge_mark = &split->wedge_marks[wedges[wedge_count] = triangle->wedges[k]];
            bool new_vertex = *vertex_mark < stamp, new_wedge = *wedge_mark < stamp;
            *vertex_mark = new_vertex ? stamp + vertex_count : *vertex_mark;
            *wedge_mark = new_wedge ? stamp + wedge_count : *wedge_mark;
            open->corners[t][k] = (uint8_t)(*vertex_mark - stamp);
            open->wedges[t][k] = (uint16_t)(*wedge_mark - stamp);
            vertex_count += new_vertex;
            wedge_count += new_wedge;
        }
    }
    if (vertex_count > CLUSTER_MAX_VERTICES) return false;
    open->triangle_count = count, open->vertex_count = vertex_count, open->wedge_count = wedge_count;
    for (uint32_t v = 0; v < vertex_count; v++) {
        open->positions[v] = piece->positions[vertices[v]];
        split->ids[v] = piece->ids[vertices[v]];
    }
    for (uint32_t word = 0; word < attribute_words(piece->layout); word++)
        for (uint32_t w = 0; w < wedge_count; w++)
            open->attributes[word][w] = patch_attributes(piece, wedges[w])[word];
    return true;
}

static int32_t normal_cone(const patch *piece, const spatial_item *items, uint32_t count)
{
    vec4 normals[CLUSTER_MAX_TRIANGLES], sum = {0};
    for (uint32_t t = 0; t < count; t++)
        sum += normals[t] = vec_unit(patch_normal(piece, &piece->triangles[items[t].index]));
    ivec4 bytes = __builtin_convertvector(vec_unit(sum) * 127, ivec4);
    vec4 axis = vec_unit(__builtin_convertvector(bytes, vec4));
    float least_cosine = 1;
    for (uint32_t t = 0; t < count; t++)
        if (vec_dot(normals[t], normals[t]) > 0) least_cosine = MIN(least_cosine, vec_dot(normals[t], axis));
    int sine = (int)(127 * sqrtf(MAX(0, 1 - least_cosine * least_cosine))) + 2;
    if (least_cosine <= 0 || sine >= 127) return CONE_OPEN;
    return (bytes[0] & 255) | (bytes[1] & 255) << 8 | (bytes[2] & 255) << 16 | sine << 24;
}

/* Neighbours in a triangle's list lie close together, so the worst of each stretch are both bad and spread out. */
static void sort_out_samples(const vec4 *samples, uint32_t count, point3 **steering, point3 **spare)
{
    if (count <= STEERING_SAMPLES) {
        for (uint32_t i = 0; i < count; i++)
            vec_store3((*steering)++->at, samples[i]);
        return;
    }
    for (uint64_t stretch = 0; stretch < STEERING_SAMPLES; stretch++) {
        size_t begin = stretch * count / STEERING_SAMPLES, end = (stretch + 1) * count / STEERING_SAMPLES,
               worst = begin;
        for (size_t i = begin; i < end; i++)
            worst = samples[i][3] > samples[worst][3] ? i : worst;
        for (size_t i = begin; i < end; i++)
            vec_store3((i == worst ? (*steering)++ : (*spare)++)->at, samples[i]);
    }
}

static bool carry_over(const splitter *split, const spatial_item *items, build_cluster *cluster)
{
    const patch *piece = split->piece;
    const scree_context *context = piece->memory->context;
    for (uint32_t t = 0; t < cluster->triangle_count; t++) {
        uint32_t count = piece->triangles[items[t].index].sample_count;
        cluster->sample_count += MIN(count, STEERING_SAMPLES);
        cluster->spare_count += count - MIN(count, STEERING_SAMPLES);
    }
    size_t id_bytes = cluster->vertex_count * sizeof *cluster->ids;
    size_t sample_bytes = piece->samples ? cluster->sample_count * sizeof(point3) + cluster->triangle_count : 0;
    cluster->ids = memory_take(context, id_bytes + sample_bytes, 1);
    if (cluster->spare_count) cluster->spare_samples = memory_take(context, cluster->spare_count, sizeof(point3));
    if (!cluster->ids || (cluster->spare_count && !cluster->spare_samples)) return false;
    memcpy(cluster->ids, split->ids, id_bytes);
    if (!piece->samples) return true;

    cluster->samples = (point3 *)(cluster->ids + cluster->vertex_count);
    cluster->sample_counts = (uint8_t *)(cluster->samples + cluster->sample_count);
    point3 *steering = cluster->samples, *spare = cluster->spare_samples;
    for (uint32_t t = 0; t < cluster->triangle_count; t++) {
        const patch_triangle *triangle = &piece->triangles[items[t].index];
        cluster->sample_counts[t] = (uint8_t)MIN(triangle->sample_count, STEERING_SAMPLES);
        sort_out_samples(piece->samples + triangle->first_sample, triangle->sample_count, &steering, &spare);
    }
    return true;
}

static bool emit(splitter *split, const spatial_item *items)
{
    const open_cluster *open = &split->open;
    const scree_context *context = split->piece->memory->context;
    int32_t packed[MAX_CLUSTER_WORDS];
    build_cluster made = {
        .bounds = cluster_bounds(open),
        .word_count = cluster_pack(open, split->piece->layout, packed),
        .triangle_count = open->triangle_count,
        .vertex_count = open->vertex_count,
        .wedge_count = open->wedge_count,
        .cone = open->one_sided ? normal_cone(split->piece, items, open->triangle_count) : CONE_OPEN,
        .source = NO_GROUP,
        .group = NO_GROUP,
    };
    if (!list_push(context, split->clusters, made)) return false;
    build_cluster *cluster = &split->clusters->at[split->clusters->count - 1];
    cluster->packed = memory_take(context, made.word_count + READ_AHEAD_WORDS, sizeof *packed);
    if (!cluster->packed) return false;
    memcpy(cluster->packed, packed, made.word_count * sizeof *packed);
    return carry_over(split, items, cluster);
}

static bool bisect(splitter *split, spatial_item *items, uint32_t count)
{
    uint32_t left = DIVIDE_UP(count, split->capacity) / 2 * split->capacity;
    if (count <= split->capacity) {
        spatial_order(items, count, PACKET);
        if (collect(split, items, count)) return emit(split, items);
        left = count / 2;
    }
    spatial_split(items, count, left);
    return bisect(split, items, left) && bisect(split, items + left, count - left);
}

bool patch_split(const patch *piece, cluster_list *clusters)
{
    splitter *split = arena_array(piece->memory, splitter, 1);
    spatial_item *items = arena_array(piece->memory, spatial_item, piece->triangle_count);
    uint32_t *vertex_marks = arena_zeroed(piece->memory, uint32_t, piece->vertex_count);
    uint32_t *wedge_marks = arena_zeroed(piece->memory, uint32_t, piece->wedge_count);
    if (piece->memory->failed) return false;

    uint32_t count = 0, vertices = 0;
    for (uint32_t t = 0; t < piece->triangle_count; t++) {
        const patch_triangle *triangle = &piece->triangles[t];
        if (triangle->removed) continue;
        vec_store3(items[count].at, patch_centre(piece, triangle));
        items[count++].index = t;
        for (int k = 0; k < 3; k++) {
            vertices += !vertex_marks[triangle->vertices[k]];
            vertex_marks[triangle->vertices[k]] = 1;
        }
    }
    if (count == 0) return true;
    split->piece = piece, split->clusters = clusters;
    split->vertex_marks = vertex_marks, split->wedge_marks = wedge_marks, split->stamp = 0;
    /* Loose leaves run out of vertices first. An eighth is left for those that a split doubles. */
    uint64_t vertex_bound =
        vertices <= CLUSTER_MAX_VERTICES ? count : (uint64_t)count * (CLUSTER_MAX_VERTICES * 7 / 8) / vertices;
    split->capacity = (uint32_t)MIN(vertex_bound, CLUSTER_MAX_TRIANGLES);
    return bisect(split, items, count);
}
