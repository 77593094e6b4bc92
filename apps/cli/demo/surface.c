#include "demo/surface.h"

#include "failure.h"

#include <stdlib.h>
#include <string.h>

static uint8_t srgb_byte(double linear)
{
    linear = fmin(fmax(linear, 0), 1);
    return (uint8_t)lround(255 * (linear < 0.0031308 ? 12.92 * linear : 1.055 * pow(linear, 1 / 2.4) - 0.055));
}

static void sample_grid(const surface *source, uint32_t vertex_count, double *positions, uint8_t *colors,
                        uint32_t *indices)
{
    uint32_t cells = source->cells, side = cells + 1;
    for (uint32_t at = 0; at < vertex_count; at++) {
        uint32_t column = at % side, row = at / side % side, patch = at / side / side;
        /* Dividing last makes opposite parameters exact negatives, so that mirrored borders meet. */
        surface_point point =
            source->point(source->shape, patch, (2.0 * column - cells) / cells, (2.0 * row - cells) / cells);
        vector_store(point.position, positions + 3 * at);
        uint8_t rgba[4] = {srgb_byte(point.albedo.x), srgb_byte(point.albedo.y), srgb_byte(point.albedo.z), 255};
        memcpy(colors + 4 * at, rgba, sizeof rgba);
        if (column == cells || row == cells) continue;
        uint32_t quad[6] = {at, at + 1, at + side + 1, at, at + side + 1, at + side};
        memcpy(indices, quad, sizeof quad);
        indices += 6;
    }
}

scree_status surface_build(scree_context *context, const surface *source, scree_asset **out, scree_error *error)
{
    static const scree_material matte = {{1, 1, 1}, .roughness = 1};
    scree_mesh mesh = {
        .vertex_count = source->patches * (source->cells + 1) * (source->cells + 1),
        .triangle_count = source->patches * source->cells * source->cells * 2,
        .material_count = 1,
        .materials = &matte,
    };
    double *positions = calloc(mesh.vertex_count, 3 * sizeof *positions);
    uint8_t *colors = calloc(mesh.vertex_count, 4);
    uint32_t *indices = calloc(mesh.triangle_count, 3 * sizeof *indices);
    scree_status status = positions && colors && indices ? SCREE_OK : FAIL_MEMORY(error);
    if (status == SCREE_OK) {
        sample_grid(source, mesh.vertex_count, positions, colors, indices);
        mesh.positions_double = positions;
        mesh.colors = colors;
        mesh.indices = indices;
        status = scree_asset_build(context, &mesh, NULL, out, error);
    }
    free(positions);
    free(colors);
    free(indices);
    return status;
}
