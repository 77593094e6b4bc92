#include "import/obj_mesh.h"

#include "base/context.h"
#include "base/log.h"
#include "base/maths.h"

#include <inttypes.h>

/* Floats serve unless they move a vertex by this share of the model's extent, or by a tenth of a millimetre on a map
 * in metres. */
#define RELATIVE_TOLERANCE 0x1p-20
#define ABSOLUTE_TOLERANCE 1e-4

enum { PAINT_DIGITS = 8 };

static const uint32_t no_index = OBJ_NO_INDEX;

obj_mesh obj_mesh_make(mesh_draft *draft)
{
    const scree_context *context = draft->mesh.context;
    return (obj_mesh){
        .draft = draft,
        .values = {[OBJ_POSITION] = writer_make(context, 3 * sizeof(double)),
                   [OBJ_UV] = writer_make(context, 2 * sizeof(float)),
                   [OBJ_NORMAL] = writer_make(context, 3 * sizeof(float))},
        .indices =
            {[OBJ_UV] = writer_make(context, sizeof(uint32_t)), [OBJ_NORMAL] = writer_make(context, sizeof(uint32_t))},
        .colors = writer_make(context, sizeof(obj_color)),
        .paint = writer_make(context, COLOR_CHANNELS),
        .bounds = obj_bounds_empty(),
        .materials = obj_materials_make(&draft->mesh),
    };
}

void obj_mesh_release(obj_mesh *mesh)
{
    for (int part = 0; part < OBJ_PARTS; part++) {
        writer_release(&mesh->values[part]);
        writer_release(&mesh->indices[part]);
    }
    writer_release(&mesh->colors);
    writer_release(&mesh->paint);
    obj_materials_release(&mesh->materials);
}

static uint8_t hex_byte(const char *digits)
{
    int value = 0;
    for (int i = 0; i < 2; i++)
        value = 16 * value + (digits[i] <= '9' ? digits[i] - '0' : text_lower(digits[i]) - 'a' + 10);
    return (uint8_t)value;
}

/* MMRRGGBB for each vertex in turn, where MM is a sculpting mask. */
static scree_status add_paint(obj_mesh *mesh, const obj_event *event, scree_error *error)
{
    size_t length = span_length(event->text);
    if (length % PAINT_DIGITS || strspn(event->text.begin, "0123456789abcdefABCDEF") != length)
        return fail(error, SCREE_ERROR_FORMAT, "%s: line %" PRIu64 ": #MRGB needs eight hex digits for each vertex",
                    mesh->draft->mesh.name, event->line);
    for (const char *at = event->text.begin; at < event->text.end; at += PAINT_DIGITS) {
        uint8_t color[COLOR_CHANNELS] = {hex_byte(at + 2), hex_byte(at + 4), hex_byte(at + 6), UINT8_MAX};
        TRY(writer_add(&mesh->paint, color, 1, error));
    }
    return SCREE_OK;
}

static scree_status add_event(obj_mesh *mesh, const obj_event *event, uint32_t first_triangle, scree_error *error)
{
    const mesh_columns *made = &mesh->draft->mesh;
    switch (event->keyword) {
    case OBJ_USE_MATERIAL:
        return obj_materials_use(&mesh->materials, event->text, first_triangle + event->triangles_before, error);
    case OBJ_LIBRARY: return obj_materials_add_libraries(&mesh->materials, event->text, error);
    case OBJ_PAINT: return add_paint(mesh, event, error);
    case OBJ_SURFACE:
        if (!mesh->told_of_surface)
            context_log(made->context, "%s: line %" PRIu64 ": ignoring free-form surfaces; export them as polygons",
                        made->name, event->line);
        mesh->told_of_surface = true;
        return SCREE_OK;
    default:
        if (!mesh->told_of_unknown)
            context_log(made->context, "%s: line %" PRIu64 ": ignoring \"%.*s\", and any other unknown statement",
                        made->name, event->line, SPAN_ARGUMENTS(span_quotable(event->text)));
        mesh->told_of_unknown = true;
        return SCREE_OK;
    }
}

static void merge_summaries(obj_mesh *mesh, const obj_piece *piece)
{
    for (int part = 0; part < OBJ_PARTS; part++) {
        obj_usage *all = &mesh->usage[part], added = piece->usage[part];
        if (added.highest > all->highest) all->highest_line = added.highest_line;
        all->highest = MAX(all->highest, added.highest);
        all->any_missing |= added.any_missing;
        all->any_own |= added.any_own;
    }
    for (int axis = 0; axis < 3; axis++) {
        mesh->bounds.low[axis] = MIN(mesh->bounds.low[axis], piece->bounds.low[axis]);
        mesh->bounds.high[axis] = MAX(mesh->bounds.high[axis], piece->bounds.high[axis]);
    }
    mesh->bounds.float_error = MAX(mesh->bounds.float_error, piece->bounds.float_error);
}

scree_status obj_mesh_add(obj_mesh *mesh, const obj_piece *piece, scree_error *error)
{
    mesh_draft *draft = mesh->draft;
    uint32_t first_triangle = draft->mesh.triangle_count;
    merge_summaries(mesh, piece);
    TRY(draft_count_triangles(draft, piece->indices[OBJ_POSITION].count / 3, error));
    for (int part = 0; part < OBJ_PARTS; part++) {
        if (!piece->indices[part].count) continue;
        column_writer *indices = part == OBJ_POSITION ? &draft->indices : &mesh->indices[part];
        TRY(writer_pad(indices, 3 * (uint64_t)first_triangle, &no_index, error));
        TRY(writer_add(indices, piece->indices[part].at, piece->indices[part].count, error));
    }
    for (size_t i = 0; i < piece->fans.count; i++) {
        fan_run run = piece->fans.at[i];
        run.first_triangle += first_triangle;
        TRY(writer_add(&draft->fans, &run, 1, error));
    }
    obj_color white = obj_white();
    if (piece->colors.count) TRY(writer_pad(&mesh->colors, piece->first_vertex, &white, error));
    TRY(writer_add(&mesh->colors, piece->colors.at, piece->colors.count, error));
    for (size_t i = 0; i < piece->events.count; i++)
        TRY(add_event(mesh, &piece->events.at[i], first_triangle, error));
    return SCREE_OK;
}

static scree_status check_indices(const obj_mesh *mesh, int part, scree_error *error)
{
    obj_usage usage = mesh->usage[part];
    uint64_t count = writer_count(&mesh->values[part]);
    if (usage.highest <= count) return SCREE_OK;
    return fail(error, SCREE_ERROR_FORMAT, "%s: line %" PRIu64 ": %s %u does not exist: the file has %" PRIu64,
                mesh->draft->mesh.name, usage.highest_line, obj_part_name(part), usage.highest, count);
}

static void narrow_positions(void *argument, const void *from, void *into, size_t count)
{
    (void)argument;
    for (size_t i = 0; i < 3 * count; i++)
        ((float *)into)[i] = (float)((const double *)from)[i];
}

static scree_status finish_positions(obj_mesh *mesh, scree_error *error)
{
    column *positions = &mesh->draft->mesh.attributes[MESH_POSITIONS].values;
    TRY(check_indices(mesh, OBJ_POSITION, error));
    TRY(writer_finish(&mesh->values[OBJ_POSITION], positions, error));
    double extent = 0;
    for (int axis = 0; axis < 3; axis++)
        extent = MAX(extent, mesh->bounds.high[axis] - mesh->bounds.low[axis]);
    if (mesh->bounds.float_error > MIN(RELATIVE_TOLERANCE * extent, ABSOLUTE_TOLERANCE)) return SCREE_OK;
    return column_convert(positions, 3 * sizeof(float), narrow_positions, NULL, error);
}

static void replace_missing(void *argument, const void *from, void *into, size_t count)
{
    uint32_t last = *(const uint32_t *)argument;
    for (size_t i = 0; i < count; i++)
        ((uint32_t *)into)[i] = MIN(((const uint32_t *)from)[i], last);
}

/* Corners without a value share a zero one that follows the others. */
static scree_status finish_attribute(obj_mesh *mesh, int part, mesh_attribute *attribute, scree_error *error)
{
    static const float zero[3] = {0};
    const mesh_columns *made = &mesh->draft->mesh;
    obj_usage usage = mesh->usage[part];
    uint32_t count = (uint32_t)writer_count(&mesh->values[part]);
    if (usage.highest && !count)
        context_log(made->context, "%s: line %" PRIu64 ": ignoring %s indices, because the file has no %ss", made->name,
                    usage.highest_line, obj_part_name(part), obj_part_name(part));
    if (!usage.highest || !count) return SCREE_OK;
    TRY(check_indices(mesh, part, error));
    if (usage.any_missing) TRY(writer_add(&mesh->values[part], zero, 1, error));
    TRY(writer_finish(&mesh->values[part], &attribute->values, error));
    if (!usage.any_own && count == made->attributes[MESH_POSITIONS].values.count) return SCREE_OK;

    attribute->binding = BY_OWN_INDICES;
    TRY(writer_pad(&mesh->indices[part], 3 * (uint64_t)made->triangle_count, &no_index, error));
    TRY(writer_finish(&mesh->indices[part], &attribute->indices, error));
    if (!usage.any_missing) return SCREE_OK;
    return column_convert(&attribute->indices, sizeof(uint32_t), replace_missing, &count, error);
}

static scree_status finish_colors(obj_mesh *mesh, scree_error *error)
{
    mesh_columns *made = &mesh->draft->mesh;
    column *colors = &made->attributes[MESH_COLORS].values;
    uint64_t vertices = made->attributes[MESH_POSITIONS].values.count, painted = writer_count(&mesh->paint);
    if (writer_count(&mesh->colors)) {
        obj_color white = obj_white();
        TRY(writer_pad(&mesh->colors, vertices, &white, error));
        TRY(writer_finish(&mesh->colors, colors, error));
        return colors_quantize(colors, (channel_kind[]){CHANNEL_REAL, CHANNEL_REAL, CHANNEL_REAL, CHANNEL_REAL}, error);
    }
    if (painted == vertices) return writer_finish(&mesh->paint, colors, error);
    if (painted)
        context_log(made->context, "%s: ignoring #MRGB, which has %" PRIu64 " colours for %" PRIu64 " vertices",
                    made->name, painted, vertices);
    return SCREE_OK;
}

scree_status obj_mesh_finish(obj_mesh *mesh, scree_error *error)
{
    mesh_columns *made = &mesh->draft->mesh;
    uint64_t vertices = writer_count(&mesh->values[OBJ_POSITION]);
    if (!made->triangle_count)
        return fail(error, SCREE_ERROR_FORMAT,
                    "%s: has no triangles, only %" PRIu64 " points; points, lines and curves must be meshed first",
                    made->name, vertices);
    TRY(finish_positions(mesh, error));
    TRY(finish_attribute(mesh, OBJ_UV, &made->attributes[MESH_UVS], error));
    TRY(finish_attribute(mesh, OBJ_NORMAL, &made->attributes[MESH_NORMALS], error));
    TRY(finish_colors(mesh, error));
    return obj_materials_finish(&mesh->materials, error);
}
