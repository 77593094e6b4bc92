#include "demo/surface.h"

#include "failure.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

static void sample_grid(const surface *source, uint32_t vertex_count, double *positions, uint32_t *indices)
{
    uint32_t cells = source->cells, side = cells + 1;
    for (uint32_t at = 0; at < vertex_count; at++) {
        uint32_t column = at % side, row = at / side % side, patch = at / side / side;
        vector point = source->point(source->shape, patch, 2.0 * column / cells - 1, 2.0 * row / cells - 1);
        vector_store(point, positions + 3 * at);
        if (column == cells || row == cells) continue;
        uint32_t quad[6] = {at, at + 1, at + side + 1, at, at + side + 1, at + side};
        memcpy(indices, quad, sizeof quad);
        indices += 6;
    }
}

scree_status surface_build(scree_context *context, const surface *source, demo *owner, const scree_asset **out,
                           scree_error *error)
{
    assert(owner->asset_count < DEMO_MAX_ASSETS);
    scree_mesh mesh = {
        .vertex_count = source->patches * (source->cells + 1) * (source->cells + 1),
        .triangle_count = source->patches * source->cells * source->cells * 2,
        .material_count = 1,
        .materials = &source->material,
    };
    double *positions = calloc(mesh.vertex_count, 3 * sizeof *positions);
    if (!positions) return FAIL_MEMORY(error);
    uint32_t *indices = calloc(mesh.triangle_count, 3 * sizeof *indices);
    scree_status status = indices ? SCREE_OK : FAIL_MEMORY(error);
    if (indices) {
        sample_grid(source, mesh.vertex_count, positions, indices);
        mesh.positions_double = positions;
        mesh.indices = indices;
        status = scree_asset_build(context, &mesh, NULL, &owner->assets[owner->asset_count], error);
        *out = owner->assets[owner->asset_count++];
    }
    free(positions);
    free(indices);
    return status;
}

vector surface_cube_point(uint32_t patch, double u, double v)
{
    double xyz[3], sign = patch < 3 ? 1 : -1;
    xyz[patch % 3] = sign;
    xyz[(patch + 1) % 3] = sign * u;
    xyz[(patch + 2) % 3] = v;
    return vector_load(xyz);
}
