/* Files hold colours in several ranges, and which one shows only when all have been read. */
#ifndef SCREE_IMPORT_COLORS_H
#define SCREE_IMPORT_COLORS_H

#include "base/column.h"

enum { COLOR_ALPHA = 3, COLOR_CHANNELS = 4 };

typedef enum channel_kind { CHANNEL_BYTE, CHANNEL_INTEGER, CHANNEL_REAL } channel_kind;

/* Turns RGBA floats into bytes. Infinity means full intensity in every range. */
scree_status colors_quantize(column *colors, const channel_kind kinds[COLOR_CHANNELS], scree_error *error);

#endif
