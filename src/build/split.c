/* Stores a patch as clusters for the next level, and reads a group of them back. */
#include "build/split.h"

#include "base/error.h"

/* Enough to find the worst place on a triangle; the rest of its samples are set aside. */
enum { STEERING_SAMPLES = 24 };

typedef struct carried {
    carried_head head;
    point3 samples[CLUSTER_MAX_TRIANGLES * STEERING_SAMPLES + 1]; /* Each is written and read as a vec4. */
} carried;

typedef struct splitter {
    hierarchy *tree;
    const patch *piece;
    const bool *shared;
    cluster_maker *maker;
    carried *carry;
    point3 *spare;
} splitter;

static point3 *put_point(point3 *at, vec4 point) { return (point3 *)memcpy(at, &point, sizeof point) + 1; }

/* Neighbours in a triangle's list lie close together, so the worst of each stretch are both bad and spread out. */
static void sort_out_samples(const vec4 *samples, uint32_t count, point3 **steering, point3 **spare)
{
    if (count <= STEERING_SAMPLES) {
        for (uint32_t i = 0; i < count; i++)
            *steering = put_point(*steering, samples[i]);
        return;
    }
    for (uint64_t stretch = 0, begin = 0, end; stretch < STEERING_SAMPLES; stretch++, begin = end) {
        end = (stretch + 1) * count / STEERING_SAMPLES;
        vec4 worst = samples[begin];
        for (size_t i = begin + 1; i < end; i++) {
            ivec4 worse = __builtin_shufflevector(samples[i] > worst, (ivec4){0}, 3, 3, 3, 3);
            *spare = put_point(*spare, vec_pick(worse, worst, samples[i]));
            worst = vec_pick(worse, samples[i], worst);
        }
        *steering = put_point(*steering, worst);
    }
}

static scree_status store_cluster(const splitter *split, const uint32_t *order, uint32_t count, build_cluster *cluster,
                                  scree_error *error)
{
    const patch *piece = split->piece;
    const open_cluster *open = &split->maker->open;
    blob_store *store = &split->tree->work;
    cluster_make(split->maker, order, count);
    *cluster = (build_cluster){cluster_bounds(open), .triangle_count = (uint16_t)count,
                               .vertex_count = (uint16_t)open->vertex_count, .wedge_count = (uint16_t)open->wedge_count,
                               .group = NO_GROUP};
    carried_head *head = memset(&split->carry->head, 0, sizeof *head);
    for (uint32_t v = 0; v < open->vertex_count; v++) {
        head->border_vertices[cluster->border_count] = (uint8_t)v;
        cluster->border_count += split->shared[split->maker->vertices[v]] | piece->locked[split->maker->vertices[v]];
    }
    if (!(cluster->border = memory_take(store->context, cluster->border_count, sizeof *cluster->border)))
        return fail_memory(error);
    for (uint32_t i = 0; i < cluster->border_count; i++)
        cluster->border[i] = position_hash(open->positions[head->border_vertices[i]]);

    point3 *steering = split->carry->samples, *spare = split->spare;
    for (uint32_t t = 0; t < count; t++) {
        sample_range range = piece->ranges[order[t]];
        head->sample_counts[t] = (uint8_t)MIN(range.count, STEERING_SAMPLES);
        sort_out_samples(piece->samples + range.first, range.count, &steering, &spare);
    }
    int32_t packed[MAX_CLUSTER_WORDS];
    TRY(blob_put(store, packed, cluster_pack(open, piece->mesh.layout, packed) * sizeof *packed, &cluster->packed,
                 error));
    TRY(blob_put(store, head, (size_t)((char *)steering - (char *)head), &cluster->carried, error));
    return blob_put(store, split->spare, (size_t)(spare - split->spare) * sizeof *spare, &cluster->spare, error);
}

scree_status patch_store_clusters(hierarchy *tree, const patch *piece, cluster_list *clusters, scree_error *error)
{
    partition parts;
    if (!patch_partition(piece, &parts)) return fail_memory(error);
    splitter split = {tree,
                      piece,
                      parts.shared,
                      cluster_maker_create(&piece->mesh, piece->memory),
                      arena_array(piece->memory, carried, 1),
                      arena_array(piece->memory, point3, piece->sample_capacity / 3 + 1)};
    if (piece->memory->failed || !list_reserve(tree->context, clusters, parts.content.cluster_count))
        return fail_memory(error);
    const uint32_t *order = parts.content.order;
    for (uint32_t c = 0; c < parts.content.cluster_count; order += parts.content.clusters[c++].triangle_count)
        TRY(store_cluster(&split, order, parts.content.clusters[c].triangle_count, &clusters->at[clusters->count++],
                          error));
    return SCREE_OK;
}

static void add_cluster(patch *piece, const open_cluster *open, const carried *carry, uint32_t border_count)
{
    indexed_mesh *mesh = &piece->mesh;
    uint32_t vertices[CLUSTER_MAX_VERTICES], wedges[CLUSTER_MAX_WEDGES];
    uint8_t wedge_vertices[CLUSTER_MAX_WEDGES] = {0};
    memset(vertices, 0xff, sizeof vertices);
    for (uint32_t i = 0; i < border_count; i++)
        vertices[carry->head.border_vertices[i]] = patch_vertex(piece, open->positions[carry->head.border_vertices[i]]);
    for (uint32_t v = 0; v < open->vertex_count; v++)
        if (vertices[v] == UINT32_MAX) vertices[v] = patch_new_vertex(piece, open->positions[v]);
    for (uint32_t t = 0; t < open->triangle_count; t++)
        for (int k = 0; k < 3; k++)
            wedge_vertices[open->wedges[t][k]] = open->corners[t][k];
    for (uint32_t w = 0; w < open->wedge_count; w++) {
        int32_t attributes[MAX_ATTRIBUTE_WORDS];
        for (uint32_t word = 0; word < attribute_words(mesh->layout); word++)
            attributes[word] = open->attributes[word][w];
        wedges[w] = patch_wedge(piece, vertices[wedge_vertices[w]], attributes);
    }

    uint32_t first_sample = piece->sample_count;
    for (uint32_t t = 0; t < open->triangle_count; t++) {
        piece->ranges[mesh->triangle_count] = (sample_range){piece->sample_count, carry->head.sample_counts[t]};
        piece->sample_count += carry->head.sample_counts[t];
        indexed_triangle *triangle = &mesh->triangles[mesh->triangle_count++];
        *triangle = (indexed_triangle){.material = open->materials[t], .one_sided = open->one_sided};
        for (int k = 0; k < 3; k++) {
            triangle->vertices[k] = vertices[open->corners[t][k]];
            triangle->wedges[k] = wedges[open->wedges[t][k]];
        }
    }
    for (uint32_t i = 0; i < piece->sample_count - first_sample; i++)
        piece->samples[first_sample + i] = vec_load3_of4(&carry->samples[i]);
}

static uint32_t link_to(number_list *links, uint32_t source)
{
    uint32_t link = 0;
    while (link < links->count && links->at[link] != source)
        link++;
    if (link == links->count) links->at[links->count++] = source;
    return link;
}

scree_status patch_from_clusters(const hierarchy *tree, const uint32_t *members, uint32_t count, arena *memory,
                                 patch *piece, number_list *links, page_content *content, scree_error *error)
{
    size_t vertices = 0, borders = 0, wedges = 0, triangles = 0, samples = 0;
    for (uint32_t i = 0; i < count; i++) {
        const build_cluster *cluster = &tree->clusters.at[members[i]];
        vertices += cluster->vertex_count, borders += cluster->border_count, wedges += cluster->wedge_count,
            triangles += cluster->triangle_count;
        samples += (cluster->carried.bytes - sizeof(carried_head)) / sizeof(point3);
    }
    open_cluster *open = arena_array(memory, open_cluster, 1);
    carried *carry = arena_array(memory, carried, 1);
    int32_t *packed = arena_array(memory, int32_t, MAX_CLUSTER_WORDS + READ_AHEAD_WORDS);
    uint32_t *order = arena_array(memory, uint32_t, triangles);
    page_cluster *clusters = arena_array(memory, page_cluster, count);
    if (!patch_begin(piece, memory, header_layout(&tree->header), vertices, borders, triangles) ||
        !patch_begin_wedges(piece, wedges) || !patch_reserve_samples(piece, samples) ||
        !list_reserve(tree->context, links, count))
        return fail_memory(error);
    for (uint32_t i = 0; i < count; i++) {
        const build_cluster *cluster = &tree->clusters.at[members[i]];
        TRY(cluster_read(tree, cluster, packed, error));
        TRY(blob_read(&tree->work, cluster->carried, 0, cluster->carried.bytes, carry, error));
        cluster_unpack(packed, piece->mesh.layout, open);
        add_cluster(piece, open, carry, cluster->border_count);
        clusters[i] = (page_cluster){cluster->triangle_count, link_to(links, cluster->source), open->one_sided};
    }
    for (uint32_t t = 0; t < triangles; t++)
        order[t] = t;
    *content = (page_content){&piece->mesh, order, clusters, count};
    return SCREE_OK;
}
