#include "format/cluster.h"

#include "kernels/cluster.h"

box cluster_bounds(const open_cluster *cluster)
{
    box bounds = box_empty();
    for (uint32_t v = 0; v < cluster->vertex_count; v++)
        bounds = box_with(bounds, cluster->positions[v]);
    return bounds;
}

static uint32_t positions_end(int32_t counts)
{
    return (uint32_t)(cluster_positions_start(counts) + (counts & CLUSTER_WIDE ? 6 : 3) * cluster_plane_words(counts));
}

static uint32_t attributes_start(int32_t counts)
{
    return positions_end(counts) + (counts & CLUSTER_SEAMS ? (uint32_t)cluster_triangle_count(counts) : 0);
}

static void pack_positions(const open_cluster *cluster, vec4 base, int32_t *packed)
{
    int32_t counts = packed[CLUSTER_COUNTS];
    size_t plane_words = (size_t)cluster_plane_words(counts), planes = counts & CLUSTER_WIDE ? 6 : 3;
    for (size_t plane = 0; plane < planes; plane++) {
        size_t axis = plane % 3;
        int32_t low = packed[CLUSTER_BASE + axis] = (int32_t)base[axis];
        uint16_t halves[CLUSTER_MAX_VERTICES + 1];
        for (uint32_t v = 0; v < cluster->vertex_count; v++)
            halves[v] = (uint16_t)(((int32_t)cluster->positions[v][axis] - low) >> (plane < 3 ? 0 : 16));
        halves[cluster->vertex_count] = 0;
        memcpy(packed + cluster_positions_start(counts) + plane * plane_words, halves, plane_words * sizeof *packed);
    }
}

static void pack_triangles(const open_cluster *cluster, const uint8_t *entries, int32_t *packed)
{
    int32_t counts = packed[CLUSTER_COUNTS];
    for (uint32_t t = 0; t < cluster->triangle_count; t++) {
        const uint8_t *corner = cluster->corners[t];
        const uint16_t *wedge = cluster->wedges[t];
        packed[CLUSTER_HEADER_WORDS + t] = corner[0] | corner[1] << 8 | corner[2] << 16 | entries[t] << 24;
        if (counts & CLUSTER_SEAMS) packed[positions_end(counts) + t] = wedge[0] | wedge[1] << 10 | wedge[2] << 20;
    }
}

static int32_t cluster_counts(const open_cluster *cluster, box bounds, attribute_layout layout)
{
    int32_t counts = (int32_t)(cluster->triangle_count | cluster->vertex_count << 8);
    if (vec_largest3(bounds.high - bounds.low) > UINT16_MAX) counts |= CLUSTER_WIDE;
    if (cluster->wedge_count != cluster->vertex_count) counts |= CLUSTER_SEAMS;
    if (layout.colors) counts |= CLUSTER_COLORS;
    return cluster->one_sided ? counts | CLUSTER_ONE_SIDED : counts;
}

/* Gives each triangle's entry too, and returns the size. */
static uint32_t make_palette(const open_cluster *cluster, int32_t *palette, uint8_t *entries)
{
    uint32_t size = 0;
    for (uint32_t t = 0; t < cluster->triangle_count; t++) {
        uint32_t entry = 0;
        while (entry < size && palette[entry] != cluster->materials[t])
            entry++;
        if (entry == size) palette[size++] = cluster->materials[t];
        entries[t] = (uint8_t)entry;
    }
    return size;
}

uint32_t cluster_word_count(const open_cluster *cluster, attribute_layout layout)
{
    int32_t palette[CLUSTER_MAX_TRIANGLES];
    uint8_t entries[CLUSTER_MAX_TRIANGLES];
    return attributes_start(cluster_counts(cluster, cluster_bounds(cluster), layout)) +
           attribute_words(layout) * cluster->wedge_count + make_palette(cluster, palette, entries);
}

uint32_t cluster_pack(const open_cluster *cluster, attribute_layout layout, int32_t *packed)
{
    box bounds = cluster_bounds(cluster);
    int32_t counts = cluster_counts(cluster, bounds, layout);
    memset(packed, 0, CLUSTER_HEADER_WORDS * sizeof *packed);
    packed[CLUSTER_COUNTS] = counts;
    pack_positions(cluster, bounds.low, packed);

    uint32_t end = attributes_start(counts);
    for (uint32_t word = 0; word < attribute_words(layout); word++, end += cluster->wedge_count)
        memcpy(packed + end, cluster->attributes[word], cluster->wedge_count * sizeof *packed);
    uint8_t entries[CLUSTER_MAX_TRIANGLES];
    uint32_t palette_size = make_palette(cluster, packed + end, entries);
    pack_triangles(cluster, entries, packed);
    packed[CLUSTER_OFFSETS] = (int32_t)(attributes_start(counts) | end << 16);
    packed[CLUSTER_SIZES] = (int32_t)(cluster->wedge_count | palette_size << 16);
    return end + palette_size;
}

void cluster_unpack_shape(const int32_t *packed, open_cluster *cluster)
{
    int32_t counts = packed[CLUSTER_COUNTS];
    cluster->triangle_count = (uint32_t)cluster_triangle_count(counts);
    cluster->vertex_count = (uint32_t)cluster_vertex_count(counts);
    cluster->wedge_count = (uint32_t)packed[CLUSTER_SIZES] & 0xffff;
    cluster->one_sided = counts & CLUSTER_ONE_SIDED;
    for (int first = 0; first < (int)cluster->vertex_count; first += LANES) {
        v3x position = load_positions((words){(word_type *)packed}, 0, first);
        for (int lane = 0; lane < LANES; lane++)
            cluster->positions[first + lane] = (vec4){position.x[lane], position.y[lane], position.z[lane], 0};
    }
    for (uint32_t t = 0; t < cluster->triangle_count; t++)
        memcpy(cluster->corners[t], packed + CLUSTER_HEADER_WORDS + t, 3);
}

void cluster_unpack(const int32_t *packed, attribute_layout layout, open_cluster *cluster)
{
    cluster_unpack_shape(packed, cluster);
    int32_t counts = packed[CLUSTER_COUNTS];
    const int32_t *plane = packed + attributes_start(counts), *wedge_sets = packed + positions_end(counts);
    for (uint32_t word = 0; word < attribute_words(layout); word++, plane += cluster->wedge_count)
        memcpy(cluster->attributes[word], plane, cluster->wedge_count * sizeof *plane);
    for (uint32_t t = 0; t < cluster->triangle_count; t++) {
        cluster->materials[t] = (uint16_t)plane[packed[CLUSTER_HEADER_WORDS + t] >> 24];
        for (int k = 0; k < 3; k++)
            cluster->wedges[t][k] =
                counts & CLUSTER_SEAMS ? bit_field(wedge_sets[t], 10 * k, 10) : cluster->corners[t][k];
    }
}

int32_t normal_pack(vec4 direction)
{
    float reach = fabsf(direction[0]) + fabsf(direction[1]) + fabsf(direction[2]);
    if (!(reach > 0 && reach < INFINITY)) return 0;
    float x = direction[0] / reach, y = direction[1] / reach;
    if (direction[2] < 0) {
        float folded_x = copysignf(1 - fabsf(y), x);
        y = copysignf(1 - fabsf(x), y);
        x = folded_x;
    }
    i32x halves = round_i32((f32x){x, y} * NORMAL_SCALE);
    return (int32_t)(((uint32_t)halves[0] & 0xffff) | (uint32_t)halves[1] << 16);
}

vec4 normal_unpack(int32_t word)
{
    v3x normal = unpack_normal(splat_i(word));
    return (vec4){normal.x[0], normal.y[0], normal.z[0], 0};
}

box packet_box(const int32_t *field)
{
    box bounds = {{0}, {0}};
    for (size_t axis = 0; axis < 3; axis++) {
        bounds.low[axis] = float_of_bits(field[axis * PACKET]);
        bounds.high[axis] = float_of_bits(field[(3 + axis) * PACKET]);
    }
    return bounds;
}

void packet_set_box(int32_t *field, box bounds)
{
    for (size_t axis = 0; axis < 3; axis++) {
        field[axis * PACKET] = bits_of_float(bounds.low[axis]);
        field[(3 + axis) * PACKET] = bits_of_float(bounds.high[axis]);
    }
}
