#include "import/ply_colors.h"

#include "base/error.h"

#include <math.h>

enum { ALPHA = 3, CHANNELS = 4 };

/* Floats that overshoot 1 a little, as after filtering, still mean 0 to 1. */
#define BRIGHTEST_UNIT_COLOR 2.0f

bool ply_colors_find(const ply_element *element, const ply_property *channels[4])
{
    static const char *const names[CHANNELS] = {"red diffuse_red r", "green diffuse_green g", "blue diffuse_blue b",
                                                "alpha diffuse_alpha a"};
    for (int channel = 0; channel < CHANNELS; channel++)
        channels[channel] = ply_find_scalar(element, names[channel]);
    return channels[0] && channels[1] && channels[2];
}

static bool needs_scaling(const ply_property *channel) { return channel && ply_type_bytes(channel->type) > 1; }

scree_status ply_colors_start(ply_colors *colors, const scree_context *context, const ply_element *element,
                              uint8_t **out, scree_error *error)
{
    *out = NULL;
    if (!ply_colors_find(element, colors->channels)) return SCREE_OK;
    colors->count = element->count;
    bool scaled = false;
    for (int channel = 0; channel < CHANNELS; channel++)
        scaled |= needs_scaling(colors->channels[channel]);
    if (scaled) colors->unscaled = memory_take(context, colors->count, CHANNELS * sizeof(float));
    if (scaled && !colors->unscaled) return fail_memory(error);

    *out = colors->bytes = memory_take(context, colors->count + 1, CHANNELS);
    if (!colors->bytes) return fail_memory(error);
    memset(colors->bytes + CHANNELS * colors->count, UINT8_MAX, CHANNELS);
    return SCREE_OK;
}

static scree_status decode_bytes(const ply_body *body, const ply_property *channel, uint8_t *into, scree_error *error)
{
    ply_column column = ply_body_column(body, channel, 0);
    /* Writers that declare a char mean 0 to 255 too. */
    if (column.type == PLY_INT8) column.type = PLY_UINT8;
    size_t good = ply_copy_bytes(column, into, CHANNELS);
    if (good == column.count) return SCREE_OK;
    return ply_fail(body, ply_column_at(column, good), error, "%s is %.15g, not a whole number from 0 to 255",
                    channel->name, ply_column_value(column, good));
}

scree_status ply_colors_decode(const ply_colors *colors, const ply_body *body, scree_error *error)
{
    if (!colors->bytes) return SCREE_OK;
    size_t first = CHANNELS * body->first_row;
    memset(colors->bytes + first, UINT8_MAX, CHANNELS * body->rows);
    for (int channel = 0; channel < CHANNELS; channel++) {
        const ply_property *property = colors->channels[channel];
        if (needs_scaling(property))
            ply_copy_floats(ply_body_column(body, property, 0), colors->unscaled + first + channel, CHANNELS);
        else if (property)
            TRY(decode_bytes(body, property, colors->bytes + first + channel, error));
    }
    return SCREE_OK;
}

static float largest_value(const ply_colors *colors, int channel)
{
    float largest = 0;
    for (size_t i = 0; needs_scaling(colors->channels[channel]) && i < colors->count; i++) {
        float value = colors->unscaled[CHANNELS * i + channel];
        if (value > largest && isfinite(value)) largest = value;
    }
    return largest;
}

/* The type does not tell the range: files hold 0 to 255 in floats, shorts and ints alike. */
static void scale_channel(const ply_colors *colors, int channel, float largest)
{
    if (!needs_scaling(colors->channels[channel])) return;
    float white = largest < UINT8_MAX + 1 ? UINT8_MAX : UINT16_MAX;
    if (colors->channels[channel]->type >= PLY_FLOAT32 && largest <= BRIGHTEST_UNIT_COLOR) white = 1;
    for (size_t i = channel; i < CHANNELS * colors->count; i += CHANNELS) {
        float value = colors->unscaled[i] * (UINT8_MAX / white) + 0.5f;
        colors->bytes[i] = value >= UINT8_MAX ? UINT8_MAX : value > 0 ? (uint8_t)value : 0;
    }
}

void ply_colors_scale(const ply_colors *colors)
{
    if (!colors->unscaled) return;
    float largest = fmaxf(largest_value(colors, 0), fmaxf(largest_value(colors, 1), largest_value(colors, 2)));
    for (int channel = 0; channel < ALPHA; channel++)
        scale_channel(colors, channel, largest);
    scale_channel(colors, ALPHA, largest_value(colors, ALPHA));
}

void ply_colors_release(const ply_colors *colors, const scree_context *context)
{
    memory_release(context, colors->unscaled);
}
