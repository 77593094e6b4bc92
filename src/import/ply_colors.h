/* The colours of one PLY element, as RGBA bytes. */
#ifndef SCREE_IMPORT_PLY_COLORS_H
#define SCREE_IMPORT_PLY_COLORS_H

#include "import/ply_body.h"

typedef struct ply_colors {
    const ply_property *channels[4]; /* Alpha may be NULL. */
    size_t count;
    uint8_t *bytes;
    float *unscaled; /* Channels that are not bytes wait here until their range is known. */
} ply_colors;

/* False when the element lacks red, green or blue. */
bool ply_colors_find(const ply_element *element, const ply_property *channels[4]);

/* Sets *out to the element's colours and a white one after them, or to NULL when it has none. */
scree_status ply_colors_start(ply_colors *colors, const scree_context *context, const ply_element *element,
                              uint8_t **out, scree_error *error);
scree_status ply_colors_decode(const ply_colors *colors, const ply_body *body, scree_error *error);
/* After the last run. */
void ply_colors_scale(const ply_colors *colors);
void ply_colors_release(const ply_colors *colors, const scree_context *context);

#endif
