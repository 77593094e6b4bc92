#include "import/draft.h"

#include "base/error.h"

#include <string.h>

enum { COLOR_BYTES = 4, UV_FLOATS_PER_TRIANGLE = 6 };

static bool tracks_faces(const mesh_draft *draft) { return draft->face_colors || draft->face_materials; }

scree_status draft_reserve(mesh_draft *draft, uint64_t count, scree_error *error)
{
    if (count > SCREE_MAX_TRIANGLES)
        return fail(error, SCREE_ERROR_LIMIT, "%s: has more than the limit of %u triangles", draft->mesh->name,
                    SCREE_MAX_TRIANGLES);
    const scree_context *context = draft->context;
    bool reserved =
        list_reserve(context, &draft->indices, 3 * count) &&
        (!draft->has_corner_uvs || list_reserve(context, &draft->corner_uvs, UV_FLOATS_PER_TRIANGLE * count)) &&
        (!tracks_faces(draft) || list_reserve(context, &draft->triangle_faces, count));
    return reserved ? SCREE_OK : fail_memory(error);
}

/* Also covers triangles that were added before the draft had attributes to keep for them. */
static void pad_attributes(mesh_draft *draft, size_t faceless_triangles)
{
    size_t uv_floats = draft->has_corner_uvs ? 2 * draft->indices.count : 0;
    while (draft->corner_uvs.count < uv_floats)
        draft->corner_uvs.at[draft->corner_uvs.count++] = 0;
    while (tracks_faces(draft) && draft->triangle_faces.count < faceless_triangles)
        draft->triangle_faces.at[draft->triangle_faces.count++] = draft->face_count;
}

static scree_status add_faces(mesh_draft *draft, uint32_t first_face, size_t face_count, size_t triangles_each,
                              scree_error *error)
{
    size_t before = draft_triangle_count(draft), added = face_count * triangles_each;
    TRY(draft_reserve(draft, before + added, error));
    draft->indices.count += 3 * added;
    pad_attributes(draft, before);
    for (uint32_t face = 0; tracks_faces(draft) && face < face_count; face++)
        for (size_t i = 0; i < triangles_each; i++)
            draft->triangle_faces.at[draft->triangle_faces.count++] = first_face + face;
    return SCREE_OK;
}

scree_status draft_add_fans(mesh_draft *draft, uint32_t first_face, size_t polygon_count, size_t corner_count,
                            scree_error *error)
{
    fan_run run = {(uint32_t)draft_triangle_count(draft), (uint32_t)polygon_count, (uint32_t)corner_count};
    TRY(add_faces(draft, first_face, polygon_count, corner_count - 2, error));
    return corner_count == 3 || list_push(draft->context, &draft->fans, run) ? SCREE_OK : fail_memory(error);
}

scree_status draft_add_triangle(mesh_draft *draft, const uint32_t indices[3], scree_error *error)
{
    TRY(add_faces(draft, draft->face_count, 1, 1, error));
    memcpy(draft->indices.at + draft->indices.count - 3, indices, 3 * sizeof *indices);
    return SCREE_OK;
}

static bool all_match(const uint8_t *colors, size_t count, const uint8_t *rgb)
{
    for (size_t i = 0; i < count; i++)
        if (memcmp(colors + COLOR_BYTES * i, rgb, 3) != 0) return false;
    return true;
}

/* Editors save both kinds of colour, and fill the one that was never painted with a constant, usually white. */
static bool prefers_face_colors(const mesh_draft *draft)
{
    static const uint8_t white[3] = {255, 255, 255};
    const uint8_t *vertex_colors = draft->mesh->colors, *face_colors = draft->face_colors;
    if (!face_colors || all_match(face_colors, draft->face_count, white)) return false;
    if (!vertex_colors || all_match(vertex_colors, draft->mesh->vertex_count, white)) return true;
    return all_match(vertex_colors, draft->mesh->vertex_count, vertex_colors) &&
           !all_match(face_colors, draft->face_count, face_colors);
}

/* `array` points to the pointer of an array with `size` bytes for each vertex, or to NULL. */
static bool spread_over_corners(const mesh_draft *draft, void *array, size_t size)
{
    const char *shared;
    memcpy(&shared, array, sizeof shared);
    if (!shared) return true;
    char *spread = memory_take(draft->context, draft->indices.count, size);
    if (!spread) return false;
    for (size_t corner = 0; corner < draft->indices.count; corner++)
        memcpy(spread + corner * size, shared + draft->indices.at[corner] * size, size);
    memory_release(draft->context, shared);
    memcpy(array, &spread, sizeof spread);
    return true;
}

static scree_status unshare_vertices(mesh_draft *draft, scree_error *error)
{
    scree_mesh *mesh = draft->mesh;
    if (draft->indices.count > SCREE_MAX_VERTICES)
        return fail(error, SCREE_ERROR_LIMIT, "%s: the colours or UVs of its faces need more than %u vertices",
                    mesh->name, SCREE_MAX_VERTICES);
    bool spread = spread_over_corners(draft, &mesh->positions, 3 * sizeof(float)) &&
                  spread_over_corners(draft, &mesh->positions_double, 3 * sizeof(double)) &&
                  spread_over_corners(draft, &mesh->normals, 3 * sizeof(float)) &&
                  spread_over_corners(draft, &mesh->colors, COLOR_BYTES);
    for (int set = 0; set < SCREE_MAX_UV_SETS; set++)
        spread = spread && spread_over_corners(draft, &mesh->uvs[set], 2 * sizeof(float));
    if (!spread) return fail_memory(error);
    mesh->vertex_count = (uint32_t)draft->indices.count;
    for (uint32_t corner = 0; corner < mesh->vertex_count; corner++)
        draft->indices.at[corner] = corner;
    return SCREE_OK;
}

static scree_status apply_face_colors(mesh_draft *draft, scree_error *error)
{
    uint8_t *colors = memory_take(draft->context, draft->indices.count, COLOR_BYTES);
    if (!colors) return fail_memory(error);
    for (size_t corner = 0; corner < draft->indices.count; corner++) {
        size_t face = draft->triangle_faces.at[corner / 3];
        memcpy(colors + COLOR_BYTES * corner, draft->face_colors + COLOR_BYTES * face, COLOR_BYTES);
    }
    memory_release(draft->context, draft->mesh->colors);
    draft->mesh->colors = colors;
    return SCREE_OK;
}

static void apply_corner_uvs(mesh_draft *draft)
{
    memory_release(draft->context, draft->mesh->uvs[0]);
    draft->mesh->uvs[0] = draft->corner_uvs.at;
    draft->corner_uvs.at = NULL;
}

static scree_status add_default_materials(mesh_draft *draft, uint32_t count, scree_error *error)
{
    scree_mesh *mesh = draft->mesh;
    if (count > SCREE_MAX_MATERIALS)
        return fail(error, SCREE_ERROR_LIMIT, "%s: has more than the limit of %d materials", mesh->name,
                    SCREE_MAX_MATERIALS);
    scree_material *materials = memory_take(draft->context, count, sizeof *materials);
    if (!materials) return fail_memory(error);
    for (uint32_t i = 0; i < count; i++)
        materials[i] = i < mesh->material_count ? mesh->materials[i] : default_material(false);
    memory_release(draft->context, mesh->materials);
    mesh->materials = materials;
    mesh->material_count = count;
    return SCREE_OK;
}

/* Faces without a material share a default one that follows the others. */
static scree_status apply_face_materials(mesh_draft *draft, scree_error *error)
{
    uint32_t numbered = draft->mesh->material_count;
    for (uint32_t face = 0; face < draft->face_count; face++) {
        uint32_t material = draft->face_materials[face];
        if (material != DRAFT_NO_MATERIAL && material >= numbered) numbered = material + 1;
    }
    uint16_t *materials = memory_take(draft->context, draft_triangle_count(draft), sizeof *materials);
    if (!materials) return fail_memory(error);
    draft->mesh->triangle_materials = materials;
    bool any_without = false;
    for (size_t triangle = 0; triangle < draft_triangle_count(draft); triangle++) {
        uint32_t material = draft->face_materials[draft->triangle_faces.at[triangle]];
        any_without |= material == DRAFT_NO_MATERIAL;
        materials[triangle] = (uint16_t)(material == DRAFT_NO_MATERIAL ? numbered : material);
    }
    return add_default_materials(draft, numbered + any_without, error);
}

scree_status draft_finish(mesh_draft *draft, scree_mesh **out, scree_error *error)
{
    scree_mesh *mesh = draft->mesh;
    if (!draft_triangle_count(draft))
        return fail(error, SCREE_ERROR_FORMAT, "%s: has no triangles: no face has three corners", mesh->name);
    pad_attributes(draft, draft_triangle_count(draft));
    TRY(draft_triangulate(draft, error));
    bool by_face = prefers_face_colors(draft);
    if (by_face || draft->has_corner_uvs) TRY(unshare_vertices(draft, error));
    if (by_face) TRY(apply_face_colors(draft, error));
    if (draft->has_corner_uvs) apply_corner_uvs(draft);
    if (draft->face_materials) TRY(apply_face_materials(draft, error));

    mesh->triangle_count = (uint32_t)draft_triangle_count(draft);
    mesh->indices = draft->indices.at;
    draft->indices.at = NULL;
    draft->mesh = NULL;
    *out = mesh;
    return SCREE_OK;
}

void draft_release(mesh_draft *draft)
{
    scree_mesh_destroy(draft->mesh);
    list_release(draft->context, &draft->indices);
    list_release(draft->context, &draft->fans);
    list_release(draft->context, &draft->corner_uvs);
    list_release(draft->context, &draft->triangle_faces);
    memory_release(draft->context, draft->face_colors);
    memory_release(draft->context, draft->face_materials);
}
