#include "import/ply.h"

#include "base/error.h"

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

/* Materials that no face refers to are an exporter's placeholders. */
static const ply_element *used_materials(const ply_header *header)
{
    const ply_element *faces = ply_find_element(header, "face");
    return count_of(faces) && ply_find_scalar(faces, "material_index") ? ply_find_element(header, "material") : NULL;
}

static scree_status ignore_run(const ply_body *body, void *argument, scree_error *error)
{
    (void)body, (void)argument, (void)error;
    return SCREE_OK;
}

static scree_status read_element(ply_body *body, ply_element *element, mesh_draft *draft, scree_error *error)
{
    if (!element->count) return SCREE_OK;
    if (strcmp(element->name, "vertex") == 0) return ply_read_vertices(body, element, draft, error);
    if (strcmp(element->name, "face") == 0) return ply_read_faces(body, element, draft, error);
    if (strcmp(element->name, "tristrips") == 0) return ply_read_strips(body, element, draft, error);
    if (strcmp(element->name, "material") == 0 && draft->mesh->material_count)
        return ply_read_materials(body, element, draft, error);
    return ply_body_read(body, element, ignore_run, NULL, error);
}

static scree_status read_body(const ply_header *header, byte_stream *bytes, mesh_draft *draft, scree_error *error)
{
    TRY(check_geometry(header, bytes->path, error));
    TRY(check_limit(used_materials(header), SCREE_MAX_MATERIALS, bytes->path, error));
    const ply_element *vertices = ply_find_element(header, "vertex");
    draft->mesh->vertex_count = (uint32_t)count_of(vertices);
    draft->mesh->material_count = (uint32_t)count_of(used_materials(header));
    draft->face_count = (uint32_t)count_of(ply_find_element(header, "face"));

    ply_body body = ply_body_make(header, bytes, ply_has_double_positions(vertices) ? FOR_DOUBLE : FOR_FLOAT);
    scree_status status = SCREE_OK;
    for (size_t i = 0; i < header->elements.count && status == SCREE_OK; i++)
        status = read_element(&body, &header->elements.at[i], draft, error);
    if (status == SCREE_OK) status = ply_body_finish(&body, error);
    ply_body_release(&body);
    return status;
}

scree_status ply_read(byte_stream *bytes, mesh_draft *draft, scree_error *error)
{
    ply_header header = {0};
    scree_status status = ply_header_read(&header, bytes, error);
    if (status == SCREE_OK) status = read_body(&header, bytes, draft, error);
    ply_header_release(draft->context, &header);
    return status;
}
