#include "import/ply_colors.h"

#include <math.h>

enum { RGB_BYTES = 3 };

typedef struct color_survey {
    uint8_t first[RGB_BYTES];
    bool any, varied;
} color_survey;

bool ply_colors_find(const ply_element *element, const ply_property *channels[COLOR_CHANNELS])
{
    static const char *const names[COLOR_CHANNELS] = {"red diffuse_red r", "green diffuse_green g",
                                                      "blue diffuse_blue b", "alpha diffuse_alpha a"};
    for (int channel = 0; channel < COLOR_CHANNELS; channel++)
        channels[channel] = ply_find_scalar(element, names[channel]);
    return channels[0] && channels[1] && channels[2];
}

static channel_kind kind_of(const ply_property *channel)
{
    if (!channel || ply_type_bytes(channel->type) == 1) return CHANNEL_BYTE;
    return channel->type >= PLY_FLOAT32 ? CHANNEL_REAL : CHANNEL_INTEGER;
}

ply_colors ply_colors_make(const scree_context *context, const ply_element *element)
{
    ply_colors colors = {0};
    colors.present = ply_colors_find(element, colors.channels);
    for (int channel = 0; channel < COLOR_CHANNELS && colors.present; channel++)
        colors.wide |= kind_of(colors.channels[channel]) != CHANNEL_BYTE;
    colors.values = writer_make(context, COLOR_CHANNELS * (colors.wide ? sizeof(float) : sizeof(uint8_t)));
    return colors;
}

static ply_column channel_column(const ply_body *body, const ply_property *channel)
{
    ply_column values = ply_body_column(body, channel, 0);
    /* Writers that declare a char mean 0 to 255 too. */
    if (values.type == PLY_INT8) values.type = PLY_UINT8;
    return values;
}

static scree_status decode_bytes(const ply_body *body, const ply_property *channel, uint8_t *into, size_t step,
                                 scree_error *error)
{
    ply_column values = channel_column(body, channel);
    size_t good = ply_copy_bytes(values, into, step);
    if (good == values.count) return SCREE_OK;
    return ply_fail(body, ply_column_at(values, good), error, "%s is %.15g, not a whole number from 0 to 255",
                    channel->name, ply_column_value(values, good));
}

static scree_status decode_floats(const ply_body *body, const ply_property *channel, float *into, scree_error *error)
{
    uint8_t only_checked;
    if (channel && kind_of(channel) == CHANNEL_BYTE) TRY(decode_bytes(body, channel, &only_checked, 0, error));
    if (channel) ply_copy_floats(channel_column(body, channel), into, COLOR_CHANNELS);
    for (size_t row = 0; !channel && row < body->rows; row++)
        into[COLOR_CHANNELS * row] = INFINITY;
    return SCREE_OK;
}

scree_status ply_colors_decode(ply_colors *colors, const ply_body *body, scree_error *error)
{
    if (!colors->present) return SCREE_OK;
    void *room;
    TRY(writer_extend(&colors->values, body->rows, &room, error));
    if (!colors->wide) memset(room, UINT8_MAX, COLOR_CHANNELS * body->rows);
    for (int channel = 0; channel < COLOR_CHANNELS; channel++) {
        const ply_property *property = colors->channels[channel];
        if (colors->wide)
            TRY(decode_floats(body, property, (float *)room + channel, error));
        else if (property)
            TRY(decode_bytes(body, property, (uint8_t *)room + channel, COLOR_CHANNELS, error));
    }
    return SCREE_OK;
}

scree_status ply_colors_finish(ply_colors *colors, column *out, scree_error *error)
{
    TRY(writer_finish(&colors->values, out, error));
    if (!colors->wide) return SCREE_OK;
    channel_kind kinds[COLOR_CHANNELS];
    for (int channel = 0; channel < COLOR_CHANNELS; channel++)
        kinds[channel] = kind_of(colors->channels[channel]);
    return colors_quantize(out, kinds, error);
}

static scree_status survey_colors(void *argument, const void *items, size_t count, scree_error *error)
{
    (void)error;
    color_survey *survey = argument;
    if (!survey->any) memcpy(survey->first, items, RGB_BYTES);
    survey->any = true;
    for (size_t i = 0; i < count && !survey->varied; i++)
        survey->varied = memcmp((const uint8_t *)items + COLOR_CHANNELS * i, survey->first, RGB_BYTES) != 0;
    return SCREE_OK;
}

static bool is_unpainted(color_survey survey)
{
    return !survey.any || (!survey.varied && memcmp(survey.first, "\xff\xff\xff", RGB_BYTES) == 0);
}

/* Editors save both kinds of colour, and fill the one that was never painted with a constant, usually white. */
scree_status ply_colors_choose(const column *vertex_colors, const column *face_colors, bool *by_face,
                               scree_error *error)
{
    color_survey vertices = {0}, faces = {0};
    TRY(column_scan(face_colors, survey_colors, &faces, error));
    if (!is_unpainted(faces)) TRY(column_scan(vertex_colors, survey_colors, &vertices, error));
    *by_face = !is_unpainted(faces) && (is_unpainted(vertices) || (!vertices.varied && faces.varied));
    return SCREE_OK;
}
