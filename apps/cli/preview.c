#include "preview.h"

#include <math.h>
#include <stdbool.h>

enum { FARTHEST_GREY = 48 };

void preview_depth(const float *samples, size_t pixel_count, uint8_t *bytes)
{
    float nearest = INFINITY, farthest = 0;
    for (size_t i = 0; i < pixel_count; i++) {
        if (samples[i] <= 0) continue;
        nearest = fminf(nearest, samples[i]);
        farthest = fmaxf(farthest, samples[i]);
    }

    /* Logarithmic, so that a far horizon leaves some greys for the foreground. A flat wall's rounding stays unseen. */
    float span = fmaxf(logf(farthest / nearest), 1e-3F);
    for (size_t i = 0; i < pixel_count; i++) {
        float farness = samples[i] > 0 ? logf(samples[i] / nearest) / span : 0;
        bytes[i] = samples[i] == 0 ? 0 : (uint8_t)lrintf(255 - (255 - FARTHEST_GREY) * farness);
    }
}

void preview_normals(const float *samples, size_t pixel_count, uint8_t *bytes)
{
    for (size_t i = 0; i < 3 * pixel_count; i += 3) {
        bool background = samples[i] == 0 && samples[i + 1] == 0 && samples[i + 2] == 0;
        for (size_t j = i; j < i + 3; j++)
            bytes[j] = background ? 0 : (uint8_t)lrintf(127.5F * (samples[j] + 1));
    }
}
