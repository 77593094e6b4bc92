/* The colours of one PLY element, as RGBA bytes. */
#ifndef SCREE_IMPORT_PLY_COLORS_H
#define SCREE_IMPORT_PLY_COLORS_H

#include "base/column_stream.h"
#include "import/colors.h"
#include "import/ply_body.h"

typedef struct ply_colors {
    const ply_property *channels[COLOR_CHANNELS]; /* Alpha may be NULL. */
    bool present;
    bool wide; /* Some channel is not a byte, so all wait as floats until their range is known. */
    column_writer values;
} ply_colors;

/* False when the element lacks red, green or blue. */
bool ply_colors_find(const ply_element *element, const ply_property *channels[COLOR_CHANNELS]);

/* Release its `values` afterward. */
ply_colors ply_colors_make(const scree_context *context, const ply_element *element);
scree_status ply_colors_decode(ply_colors *colors, const ply_body *body, scree_error *error);
/* After the last run. *out is absent when the element has no colours. */
scree_status ply_colors_finish(ply_colors *colors, column *out, scree_error *error);

/* Tells whether a file that has `face_colors` means those, and not its `vertex_colors`. Either may be absent. */
scree_status ply_colors_choose(const column *vertex_colors, const column *face_colors, bool *by_face,
                               scree_error *error);

#endif
