#include "import/ply.h"

#include "base/error.h"
#include "import/ply_colors.h"

enum { MOST_ARRAYS = 2 + SCREE_MAX_UV_SETS };

static const char *const position_names[] = {"x", "y", "z"};
static const char *const normal_names[] = {"nx normal_x", "ny normal_y", "nz normal_z"};
static const char *const uv_names[SCREE_MAX_UV_SETS][2] = {
    {"s u texture_u texture_s", "t v texture_v texture_t"},
    {"s1 u1 texture_u1", "t1 v1 texture_v1"},
    {"s2 u2 texture_u2", "t2 v2 texture_v2"},
    {"s3 u3 texture_u3", "t3 v3 texture_v3"},
};

/* One array of the mesh, and the properties that fill it. */
typedef struct vertex_array {
    const ply_property *properties[3];
    size_t width;
    bool is_double;
    void *values;
} vertex_array;

typedef struct vertex_reader {
    const scree_context *context;
    const ply_element *element;
    vertex_array arrays[MOST_ARRAYS];
    size_t array_count;
    ply_colors colors;
    bool out_of_memory;
} vertex_reader;

bool ply_has_double_positions(const ply_element *vertices)
{
    for (int axis = 0; axis < 3; axis++)
        if (ply_find_scalar(vertices, position_names[axis])->type == PLY_FLOAT64) return true;
    return false;
}

/* NULL unless the element has every one of the properties. */
static void *add_array(vertex_reader *reader, const char *const *names, size_t width, bool is_double)
{
    vertex_array array = {.width = width, .is_double = is_double};
    for (size_t i = 0; i < width; i++) {
        array.properties[i] = ply_find_scalar(reader->element, names[i]);
        if (!array.properties[i]) return NULL;
    }
    size_t value_bytes = is_double ? sizeof(double) : sizeof(float);
    array.values = memory_take(reader->context, reader->element->count, width * value_bytes);
    reader->out_of_memory |= !array.values;
    reader->arrays[reader->array_count++] = array;
    return array.values;
}

static scree_status start_arrays(vertex_reader *reader, scree_mesh *mesh, scree_error *error)
{
    if (ply_has_double_positions(reader->element))
        mesh->positions_double = add_array(reader, position_names, 3, true);
    else
        mesh->positions = add_array(reader, position_names, 3, false);
    mesh->normals = add_array(reader, normal_names, 3, false);
    for (int named = 0, kept = 0; named < SCREE_MAX_UV_SETS; named++) {
        mesh->uvs[kept] = add_array(reader, uv_names[named], 2, false);
        kept += mesh->uvs[kept] != NULL;
    }
    if (reader->out_of_memory) return fail_memory(error);

    uint8_t *colors;
    TRY(ply_colors_start(&reader->colors, reader->context, reader->element, &colors, error));
    mesh->colors = colors;
    return SCREE_OK;
}

static scree_status decode_vertices(const ply_body *body, void *argument, scree_error *error)
{
    const vertex_reader *reader = argument;
    for (const vertex_array *array = reader->arrays; array < reader->arrays + reader->array_count; array++)
        for (size_t i = 0; i < array->width; i++) {
            ply_column column = ply_body_column(body, array->properties[i], 0);
            size_t first = body->first_row * array->width + i;
            if (array->is_double)
                ply_copy_doubles(column, (double *)array->values + first, array->width);
            else
                ply_copy_floats(column, (float *)array->values + first, array->width);
        }
    return ply_colors_decode(&reader->colors, body, error);
}

scree_status ply_read_vertices(ply_body *body, ply_element *element, mesh_draft *draft, scree_error *error)
{
    vertex_reader reader = {.context = draft->context, .element = element};
    scree_status status = start_arrays(&reader, draft->mesh, error);
    if (status == SCREE_OK) status = ply_body_read(body, element, decode_vertices, &reader, error);
    if (status == SCREE_OK) ply_colors_scale(&reader.colors);
    ply_colors_release(&reader.colors, draft->context);
    return status;
}
