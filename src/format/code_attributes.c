/* Each wedge's normal, colour and UVs.
 *
 * A normal is predicted from the triangles that have its wedge, which is exact for most that the builder made. Colours
 * and UVs are predicted from the corners just before. */
#include "format/page_coding.h"

#include <float.h>
#include <stdlib.h>

typedef enum normal_kind { NORMAL_PREDICTED, NORMAL_COARSE, NORMAL_FINE } normal_kind;

/* Below this a UV is a whole number of 2^-18ths, a 32nd of a texel at 8K. Above, floats are no finer than that. */
#define UV_FIXED_RANGE 32.0f
#define UV_STEPS 0x1p18f
enum { UV_FIXED_COUNT = 1 << 23 };

static int32_t uv_to_number(int32_t word)
{
    float size = fabsf(float_of_bits(word));
    int32_t number = size < UV_FIXED_RANGE ? (int32_t)(size * UV_STEPS + 0.5f)
                                           : bits_of_float(size) - bits_of_float(UV_FIXED_RANGE) + UV_FIXED_COUNT;
    return word < 0 ? -number : number;
}

static int32_t uv_from_number(int32_t number)
{
    int64_t count = llabs(number),
            bits = MIN(count - UV_FIXED_COUNT + bits_of_float(UV_FIXED_RANGE), bits_of_float(FLT_MAX));
    float size = count < UV_FIXED_COUNT ? (float)count / UV_STEPS : float_of_bits((int)bits);
    return bits_of_float(number < 0 ? -size : size);
}

CODER int32_t code_normal(channel *channels, bool encoding, int32_t word, int32_t predicted)
{
    normal_kind kind = word == predicted                ? NORMAL_PREDICTED
                       : word == normal_coarsened(word) ? NORMAL_COARSE
                                                        : NORMAL_FINE;
    kind = (normal_kind)code_symbol(&channels[CHANNEL_NORMAL_KINDS], encoding, kind);
    if (kind == NORMAL_PREDICTED) return predicted;
    int shift = kind == NORMAL_COARSE ? COARSE_NORMAL_SHIFT : 0;
    channel *stream = &channels[kind == NORMAL_COARSE ? CHANNEL_COARSE_NORMALS : CHANNEL_FINE_NORMALS];
    if (shift) predicted = normal_coarsened(predicted);
    uint32_t x = (uint32_t)code_difference(stream, encoding, (int16_t)word >> shift, (int16_t)predicted >> shift);
    uint32_t y = (uint32_t)code_difference(stream, encoding, word >> (16 + shift), predicted >> (16 + shift));
    return (int32_t)((x << shift & 0xffff) | y << (16 + shift));
}

CODER void code_normals(page_coding *page, bool encoding, vec4 *sums)
{
    const indexed_mesh *mesh = &page->mesh;
    for (const indexed_triangle *triangle = mesh->triangles; triangle < mesh->triangles + mesh->triangle_count;
         triangle++) {
        vec4 normal = triangle_normal(mesh, triangle);
        for (int k = 0; k < 3; k++)
            sums[triangle->wedges[k]] += normal;
    }
    for (uint32_t w = 0; w < mesh->wedge_count; w++) {
        int32_t *word = wedge_attributes(mesh, w);
        *word = code_normal(page->codec->channels, encoding, encoding ? *word : 0, normal_pack(sums[w]));
    }
}

static int wrap_to_byte(int value) { return ((value & 255) ^ 128) - 128; }

/* Red and blue move mostly as green does. */
CODER int32_t code_color(channel *stream, bool encoding, int32_t word, int32_t a, int32_t b)
{
    static const int shifts[] = {8, 0, 16, 24};
    uint32_t color = 0;
    for (int i = 0, green_change = 0; i < 4; i++) {
        int predicted = (bit_field(a, shifts[i], 8) + bit_field(b, shifts[i], 8)) / 2 + (i < 3 ? green_change : 0);
        int change =
            wrap_to_byte(code_difference(stream, encoding, wrap_to_byte(bit_field(word, shifts[i], 8) - predicted), 0));
        color |= (uint32_t)((predicted + change) & 255) << shifts[i];
        if (i == 0) green_change = change;
    }
    return (int32_t)color;
}

/* Two wedges whose mean predicts a colour, and with the third a parallelogram for UVs. */
static void find_guides(const page_coding *page, uint32_t t, int place, uint32_t guides[3])
{
    const uint32_t *wedges = page->mesh.triangles[t].wedges, far = page->opposites[t];
    guides[0] = guides[1] = guides[2] = place ? wedges[place - 1] : wedges[0] - (wedges[0] > 0);
    if (place < 2 || far == NO_CORNER) return;
    const uint32_t *before = page->mesh.triangles[corner_triangle(far)].wedges;
    guides[0] = wedges[0];
    bool one_chart =
        before[next_place(corner_place(far))] == wedges[1] && before[last_place(corner_place(far))] == wedges[0];
    if (one_chart) guides[2] = before[corner_place(far)];
}

/* UVs are numbers here, and floats before and after. */
CODER void code_paint(page_coding *page, bool encoding)
{
    static const int32_t nothing[MAX_ATTRIBUTE_WORDS];
    const indexed_mesh *mesh = &page->mesh;
    channel *channels = page->codec->channels;
    for (uint32_t corner = 0, next = 0; corner < 3 * mesh->triangle_count; corner++) {
        if (mesh->triangles[corner / 3].wedges[corner % 3] != next) continue;
        uint32_t guides[3];
        find_guides(page, corner / 3, (int)(corner % 3), guides);
        const int32_t *a = next ? wedge_attributes(mesh, guides[0]) : nothing,
                      *b = next ? wedge_attributes(mesh, guides[1]) : nothing;
        const int32_t *far = next ? wedge_attributes(mesh, guides[2]) : nothing;
        int32_t *own = wedge_attributes(mesh, next++);
        if (mesh->layout.colors)
            own[1] = code_color(&channels[CHANNEL_COLORS], encoding, encoding ? own[1] : 0, a[1], b[1]);
        for (uint32_t word = 1 + mesh->layout.colors; word < attribute_words(mesh->layout); word++)
            own[word] = code_difference(&channels[CHANNEL_UVS], encoding, encoding ? own[word] : 0,
                                        (int32_t)((uint32_t)a[word] + (uint32_t)b[word] - (uint32_t)far[word]));
    }
}

static void convert_uvs(const indexed_mesh *mesh, int32_t (*convert)(int32_t))
{
    for (uint32_t w = 0; w < mesh->wedge_count && mesh->layout.uv_sets; w++)
        for (uint32_t word = 1 + mesh->layout.colors; word < attribute_words(mesh->layout); word++)
            wedge_attributes(mesh, w)[word] = convert(wedge_attributes(mesh, w)[word]);
}

bool code_attributes(page_coding *page)
{
    indexed_mesh *mesh = &page->mesh;
    size_t count = mesh->wedge_count, word_count = attribute_words(mesh->layout);
    mesh->attributes = arena_array(&page->codec->memory, int32_t, count * word_count);
    vec4 *sums = arena_zeroed(&page->codec->memory, vec4, count);
    if (page->given) {
        channel_reserve(page->codec, CHANNEL_NORMAL_KINDS, count);
        channel_reserve(page->codec, CHANNEL_COARSE_NORMALS, 2 * count);
        channel_reserve(page->codec, CHANNEL_FINE_NORMALS, 2 * count);
        channel_reserve(page->codec, CHANNEL_COLORS, 4 * count * mesh->layout.colors);
        channel_reserve(page->codec, CHANNEL_UVS, 2 * count * mesh->layout.uv_sets);
    }
    if (page->codec->memory.failed) return false;
    if (!page->given) {
        code_normals(page, false, sums);
        if (word_count > 1) code_paint(page, false);
        convert_uvs(mesh, uv_from_number);
        return true;
    }
    for (size_t word = 0; word < word_count; word++)
        for (uint32_t w = 0; w < count; w++)
            wedge_attributes(mesh, w)[word] = wedge_attributes(page->given->mesh, page->given_wedges[w])[word];
    convert_uvs(mesh, uv_to_number);
    code_normals(page, true, sums);
    if (word_count > 1) code_paint(page, true);
    return true;
}
