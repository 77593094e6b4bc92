#include "import/ply.h"

#include "import/text.h"

#include <inttypes.h>

static uint64_t count_of(const ply_element *element) { return element ? element->count : 0; }

static scree_status check_limit(const ply_element *element, uint32_t limit, const char *path, scree_error *error)
{
    if (count_of(element) <= limit) return SCREE_OK;
    return fail(error, SCREE_ERROR_LIMIT, "%s: the header declares %" PRIu64 " of element %s: the limit is %u", path,
                element->count, element->name, limit);
}

static scree_status check_index_list(const ply_element *element, const char *path, scree_error *error)
{
    if (!count_of(element) || ply_find_list(element, PLY_INDEX_NAMES)) return SCREE_OK;
    return fail(error, SCREE_ERROR_FORMAT, "%s: element %s has no list named vertex_indices", path, element->name);
}

static scree_status check_geometry(const ply_header *header, const char *path, scree_error *error)
{
    const ply_element *vertices = ply_find_element(header, "vertex"), *faces = ply_find_element(header, "face"),
                      *strips = ply_find_element(header, "tristrips");
    if (!count_of(vertices)) return fail(error, SCREE_ERROR_FORMAT, "%s: has no vertices, and so no triangles", path);
    if (!count_of(faces) && !count_of(strips))
        return fail(error, SCREE_ERROR_FORMAT,
                    "%s: has no triangles, only %" PRIu64 " points; a point cloud must be meshed first", path,
                    vertices->count);
    if (!ply_find_scalar(vertices, "x") || !ply_find_scalar(vertices, "y") || !ply_find_scalar(vertices, "z"))
        return fail(error, SCREE_ERROR_FORMAT, "%s: element vertex needs the properties x, y and z", path);
    TRY(check_index_list(faces, path, error));
    TRY(check_index_list(strips, path, error));
    TRY(check_limit(vertices, SCREE_MAX_VERTICES, path, error));
    return check_limit(faces, SCREE_MAX_TRIANGLES, path, error);
}

static bool names_materials(const ply_element *element)
{
    return count_of(element) && ply_find_scalar(element, "material_index");
}

/* Materials that no face refers to are an exporter's placeholders. */
static const ply_element *used_materials(const ply_header *header)
{
    bool used =
        names_materials(ply_find_element(header, "face")) || names_materials(ply_find_element(header, "face_material"));
    return used ? ply_find_element(header, "material") : NULL;
}

static scree_status read_element(ply_body *body, ply_element *element, ply_reader *reader, scree_error *error)
{
    if (!element->count) return SCREE_OK;
    if (strcmp(element->name, "vertex") == 0) return ply_read_vertices(body, element, reader, error);
    if (strcmp(element->name, "face") == 0) return ply_read_faces(body, element, reader, error);
    if (strcmp(element->name, "tristrips") == 0) return ply_read_strips(body, element, reader, error);
    if (strcmp(element->name, "face_material") == 0 && names_materials(element))
        return ply_read_face_materials(body, element, reader, error);
    if (strcmp(element->name, "material") == 0 && reader->material_count)
        return ply_read_materials(body, element, reader, error);
    return ply_body_read_list(body, element, NULL, NULL, NULL, error);
}

static ply_reader reader_make(const ply_header *header, mesh_draft *draft)
{
    const scree_context *context = draft->mesh.context;
    return (ply_reader){
        .draft = draft,
        .vertex_count = (uint32_t)count_of(ply_find_element(header, "vertex")),
        .face_count = (uint32_t)count_of(ply_find_element(header, "face")),
        .material_count = (uint32_t)count_of(used_materials(header)),
        .materials = writer_make(context, sizeof(scree_material)),
        .corner_uvs = writer_make(context, 2 * sizeof(float)),
        .corner_faces = writer_make(context, sizeof(uint32_t)),
        .triangle_materials = writer_make(context, sizeof(uint32_t)),
    };
}

static void reader_release(ply_reader *reader)
{
    writer_release(&reader->materials);
    column_release(&reader->face_colors);
    writer_release(&reader->corner_uvs);
    writer_release(&reader->corner_faces);
    writer_release(&reader->triangle_materials);
}

static scree_status read_body(const ply_header *header, byte_stream *bytes, mesh_draft *draft, scree_error *error)
{
    TRY(check_geometry(header, bytes->path, error));
    TRY(check_limit(used_materials(header), SCREE_MAX_MATERIALS, bytes->path, error));
    bool is_double = ply_has_double_positions(ply_find_element(header, "vertex"));
    ply_body body = ply_body_make(header, bytes, is_double ? FOR_DOUBLE : FOR_FLOAT);
    ply_reader reader = reader_make(header, draft);
    scree_status status = SCREE_OK;
    for (size_t i = 0; i < header->elements.count && status == SCREE_OK; i++)
        status = read_element(&body, &header->elements.at[i], &reader, error);
    if (status == SCREE_OK) status = ply_body_finish(&body, error);
    ply_body_release(&body);
    if (status == SCREE_OK) status = ply_apply_faces(&reader, error);
    reader_release(&reader);
    return status;
}

bool ply_recognize(const char *text)
{
    while (text_is_space(*text))
        text++;
    return span_is(text_word(text), "ply");
}

scree_status ply_read(byte_stream *bytes, mesh_draft *draft, scree_error *error)
{
    ply_header header = {0};
    scree_status status = ply_header_read(&header, bytes, error);
    if (status == SCREE_OK) status = read_body(&header, bytes, draft, error);
    ply_header_release(bytes->context, &header);
    return status;
}
