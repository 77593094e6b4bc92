#include "import/ply.h"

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
    int attribute;
    column_writer values;
} vertex_array;

typedef struct vertex_reader {
    const scree_context *context;
    const ply_element *element;
    vertex_array arrays[MOST_ARRAYS];
    size_t array_count;
    ply_colors colors;
} vertex_reader;

bool ply_has_double_positions(const ply_element *vertices)
{
    for (int axis = 0; axis < 3; axis++)
        if (ply_find_scalar(vertices, position_names[axis])->type == PLY_FLOAT64) return true;
    return false;
}

/* False unless the element has every one of the properties. */
static bool add_array(vertex_reader *reader, int attribute, const char *const *names, size_t width, bool is_double)
{
    vertex_array array = {.width = width, .is_double = is_double, .attribute = attribute};
    for (size_t i = 0; i < width; i++) {
        array.properties[i] = ply_find_scalar(reader->element, names[i]);
        if (!array.properties[i]) return false;
    }
    array.values = writer_make(reader->context, width * (is_double ? sizeof(double) : sizeof(float)));
    reader->arrays[reader->array_count++] = array;
    return true;
}

static scree_status decode_vertices(const ply_body *body, void *argument, scree_error *error)
{
    vertex_reader *reader = argument;
    for (vertex_array *array = reader->arrays; array < reader->arrays + reader->array_count; array++) {
        void *room;
        TRY(writer_extend(&array->values, body->rows, &room, error));
        for (size_t i = 0; i < array->width; i++) {
            ply_column values = ply_body_column(body, array->properties[i], 0);
            if (array->is_double)
                ply_copy_doubles(values, (double *)room + i, array->width);
            else
                ply_copy_floats(values, (float *)room + i, array->width);
        }
    }
    return ply_colors_decode(&reader->colors, body, error);
}

static scree_status finish_arrays(vertex_reader *reader, mesh_columns *mesh, scree_error *error)
{
    for (vertex_array *array = reader->arrays; array < reader->arrays + reader->array_count; array++)
        TRY(writer_finish(&array->values, &mesh->attributes[array->attribute].values, error));
    return ply_colors_finish(&reader->colors, &mesh->attributes[MESH_COLORS].values, error);
}

scree_status ply_read_vertices(ply_body *body, ply_element *element, ply_reader *reader, scree_error *error)
{
    const scree_context *context = body->bytes->context;
    vertex_reader vertices = {.context = context, .element = element, .colors = ply_colors_make(context, element)};
    add_array(&vertices, MESH_POSITIONS, position_names, 3, ply_has_double_positions(element));
    add_array(&vertices, MESH_NORMALS, normal_names, 3, false);
    for (int named = 0, kept = 0; named < SCREE_MAX_UV_SETS; named++)
        kept += add_array(&vertices, MESH_UVS + kept, uv_names[named], 2, false);

    scree_status status = ply_body_read(body, element, decode_vertices, &vertices, error);
    if (status == SCREE_OK) status = finish_arrays(&vertices, &reader->draft->mesh, error);
    for (size_t i = 0; i < vertices.array_count; i++)
        writer_release(&vertices.arrays[i].values);
    writer_release(&vertices.colors.values);
    return status;
}
