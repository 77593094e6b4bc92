#include "import/colors.h"

#include "base/column_stream.h"

#include <math.h>

/* Floats that overshoot 1 a little, as after filtering, still mean 0 to 1. */
#define BRIGHTEST_UNIT_COLOR 2.0f

static scree_status find_largest(void *argument, const void *items, size_t count, scree_error *error)
{
    (void)error;
    float *largest = argument;
    const float *values = items;
    for (size_t i = 0; i < COLOR_CHANNELS * count; i++)
        if (values[i] > largest[i % COLOR_CHANNELS] && isfinite(values[i])) largest[i % COLOR_CHANNELS] = values[i];
    return SCREE_OK;
}

static void scale_colors(void *argument, const void *from, void *into, size_t count)
{
    const float *scales = argument, *values = from;
    uint8_t *bytes = into;
    for (size_t i = 0; i < COLOR_CHANNELS * count; i++) {
        float value = values[i] * scales[i % COLOR_CHANNELS] + 0.5f;
        bytes[i] = value >= UINT8_MAX ? UINT8_MAX : value > 0 ? (uint8_t)value : 0;
    }
}

/* The type does not tell the range: files hold 0 to 255 in floats, shorts and ints alike. */
static float full_intensity(channel_kind kind, float largest)
{
    if (kind == CHANNEL_REAL && largest <= BRIGHTEST_UNIT_COLOR) return 1;
    return kind == CHANNEL_BYTE || largest < UINT8_MAX + 1 ? UINT8_MAX : UINT16_MAX;
}

scree_status colors_quantize(column *colors, const channel_kind kinds[COLOR_CHANNELS], scree_error *error)
{
    float largest[COLOR_CHANNELS] = {0}, brightest = 0, scales[COLOR_CHANNELS];
    TRY(column_scan(colors, find_largest, largest, error));
    for (int channel = 0; channel < COLOR_ALPHA; channel++)
        if (kinds[channel] != CHANNEL_BYTE) brightest = fmaxf(brightest, largest[channel]);
    for (int channel = 0; channel < COLOR_CHANNELS; channel++)
        scales[channel] =
            UINT8_MAX / full_intensity(kinds[channel], channel == COLOR_ALPHA ? largest[channel] : brightest);
    return column_convert(colors, COLOR_CHANNELS, scale_colors, scales, error);
}
