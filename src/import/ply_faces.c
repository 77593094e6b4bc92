#include "import/ply.h"

#include "base/error.h"
#include "import/ply_colors.h"

typedef struct face_reader {
    mesh_draft *draft;
    const ply_property *indices, *uvs, *material;
    ply_colors colors;
    bool any_uvs;
} face_reader;

static scree_status fail_index(const ply_body *body, ply_column column, size_t i, const char *what, uint32_t limit,
                               scree_error *error)
{
    return ply_fail(body, ply_column_at(column, i), error, "%s %.15g does not exist: they are numbered 0 to %u", what,
                    ply_column_value(column, i), limit - 1);
}

/* Which corner of a polygon one slot of its fan holds. */
static size_t fan_corner(size_t slot) { return slot % 3 ? slot / 3 + slot % 3 : 0; }

static scree_status decode_fans(const ply_body *body, face_reader *reader, scree_error *error)
{
    mesh_draft *draft = reader->draft;
    size_t corners = reader->indices->length, uv_count = reader->uvs ? reader->uvs->length : 0;
    if (corners < 3) return SCREE_OK;
    if (uv_count && uv_count != 2 * corners)
        return ply_fail(body, body->at, error, "%zu corners need %zu texcoord values, not %zu", corners, 2 * corners,
                        uv_count);
    reader->any_uvs |= uv_count > 0;

    size_t first = draft->indices.count, slots = 3 * (corners - 2);
    TRY(draft_add_fans(draft, (uint32_t)body->first_row, body->rows, corners, error));
    for (size_t slot = 0; slot < slots; slot++) {
        ply_column column = ply_body_column(body, reader->indices, fan_corner(slot));
        size_t good = ply_copy_indices(column, draft->mesh->vertex_count, draft->indices.at + first + slot, slots);
        if (good < column.count) return fail_index(body, column, good, "vertex", draft->mesh->vertex_count, error);
        for (size_t axis = 0; uv_count && axis < 2; axis++)
            ply_copy_floats(ply_body_column(body, reader->uvs, 2 * fan_corner(slot) + axis),
                            draft->corner_uvs.at + 2 * (first + slot) + axis, 2 * slots);
    }
    return SCREE_OK;
}

/* Signed or not, it is all ones. */
static bool is_minus_one(double value) { return value == -1 || value == UINT32_MAX; }

static scree_status decode_materials(const ply_body *body, const face_reader *reader, scree_error *error)
{
    const mesh_draft *draft = reader->draft;
    uint32_t limit = draft->mesh->material_count ? draft->mesh->material_count : SCREE_MAX_MATERIALS;
    ply_column column = ply_body_column(body, reader->material, 0);
    for (size_t row = 0; row < column.count; row++) {
        double value = ply_column_value(column, row);
        if (!is_minus_one(value) && !ply_is_index(value, limit))
            return fail_index(body, column, row, "material", limit, error);
        draft->face_materials[body->first_row + row] = is_minus_one(value) ? DRAFT_NO_MATERIAL : (uint32_t)value;
    }
    return SCREE_OK;
}

static scree_status decode_faces(const ply_body *body, void *argument, scree_error *error)
{
    face_reader *reader = argument;
    TRY(decode_fans(body, reader, error));
    if (reader->material) TRY(decode_materials(body, reader, error));
    return ply_colors_decode(&reader->colors, body, error);
}

static scree_status start_faces(face_reader *reader, const ply_element *element, scree_error *error)
{
    mesh_draft *draft = reader->draft;
    TRY(ply_colors_start(&reader->colors, draft->context, element, &draft->face_colors, error));
    if (reader->material) {
        draft->face_materials = memory_take(draft->context, element->count + 1, sizeof *draft->face_materials);
        if (!draft->face_materials) return fail_memory(error);
        draft->face_materials[element->count] = DRAFT_NO_MATERIAL;
    }
    draft->has_corner_uvs = reader->uvs != NULL;
    return draft_reserve(draft, draft_triangle_count(draft) + element->count, error);
}

scree_status ply_read_faces(ply_body *body, ply_element *element, mesh_draft *draft, scree_error *error)
{
    face_reader reader = {.draft = draft,
                          .indices = ply_find_list(element, PLY_INDEX_NAMES),
                          .uvs = ply_find_list(element, "texcoord"),
                          .material = ply_find_scalar(element, "material_index")};
    scree_status status = start_faces(&reader, element, error);
    if (status == SCREE_OK) status = ply_body_read(body, element, decode_faces, &reader, error);
    if (status == SCREE_OK) ply_colors_scale(&reader.colors);
    ply_colors_release(&reader.colors, draft->context);
    draft->has_corner_uvs = reader.any_uvs;
    return status;
}

/* Strips are parted by -1. */
static scree_status decode_strip_list(const ply_body *body, ply_column list, mesh_draft *draft, scree_error *error)
{
    uint32_t older = 0, old = 0, limit = draft->mesh->vertex_count;
    for (size_t i = 0, length = 0; i < list.count; i++) {
        double value = ply_column_value(list, i);
        length = is_minus_one(value) ? 0 : length + 1;
        if (!length) continue;
        if (!ply_is_index(value, limit)) return fail_index(body, list, i, "vertex", limit, error);
        /* Every second triangle runs backward. */
        uint32_t triangle[3] = {length % 2 ? older : old, length % 2 ? old : older, (uint32_t)value};
        if (length >= 3) TRY(draft_add_triangle(draft, triangle, error));
        older = old;
        old = (uint32_t)value;
    }
    return SCREE_OK;
}

static scree_status decode_strips(const ply_body *body, void *argument, scree_error *error)
{
    const face_reader *reader = argument;
    for (size_t row = 0; row < body->rows; row++)
        TRY(decode_strip_list(body, ply_body_list(body, reader->indices, row), reader->draft, error));
    return SCREE_OK;
}

scree_status ply_read_strips(ply_body *body, ply_element *element, mesh_draft *draft, scree_error *error)
{
    face_reader reader = {.draft = draft, .indices = ply_find_list(element, PLY_INDEX_NAMES)};
    return ply_body_read(body, element, decode_strips, &reader, error);
}
