#include "import/ply.h"

#include "base/owned_mesh.h"
#include "import/ply_colors.h"

#include <math.h>

typedef struct material_reader {
    column_writer *materials;
    const ply_property *channels[4], *roughness, *metallic;
} material_reader;

static float unit_value(const ply_body *body, const ply_property *property, size_t row, double full, float absent)
{
    if (!property) return absent;
    return (float)fmin(fmax(ply_column_value(ply_body_column(body, property, 0), row) / full, 0), 1);
}

/* Integers are sRGB-encoded, as on a screen; floats are linear, as in MTL and glTF. */
static float albedo(const ply_body *body, const ply_property *channel, size_t row, float absent)
{
    if (!channel || channel->type >= PLY_FLOAT32) return unit_value(body, channel, row, 1, absent);
    float encoded = unit_value(body, channel, row, channel->type == PLY_UINT16 ? UINT16_MAX : UINT8_MAX, absent);
    return encoded <= 0.04045f ? encoded / 12.92f : powf((encoded + 0.055f) / 1.055f, 2.4f);
}

static scree_status decode_materials(const ply_body *body, void *argument, scree_error *error)
{
    const material_reader *reader = argument;
    scree_material *materials;
    TRY(writer_extend(reader->materials, body->rows, &materials, error));
    for (size_t row = 0; row < body->rows; row++) {
        scree_material *material = &materials[row];
        *material = default_material(false);
        for (int channel = 0; channel < 3; channel++)
            material->base_color[channel] = albedo(body, reader->channels[channel], row, material->base_color[channel]);
        material->roughness = unit_value(body, reader->roughness, row, 1, material->roughness);
        material->metallic = unit_value(body, reader->metallic, row, 1, material->metallic);
    }
    return SCREE_OK;
}

scree_status ply_read_materials(ply_body *body, ply_element *element, ply_reader *reader, scree_error *error)
{
    material_reader materials = {.materials = &reader->materials,
                                 .roughness = ply_find_scalar(element, "roughness"),
                                 .metallic = ply_find_scalar(element, "metallic")};
    ply_colors_find(element, materials.channels);
    return ply_body_read(body, element, decode_materials, &materials, error);
}
