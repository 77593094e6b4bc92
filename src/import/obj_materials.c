#include "import/obj_materials.h"

#include "base/context.h"
#include "base/journal.h"
#include "base/log.h"
#include "base/maths.h"
#include "base/owned_mesh.h"
#include "import/mtl.h"

#include <xxhash.h>

#define LIBRARY_EXTENSION ".mtl"

enum { LEAST_SLOTS = 64, MOST_LIBRARY_BYTES = 256 << 10, MOST_NAMED_IN_WARNINGS = 8 };

static material_name name_of(text_span text)
{
    /* Blender's name for no material. */
    size_t length = span_is(text, "(null)") ? 0 : span_length(text);
    material_name name = {.hash = XXH3_64bits(text.begin, length)};
    memcpy(name.text, text.begin, MIN(length, sizeof name.text - 1));
    return name;
}

obj_materials obj_materials_make(mesh_columns *mesh)
{
    const char *nothing = "";
    return (obj_materials){.mesh = mesh,
                           .current = name_of((text_span){nothing, nothing}),
                           .triangle_materials = writer_make(mesh->context, sizeof(uint16_t))};
}

void obj_materials_release(obj_materials *materials)
{
    const scree_context *context = materials->mesh->context;
    list_release(context, &materials->used);
    list_release(context, &materials->slots);
    list_release(context, &materials->libraries);
    writer_release(&materials->triangle_materials);
}

/* The slot that has the name, or the empty one where it belongs. */
static uint32_t *find_slot(const obj_materials *materials, uint64_t hash)
{
    for (size_t probe = hash;; probe++) {
        uint32_t *slot = &materials->slots.at[probe & (materials->slots.capacity - 1)];
        if (!*slot || materials->used.at[*slot - 1].name.hash == hash) return slot;
    }
}

static bool make_room_for_name(obj_materials *materials)
{
    size_t wanted = power_of_two_at_least(MAX(2 * materials->used.count + 2, LEAST_SLOTS));
    if (wanted <= materials->slots.capacity) return true;
    if (!list_reserve(materials->mesh->context, &materials->slots, wanted)) return false;
    memset(materials->slots.at, 0, materials->slots.capacity * sizeof *materials->slots.at);
    for (uint32_t i = 0; i < materials->used.count; i++)
        *find_slot(materials, materials->used.at[i].name.hash) = i + 1;
    return true;
}

/* Gives the current material to the triangles since the last usemtl. Nothing is written while there is only one. */
static scree_status cover_triangles(obj_materials *materials, uint32_t total, scree_error *error)
{
    if (total == materials->triangles_done) return SCREE_OK;
    if (!make_room_for_name(materials)) return fail_memory(error);
    uint32_t *slot = find_slot(materials, materials->current.hash);
    if (!*slot) {
        if (materials->used.count == SCREE_MAX_MATERIALS)
            return fail(error, SCREE_ERROR_LIMIT, "%s: has more than the limit of %d materials", materials->mesh->name,
                        SCREE_MAX_MATERIALS);
        if (!list_push(materials->mesh->context, &materials->used, (named_material){.name = materials->current}))
            return fail_memory(error);
        *slot = (uint32_t)materials->used.count;
    }
    if (materials->used.count > 1) {
        TRY(writer_pad(&materials->triangle_materials, materials->triangles_done, &(uint16_t){0}, error));
        TRY(writer_pad(&materials->triangle_materials, total, &(uint16_t){(uint16_t)(*slot - 1)}, error));
    }
    materials->triangles_done = total;
    return SCREE_OK;
}

scree_status obj_materials_use(obj_materials *materials, text_span name, uint32_t triangles_before, scree_error *error)
{
    TRY(cover_triangles(materials, triangles_before, error));
    materials->current = name_of(name);
    return SCREE_OK;
}

static scree_status add_library(obj_materials *materials, text_span name, scree_error *error)
{
    size_t length = span_length(name), held = materials->libraries.count;
    FOR_EACH_TEXT (known, &materials->libraries)
        if (strncmp(known, name.begin, length) == 0 && !known[length]) return SCREE_OK;
    if (held + length > MOST_LIBRARY_BYTES)
        return fail(error, SCREE_ERROR_LIMIT, "%s: the names of its material libraries pass the limit of %d bytes",
                    materials->mesh->name, MOST_LIBRARY_BYTES);
    bool added = text_list_add(materials->mesh->context, &materials->libraries, name.begin, length);
    return added ? SCREE_OK : fail_memory(error);
}

/* Spaces both part names and lie within them, so a name without quotes runs to a word that ends in the extension. */
static text_span take_library_name(text_span *names)
{
    const char *begin = names->begin, *quote = *begin == '"' ? memchr(begin + 1, '"', span_length(*names) - 1) : NULL;
    text_span word = text_word(begin);
    size_t suffix = strlen(LIBRARY_EXTENSION);
    while (word.end < names->end &&
           !(span_length(word) >= suffix && span_is((text_span){word.end - suffix, word.end}, LIBRARY_EXTENSION)))
        word = text_word(word.end);
    names->begin = text_skip_blanks(quote ? quote + 1 : word.end);
    return quote ? (text_span){begin + 1, quote} : (text_span){begin, word.end};
}

scree_status obj_materials_add_libraries(obj_materials *materials, text_span names, scree_error *error)
{
    while (names.begin < names.end) {
        TRY(add_library(materials, take_library_name(&names), error));
        if (names.begin[0] == '#') break;
    }
    return SCREE_OK;
}

/* The first definition of a name counts. */
static scree_material *find_undefined(void *argument, text_span name)
{
    obj_materials *materials = argument;
    uint32_t slot = *find_slot(materials, name_of(name).hash);
    if (!slot || materials->used.at[slot - 1].defined) return NULL;
    materials->used.at[slot - 1].defined = true;
    return &materials->used.at[slot - 1].value;
}

static void log_undefined(const obj_materials *materials)
{
    const mesh_columns *mesh = materials->mesh;
    size_t undefined = 0;
    for (const named_material *each = materials->used.at; each < materials->used.at + materials->used.count; each++)
        if (!each->defined && each->name.text[0] && ++undefined <= MOST_NAMED_IN_WARNINGS)
            context_log(mesh->context, "%s: the material \"%s\" is not defined, so a plain one is used", mesh->name,
                        each->name.text);
    if (undefined > MOST_NAMED_IN_WARNINGS)
        context_log(mesh->context, "%s: %zu more materials are not defined", mesh->name,
                    undefined - MOST_NAMED_IN_WARNINGS);
}

scree_status obj_materials_finish(obj_materials *materials, scree_error *error)
{
    mesh_columns *mesh = materials->mesh;
    TRY(cover_triangles(materials, mesh->triangle_count, error));
    for (size_t i = 0; i < materials->used.count; i++)
        materials->used.at[i].value = default_material(mesh->attributes[MESH_COLORS].values.count > 0);
    FOR_EACH_TEXT (library, &materials->libraries)
        TRY(mtl_read(mesh->context, mesh->name, library, find_undefined, materials, error));
    log_undefined(materials);

    if (materials->used.count == 1 && !materials->used.at[0].defined) return SCREE_OK;
    mesh->materials = column_make(mesh->context, sizeof(scree_material));
    for (size_t i = 0; i < materials->used.count; i++)
        TRY(column_append(&mesh->materials, &materials->used.at[i].value, 1, error));
    return writer_finish(&materials->triangle_materials, &mesh->triangle_materials, error);
}
