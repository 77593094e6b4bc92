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

/* Returns the palette's size. */
static uint32_t pack_triangles(const open_cluster *cluster, int32_t *packed, int32_t *palette)
{
    int32_t counts = packed[CLUSTER_COUNTS];
    uint32_t palette_size = 0;
    for (uint32_t t = 0; t < cluster->triangle_count; t++) {
        uint32_t entry = 0;
        while (entry < palette_size && palette[entry] != cluster->materials[t])
            entry++;
        if (entry == palette_size) palette[palette_size++] = cluster->materials[t];
        const uint8_t *corner = cluster->corners[t];
        const uint16_t *wedge = cluster->wedges[t];
        packed[CLUSTER_HEADER_WORDS + t] = corner[0] | corner[1] << 8 | corner[2] << 16 | (int32_t)entry << 24;
        if (counts & CLUSTER_SEAMS) packed[positions_end(counts) + t] = wedge[0] | wedge[1] << 10 | wedge[2] << 20;
    }
    return palette_size;
}

uint32_t cluster_pack(const open_cluster *cluster, attribute_layout layout, int32_t *packed)
{
    box bounds = cluster_bounds(cluster);
    int32_t counts = (int32_t)(cluster->triangle_count | cluster->vertex_count << 8);
    if (vec_largest3(bounds.high - bounds.low) > UINT16_MAX) counts |= CLUSTER_WIDE;
    if (cluster->wedge_count != cluster->vertex_count) counts |= CLUSTER_SEAMS;
    if (layout.colors) counts |= CLUSTER_COLORS;
    if (cluster->one_sided) counts |= CLUSTER_ONE_SIDED;
    memset(packed, 0, CLUSTER_HEADER_WORDS * sizeof *packed);
    packed[CLUSTER_COUNTS] = counts;
    pack_positions(cluster, bounds.low, packed);

    uint32_t end = attributes_start(counts);
    for (uint32_t word = 0; word < attribute_words(layout); word++, end += cluster->wedge_count)
        memcpy(packed + end, cluster->attributes[word], cluster->wedge_count * sizeof *packed);
    uint32_t palette_size = pack_triangles(cluster, packed, packed + end);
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

/* The largest of three fields of `bits` bits over `count` words. */
static uint32_t largest_field(const int32_t *sets, uint32_t count, int bits)
{
    int32_t largest = 0;
    for (uint32_t i = 0; i < count; i++)
        for (int k = 0; k < 3; k++)
            largest = MAX(largest, bit_field(sets[i], bits * k, bits));
    return (uint32_t)largest;
}

const char *cluster_fault(const int32_t *packed, size_t available, attribute_layout layout, uint32_t materials)
{
    if (available < CLUSTER_HEADER_WORDS) return "a cluster lies outside its page";
    int32_t counts = packed[CLUSTER_COUNTS];
    uint32_t triangles = (uint32_t)cluster_triangle_count(counts), vertices = (uint32_t)cluster_vertex_count(counts);
    uint32_t wedges = (uint32_t)packed[CLUSTER_SIZES] & 0xffff, palette_size = (uint32_t)packed[CLUSTER_SIZES] >> 16;
    if (triangles - 1 >= CLUSTER_MAX_TRIANGLES || vertices > CLUSTER_MAX_VERTICES || wedges > CLUSTER_MAX_WEDGES ||
        (!(counts & CLUSTER_SEAMS) && wedges != vertices) || !(counts & CLUSTER_COLORS) == layout.colors)
        return "a cluster's counts are out of range";
    uint32_t palette = attributes_start(counts) + attribute_words(layout) * wedges;
    if ((uint32_t)packed[CLUSTER_OFFSETS] != (attributes_start(counts) | palette << 16) ||
        palette + palette_size > available)
        return "a cluster's arrays do not fit it";

    const int32_t *corners = packed + CLUSTER_HEADER_WORDS;
    uint32_t largest_entry = 0;
    for (uint32_t t = 0; t < triangles; t++)
        largest_entry = MAX(largest_entry, (uint32_t)corners[t] >> 24);
    if (largest_field(corners, triangles, 8) >= vertices || largest_entry >= MIN(palette_size, CLUSTER_MAX_TRIANGLES) ||
        (counts & CLUSTER_SEAMS && largest_field(packed + positions_end(counts), triangles, 10) >= wedges))
        return "a triangle refers to something that its cluster lacks";
    for (uint32_t entry = 0; entry < palette_size; entry++)
        if ((uint32_t)packed[palette + entry] >= materials) return "a cluster uses a material that the file lacks";
    return NULL;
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
    i32x halves = round_i32((f32x){x, y} * 32767.0f);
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
