/* Turns depth and normals into bytes that can be looked at. The background stays black. */
#ifndef SCREE_CLI_PREVIEW_H
#define SCREE_CLI_PREVIEW_H

#include <stddef.h>
#include <stdint.h>

/* Fills as many bytes as there are samples. */
typedef void preview_painter(const float *samples, size_t pixel_count, uint8_t *bytes);

/* From white at the nearest surface to dark grey at the farthest. */
preview_painter preview_depth;

/* -1 to 1 becomes 0 to 255. */
preview_painter preview_normals;

#endif
