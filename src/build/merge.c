/* Joins a group's clusters into one patch. */
#include "build/split.h"

/* The source is judged at each triangle's centre and each vertex. A vertex goes with the first triangle to use it. */
static void add_own_samples(patch *piece, const patch_triangle *triangle, uint32_t *next_unsampled)
{
    piece->samples[piece->sample_count++] = patch_centre(piece, triangle);
    for (int k = 0; k < 3; k++) {
        bool first_use = triangle->vertices[k] >= *next_unsampled;
        piece->samples[piece->sample_count] = patch_corner(piece, triangle, k);
        piece->sample_count += first_use;
        *next_unsampled += first_use;
    }
}

static void add_cluster(patch *piece, const build_cluster *cluster, open_cluster *open)
{
    uint32_t vertices[CLUSTER_MAX_VERTICES], wedges[CLUSTER_MAX_WEDGES], next_unsampled = piece->vertex_count;
    uint8_t wedge_vertices[CLUSTER_MAX_WEDGES];
    cluster_unpack(cluster->packed, piece->layout, open);
    for (uint32_t v = 0; v < open->vertex_count; v++)
        vertices[v] = patch_vertex(piece, cluster->ids[v], open->positions[v]);
    for (uint32_t t = 0; t < open->triangle_count; t++)
        for (int k = 0; k < 3; k++)
            wedge_vertices[open->wedges[t][k]] = open->corners[t][k];
    for (uint32_t w = 0; w < open->wedge_count; w++) {
        int32_t attributes[MAX_ATTRIBUTE_WORDS];
        for (uint32_t word = 0; word < attribute_words(piece->layout); word++)
            attributes[word] = open->attributes[word][w];
        wedges[w] = patch_wedge(piece, vertices[wedge_vertices[w]], attributes);
    }

    uint32_t next_sample = piece->sample_count;
    for (uint32_t i = 0; i < cluster->sample_count; i++)
        piece->samples[piece->sample_count++] = vec_load3(cluster->samples[i].at);
    for (uint32_t t = 0; t < open->triangle_count; t++) {
        patch_triangle *triangle = &piece->triangles[piece->triangle_count++];
        *triangle =
            (patch_triangle){.material = open->materials[t], .one_sided = open->one_sided, .first_sample = next_sample};
        for (int k = 0; k < 3; k++) {
            triangle->vertices[k] = vertices[open->corners[t][k]];
            triangle->wedges[k] = wedges[open->wedges[t][k]];
        }
        if (!cluster->samples) add_own_samples(piece, triangle, &next_unsampled);
        triangle->sample_count = cluster->samples ? cluster->sample_counts[t] : piece->sample_count - next_sample;
        next_sample += triangle->sample_count;
    }
}

bool patch_from_clusters(patch *piece, arena *memory, const hierarchy *tree, const uint32_t *members, uint32_t count)
{
    size_t vertices = 0, wedges = 0, triangles = 0, samples = 0;
    for (uint32_t i = 0; i < count; i++) {
        const build_cluster *cluster = &tree->clusters.at[members[i]];
        vertices += cluster->vertex_count;
        wedges += cluster->wedge_count;
        triangles += cluster->triangle_count;
        samples += cluster->samples ? cluster->sample_count : cluster->triangle_count + cluster->vertex_count;
    }
    open_cluster *open = arena_array(memory, open_cluster, 1);
    if (!patch_begin(piece, memory, header_layout(&tree->header), vertices, wedges, triangles) ||
        !patch_reserve_samples(piece, samples))
        return false;
    for (uint32_t i = 0; i < count; i++)
        add_cluster(piece, &tree->clusters.at[members[i]], open);
    return true;
}
