#include "import/ply.h"

#include "base/maths.h"
#include "base/owned_mesh.h"
#include "import/ply_colors.h"

static const uint32_t no_material = UINT32_MAX;
static const float no_uv[2] = {0, 0};

typedef struct face_reader {
    ply_reader *file;
    const ply_property *indices, *uvs, *material;
    ply_colors colors;
    size_t most_corners;
} face_reader;

typedef struct strip_reader {
    ply_reader *file;
    const ply_property *indices;
    uint32_t older, old;
    size_t length;
} strip_reader;

static scree_status fail_index(const ply_body *body, ply_column values, size_t i, const char *what, uint32_t limit,
                               scree_error *error)
{
    return ply_fail(body, ply_column_at(values, i), error, "%s %.15g does not exist: they are numbered 0 to %u", what,
                    ply_column_value(values, i), limit - 1);
}

/* Signed or not, it is all ones. */
static bool is_minus_one(double value) { return value == -1 || value == UINT32_MAX; }

static scree_status decode_indices(const ply_body *body, const face_reader *reader, size_t slots, scree_error *error)
{
    uint32_t *indices, limit = reader->file->vertex_count;
    TRY(writer_extend(&reader->file->draft->indices, body->rows * slots, &indices, error));
    for (size_t slot = 0; slot < slots; slot++) {
        ply_column values = ply_body_column(body, reader->indices, fan_corner(slot));
        size_t good = ply_copy_indices(values, limit, indices + slot, slots);
        if (good < values.count) return fail_index(body, values, good, "vertex", limit, error);
    }
    return SCREE_OK;
}

static scree_status decode_uvs(const ply_body *body, const face_reader *reader, fan_run run, scree_error *error)
{
    size_t corners = run.corner_count, slots = 3 * (corners - 2);
    if (reader->uvs->length != 2 * corners)
        return ply_fail(body, body->at, error, "%zu corners need %zu texcoord values, not %zu", corners, 2 * corners,
                        reader->uvs->length);
    float *uvs;
    TRY(writer_pad(&reader->file->corner_uvs, 3 * (uint64_t)run.first_triangle, no_uv, error));
    TRY(writer_extend(&reader->file->corner_uvs, body->rows * slots, &uvs, error));
    for (size_t slot = 0; slot < slots; slot++)
        for (size_t axis = 0; axis < 2; axis++)
            ply_copy_floats(ply_body_column(body, reader->uvs, 2 * fan_corner(slot) + axis), uvs + 2 * slot + axis,
                            2 * slots);
    return SCREE_OK;
}

/* Triangles of no face get the number after the last face's. */
static scree_status number_faces(const ply_body *body, ply_reader *file, fan_run run, scree_error *error)
{
    size_t slots = 3 * (size_t)(run.corner_count - 2);
    uint32_t *faces;
    TRY(writer_pad(&file->corner_faces, 3 * (uint64_t)run.first_triangle, &file->face_count, error));
    TRY(writer_extend(&file->corner_faces, body->rows * slots, &faces, error));
    for (size_t row = 0; row < body->rows; row++)
        for (size_t slot = 0; slot < slots; slot++)
            *faces++ = (uint32_t)(body->first_row + row);
    return SCREE_OK;
}

static scree_status decode_materials(const ply_body *body, const face_reader *reader, fan_run run, scree_error *error)
{
    ply_reader *file = reader->file;
    uint32_t *materials, limit = file->material_count ? file->material_count : SCREE_MAX_MATERIALS;
    size_t triangles_each = run.corner_count - 2;
    TRY(writer_pad(&file->triangle_materials, run.first_triangle, &no_material, error));
    TRY(writer_extend(&file->triangle_materials, body->rows * triangles_each, &materials, error));
    ply_column values = ply_body_column(body, reader->material, 0);
    for (size_t row = 0; row < values.count; row++) {
        double value = ply_column_value(values, row);
        uint32_t material = no_material;
        if (!is_minus_one(value)) {
            if (!ply_is_index(value, limit)) return fail_index(body, values, row, "material", limit, error);
            material = (uint32_t)value;
            file->materials_named = MAX(file->materials_named, material + 1);
            file->triangles_with_material += triangles_each;
        }
        for (size_t i = 0; i < triangles_each; i++)
            *materials++ = material;
    }
    return SCREE_OK;
}

static scree_status decode_faces(const ply_body *body, void *argument, scree_error *error)
{
    face_reader *reader = argument;
    mesh_draft *draft = reader->file->draft;
    TRY(ply_colors_decode(&reader->colors, body, error));
    size_t corners = reader->indices->length;
    if (corners < 3) return SCREE_OK;
    if (corners > reader->most_corners) return ply_body_fail_long_row(body, error);

    fan_run run = {draft->mesh.triangle_count, (uint32_t)body->rows, (uint32_t)corners};
    TRY(draft_count_triangles(draft, body->rows * (corners - 2), error));
    TRY(decode_indices(body, reader, 3 * (corners - 2), error));
    if (corners > 3) TRY(writer_add(&draft->fans, &run, 1, error));
    if (reader->uvs && reader->uvs->length) TRY(decode_uvs(body, reader, run, error));
    if (reader->colors.present) TRY(number_faces(body, reader->file, run, error));
    return reader->material ? decode_materials(body, reader, run, error) : SCREE_OK;
}

scree_status ply_read_faces(ply_body *body, ply_element *element, ply_reader *reader, scree_error *error)
{
    const scree_context *context = body->bytes->context;
    face_reader faces = {.file = reader,
                         .indices = ply_find_list(element, PLY_INDEX_NAMES),
                         .uvs = ply_find_list(element, "texcoord"),
                         .material = ply_find_scalar(element, "material_index"),
                         .colors = ply_colors_make(context, element),
                         .most_corners = draft_most_corners(context)};
    scree_status status = ply_body_read(body, element, decode_faces, &faces, error);
    if (status == SCREE_OK) status = ply_colors_finish(&faces.colors, &reader->face_colors, error);
    writer_release(&faces.colors.values);
    return status;
}

static scree_status decode_face_materials(const ply_body *body, void *argument, scree_error *error)
{
    return decode_materials(body, argument, (fan_run){(uint32_t)body->first_row, (uint32_t)body->rows, 3}, error);
}

scree_status ply_read_face_materials(ply_body *body, ply_element *element, ply_reader *reader, scree_error *error)
{
    if (element->count != reader->draft->mesh.triangle_count || writer_count(&reader->triangle_materials))
        return fail(
            error, SCREE_ERROR_FORMAT,
            "%s: element face_material must follow faces that have no material_index, with one row for each triangle",
            body->bytes->path);
    face_reader faces = {.file = reader, .material = ply_find_scalar(element, "material_index")};
    return ply_body_read(body, element, decode_face_materials, &faces, error);
}

/* Strips are parted by -1. */
static scree_status decode_strip_list(const ply_body *body, ply_column list, strip_reader *strip, scree_error *error)
{
    mesh_draft *draft = strip->file->draft;
    uint32_t limit = strip->file->vertex_count;
    size_t triangles = 0;
    for (size_t i = 0; i < list.count; i++) {
        double value = ply_column_value(list, i);
        strip->length = is_minus_one(value) ? 0 : strip->length + 1;
        if (!strip->length) continue;
        if (!ply_is_index(value, limit)) return fail_index(body, list, i, "vertex", limit, error);
        if (strip->length >= 3) {
            uint32_t *triangle;
            TRY(writer_extend(&draft->indices, 3, &triangle, error));
            /* Every second triangle runs backward. */
            triangle[0] = strip->length % 2 ? strip->older : strip->old;
            triangle[1] = strip->length % 2 ? strip->old : strip->older;
            triangle[2] = (uint32_t)value;
            triangles++;
        }
        strip->older = strip->old;
        strip->old = (uint32_t)value;
    }
    return draft_count_triangles(draft, triangles, error);
}

static scree_status decode_strips(const ply_body *body, void *argument, scree_error *error)
{
    strip_reader *strip = argument;
    for (size_t row = 0; row < body->rows; row++) {
        if (!body->continues_row) strip->length = 0;
        TRY(decode_strip_list(body, ply_body_list(body, strip->indices, row), strip, error));
    }
    return SCREE_OK;
}

scree_status ply_read_strips(ply_body *body, ply_element *element, ply_reader *reader, scree_error *error)
{
    strip_reader strip = {.file = reader, .indices = ply_find_list(element, PLY_INDEX_NAMES)};
    return ply_body_read_list(body, element, strip.indices, decode_strips, &strip, error);
}

static scree_status apply_colors(ply_reader *reader, scree_error *error)
{
    mesh_columns *mesh = &reader->draft->mesh;
    mesh_attribute *colors = &mesh->attributes[MESH_COLORS];
    bool by_face;
    TRY(ply_colors_choose(&colors->values, &reader->face_colors, &by_face, error));
    if (!by_face) return SCREE_OK;
    TRY(column_append(&reader->face_colors, "\xff\xff\xff\xff", 1, error));
    column_release(&colors->values);
    colors->values = reader->face_colors;
    reader->face_colors = (column){0};
    colors->binding = BY_OWN_INDICES;
    TRY(writer_pad(&reader->corner_faces, 3 * (uint64_t)mesh->triangle_count, &reader->face_count, error));
    return writer_finish(&reader->corner_faces, &colors->indices, error);
}

static scree_status apply_uvs(ply_reader *reader, scree_error *error)
{
    mesh_columns *mesh = &reader->draft->mesh;
    mesh->attributes[MESH_UVS].binding = BY_CORNER;
    TRY(writer_pad(&reader->corner_uvs, 3 * (uint64_t)mesh->triangle_count, no_uv, error));
    return writer_finish(&reader->corner_uvs, &mesh->attributes[MESH_UVS].values, error);
}

static void narrow_materials(void *argument, const void *from, void *into, size_t count)
{
    uint32_t fallback = *(const uint32_t *)argument;
    for (size_t i = 0; i < count; i++)
        ((uint16_t *)into)[i] = (uint16_t)MIN(((const uint32_t *)from)[i], fallback);
}

/* Triangles without a material share a default one that follows the others. */
static scree_status apply_materials(ply_reader *reader, scree_error *error)
{
    mesh_columns *mesh = &reader->draft->mesh;
    uint32_t numbered = MAX(reader->material_count, reader->materials_named);
    uint32_t total = numbered + (reader->triangles_with_material < mesh->triangle_count);
    if (total > SCREE_MAX_MATERIALS)
        return fail(error, SCREE_ERROR_LIMIT, "%s: has more than the limit of %d materials", mesh->name,
                    SCREE_MAX_MATERIALS);
    scree_material plain = default_material(false);
    TRY(writer_pad(&reader->materials, total, &plain, error));
    TRY(writer_finish(&reader->materials, &mesh->materials, error));
    TRY(writer_pad(&reader->triangle_materials, mesh->triangle_count, &no_material, error));
    TRY(writer_finish(&reader->triangle_materials, &mesh->triangle_materials, error));
    return column_convert(&mesh->triangle_materials, sizeof(uint16_t), narrow_materials, &numbered, error);
}

scree_status ply_apply_faces(ply_reader *reader, scree_error *error)
{
    TRY(apply_colors(reader, error));
    if (writer_count(&reader->corner_uvs)) TRY(apply_uvs(reader, error));
    return writer_count(&reader->triangle_materials) ? apply_materials(reader, error) : SCREE_OK;
}
