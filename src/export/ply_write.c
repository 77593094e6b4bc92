#include "base/byte_order.h"
#include "base/context.h"
#include "base/error.h"
#include "base/file.h"
#include "base/memory.h"
#include "base/mesh_check.h"
#include "base/owned_mesh.h"

enum { MOST_FIELDS = 3 + SCREE_MAX_UV_SETS, BLOCK_ROWS = 4096, ELEMENT_COUNT = 4 };

_Static_assert(sizeof(scree_material) == 5 * sizeof(float), "a material is written as the five floats that it is");

/* Properties that one array fills. `stride` is 0 for a constant; a field wider than its source ends in zeros. */
typedef struct field {
    const char *type, *names; /* Names are parted by spaces. NULL for a field that another declares. */
    const void *source;
    size_t stride, source_bytes, bytes;
} field;

typedef struct element {
    const char *name;
    size_t rows, row_bytes, field_count;
    field fields[MOST_FIELDS];
} element;

typedef struct ply_plan {
    const scree_context *context;
    element elements[ELEMENT_COUNT];
    size_t element_count;
} ply_plan;

static void add_field(element *to, field added)
{
    to->fields[to->field_count++] = added;
    to->row_bytes += added.bytes;
}

static void add_array(element *to, const char *type, const char *names, const void *source, size_t bytes)
{
    add_field(to, (field){type, names, source, bytes, bytes, bytes});
}

static element plan_vertices(const scree_mesh *mesh)
{
    static const char *const uv_names[SCREE_MAX_UV_SETS] = {"s t", "s1 t1", "s2 t2", "s3 t3"};
    element vertices = {.name = "vertex", .rows = mesh->vertex_count};
    if (mesh->positions_double)
        add_array(&vertices, "double", "x y z", mesh->positions_double, 3 * sizeof(double));
    else
        add_array(&vertices, "float", "x y z", mesh->positions, 3 * sizeof(float));
    if (mesh->normals) add_array(&vertices, "float", "nx ny nz", mesh->normals, 3 * sizeof(float));
    if (mesh->colors) add_array(&vertices, "uchar", "red green blue alpha", mesh->colors, 4);
    for (uint32_t set = 0; set < mesh_uv_set_count(mesh); set++)
        add_array(&vertices, "float", uv_names[set], mesh->uvs[set], 2 * sizeof(float));
    return vertices;
}

static element plan_faces(const scree_mesh *mesh)
{
    static const uint8_t corner_count = 3;

    element faces = {.name = "face", .rows = mesh->triangle_count};
    add_field(&faces, (field){.source = &corner_count, .source_bytes = 1, .bytes = 1});
    add_array(&faces, "list uchar int", "vertex_indices", mesh->indices, 3 * sizeof(uint32_t));
    return faces;
}

/* An element apart, since the command line's contract is that a face is one list and nothing else. */
static element plan_face_materials(const scree_mesh *mesh)
{
    static const uint16_t first_material = 0;
    const uint16_t *materials = mesh->triangle_materials;
    element rows = {.name = "face_material", .rows = mesh->triangle_count};
    add_field(&rows, (field){"int", "material_index", materials ? materials : &first_material,
                             materials ? sizeof *materials : 0, sizeof *materials, sizeof(int32_t)});
    return rows;
}

static element plan_materials(const scree_mesh *mesh)
{
    element materials = {.name = "material", .rows = mesh->material_count};
    add_array(&materials, "float", "diffuse_red diffuse_green diffuse_blue roughness metallic", mesh->materials,
              sizeof *mesh->materials);
    return materials;
}

static void declare_element(FILE *stream, const element *declared)
{
    fprintf(stream, "element %s %zu\n", declared->name, declared->rows);
    for (const field *each = declared->fields; each < declared->fields + declared->field_count; each++)
        for (const char *name = each->names; name && *name;) {
            size_t length = strcspn(name, " ");
            fprintf(stream, "property %s %.*s\n", each->type, (int)length, name);
            name += length + (name[length] == ' ');
        }
}

static void pack_rows(const element *packed, size_t first, size_t count, uint8_t *into)
{
    for (const field *each = packed->fields; each < packed->fields + packed->field_count; into += each++->bytes) {
        const uint8_t *source = (const uint8_t *)each->source + first * each->stride;
        for (size_t row = 0; row < count; row++)
            memcpy(into + row * packed->row_bytes, source + row * each->stride, each->source_bytes);
    }
}

static scree_status write_element(FILE *stream, const ply_plan *plan, size_t index, scree_error *error)
{
    const element *written = &plan->elements[index];
    uint8_t *block = memory_take_zeroed(plan->context, BLOCK_ROWS, written->row_bytes);
    if (!block) return fail_memory(error);
    scree_status status = SCREE_OK;
    for (size_t first = 0; first < written->rows && status == SCREE_OK && !ferror(stream); first += BLOCK_ROWS) {
        size_t count = written->rows - first < BLOCK_ROWS ? written->rows - first : BLOCK_ROWS;
        pack_rows(written, first, count, block);
        fwrite(block, written->row_bytes, count, stream);
        double elements_done = (double)index + (double)(first + count) / (double)written->rows;
        status = context_progress(plan->context, "write", elements_done / (double)plan->element_count, error);
    }
    memory_release(plan->context, block);
    return status;
}

static scree_status produce_ply(FILE *stream, const void *argument, scree_error *error)
{
    const ply_plan *plan = argument;
    fputs("ply\nformat binary_little_endian 1.0\n", stream);
    for (size_t i = 0; i < plan->element_count; i++)
        declare_element(stream, &plan->elements[i]);
    fputs("end_header\n", stream);
    for (size_t i = 0; i < plan->element_count; i++)
        TRY(write_element(stream, plan, i, error));
    return SCREE_OK;
}

scree_status scree_mesh_write(scree_context *context, const scree_mesh *mesh, const char *path, scree_error *error)
{
    if (!path_has_extension(path, ".ply"))
        return fail(error, SCREE_ERROR_UNSUPPORTED, "%s: a mesh's name must end in .ply", path);
    TRY(mesh_check(mesh, mesh->name ? mesh->name : path, error));
    ply_plan plan = {context, {plan_vertices(mesh), plan_faces(mesh)}, 2};
    if (mesh->material_count > 1) {
        plan.elements[plan.element_count++] = plan_face_materials(mesh);
        plan.elements[plan.element_count++] = plan_materials(mesh);
    }
    return file_write_whole(path, produce_ply, &plan, error);
}
