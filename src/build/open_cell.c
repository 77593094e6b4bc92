#include "build/open_cell.h"

#include "base/error.h"

/* Six times the volume of a cube this many units across still fits 63 bits. */
#define VOLUME_UNITS 0x1p20f
#define NO_PART UINT32_MAX

static scree_status read_records(const source_mesh *source, const cell *own, int32_t *records, scree_error *error)
{
    size_t record_bytes = record_words(&source->header) * sizeof *records;
    char *next = (char *)records;
    for (const cell_run *run = source->runs + own->first_run; run < source->runs + own->first_run + own->run_count;
         run++) {
        TRY(blob_read(&source->store, source->batches[run->batch], run->first * record_bytes, run->count * record_bytes,
                      next, error));
        next += run->count * record_bytes;
    }
    return SCREE_OK;
}

/* The middle of the corners' cells: the one with two corners, if there is one. */
static uint32_t owner_of(const source_mesh *source, const indexed_mesh *mesh, const indexed_triangle *triangle)
{
    uint32_t a = cell_of(source, corner_position(mesh, triangle, 0)),
             b = cell_of(source, corner_position(mesh, triangle, 1));
    uint32_t c = cell_of(source, corner_position(mesh, triangle, 2));
    return MAX(MIN(a, b), MIN(MAX(a, b), c));
}

static void assign_roles(open_cell *opened, uint32_t number)
{
    indexed_mesh *mesh = &opened->piece.mesh;
    uint8_t *roles = opened->roles;
    for (uint32_t v = 0; v < mesh->vertex_count; v++)
        roles[v] = cell_holds(&opened->source->cells.at[number], mesh->positions[v]) ? 0 : VERTEX_AWAY;
    for (indexed_triangle *triangle = mesh->triangles; triangle < mesh->triangles + mesh->triangle_count; triangle++) {
        const uint32_t *v = triangle->vertices;
        triangle->removed = (roles[v[0]] | roles[v[1]] | roles[v[2]]) & VERTEX_AWAY &&
                            owner_of(opened->source, mesh, triangle) != number;
        for (int k = 0; k < 3; k++)
            roles[v[k]] |= triangle->removed ? VERTEX_VISITED : VERTEX_OWNED;
    }
    for (uint32_t v = 0; v < mesh->vertex_count; v++)
        opened->lost_vertices += roles[v] == 0;
}

scree_status cell_open(const source_mesh *source, uint32_t number, arena *memory, open_cell *out, scree_error *error)
{
    const cell *own = &source->cells.at[number];
    size_t count = own->triangle_count, word_count = record_words(&source->header);
    if (count > INT32_MAX / 4)
        return fail(error, SCREE_ERROR_LIMIT, "%s: %zu triangles meet at one point", source->name, count);
    arena_reset(memory);
    *out = (open_cell){source, .records = arena_array(memory, const int32_t *, count)};
    /* Positions are loaded four words at a time. */
    int32_t *records = arena_array(memory, int32_t, count * word_count + 1);
    if (!patch_begin(&out->piece, memory, header_layout(&source->header), 3 * count, count * 5 / 8, count))
        return fail_memory(error);
    TRY(read_records(source, own, records, error));

    indexed_mesh *mesh = &out->piece.mesh;
    for (const int32_t *record = records; record < records + count * word_count; record += word_count) {
        indexed_triangle *triangle = &mesh->triangles[mesh->triangle_count];
        uint32_t *v = triangle->vertices;
        for (size_t k = 0; k < 3; k++)
            v[k] = patch_vertex(&out->piece, vec_load3_of4(record + 3 * k));
        triangle->material = source->header.material_count > 1 ? (uint16_t)record[word_count - 1] : 0;
        out->records[mesh->triangle_count] = record;
        /* Snapping may have joined two corners. */
        mesh->triangle_count += v[0] != v[1] && v[1] != v[2] && v[2] != v[0];
    }
    if (!(out->roles = arena_array(memory, uint8_t, mesh->vertex_count))) return fail_memory(error);
    assign_roles(out, number);
    return SCREE_OK;
}

typedef struct vertex_terms {
    uint64_t hash, units[3];
} vertex_terms;

static part_sums triangle_sums(const vertex_terms *a, const vertex_terms *b, const vertex_terms *c)
{
    const uint64_t *p = a->units, *q = b->units, *r = c->units;
    /* Swapping an edge's ends negates its term. */
    uint64_t x = a->hash, y = b->hash, z = c->hash, turned_x = x << 32 | x >> 32, turned_y = y << 32 | y >> 32,
             turned_z = z << 32 | z >> 32;
    return (part_sums){x * (turned_y - turned_z) + y * (turned_z - turned_x) + z * (turned_x - turned_y),
                       p[0] * (q[1] * r[2] - q[2] * r[1]) + p[1] * (q[2] * r[0] - q[0] * r[2]) +
                           p[2] * (q[0] * r[1] - q[1] * r[0])};
}

bool cell_find_parts(open_cell *opened)
{
    const indexed_mesh *mesh = &opened->piece.mesh;
    arena *memory = opened->piece.memory;
    uint32_t *roots = patch_find_roots(&opened->piece),
             *parts = opened->parts = arena_array(memory, uint32_t, mesh->vertex_count), count = 0;
    vertex_terms *terms = arena_array(memory, vertex_terms, mesh->vertex_count);
    if (memory->failed) return false;
    memset(parts, 0xff, mesh->vertex_count * sizeof *parts);
    for (uint32_t v = 0; v < mesh->vertex_count; v++)
        if ((is_on_rim(opened->roles[v]) || is_borrowed(opened->roles[v])) && parts[roots[v]] == NO_PART)
            parts[roots[v]] = count++;
    opened->open_part_count = count;

    box bounds = header_box(&opened->source->header);
    float units_per_step = fminf(1, VOLUME_UNITS / vec_largest3(bounds.high - bounds.low));
    for (uint32_t v = 0; v < mesh->vertex_count; v++) {
        if (parts[roots[v]] == NO_PART) parts[roots[v]] = count++;
        parts[v] = parts[roots[v]];
        ivec4 units = __builtin_convertvector(mesh->positions[v] * units_per_step, ivec4);
        terms[v] = (vertex_terms){position_hash(mesh->positions[v]),
                                  {(uint64_t)units[0], (uint64_t)units[1], (uint64_t)units[2]}};
    }
    if (!(opened->sums = arena_zeroed(memory, part_sums, count))) return false;
    for (const indexed_triangle *triangle = mesh->triangles; triangle < mesh->triangles + mesh->triangle_count;
         triangle++) {
        const uint32_t *v = triangle->vertices;
        if (triangle->removed) continue;
        part_sums own = triangle_sums(&terms[v[0]], &terms[v[1]], &terms[v[2]]), *sums = &opened->sums[parts[v[0]]];
        sums->edges += own.edges, sums->volume += own.volume;
    }
    return true;
}

bool cell_list_corners(open_cell *opened)
{
    const indexed_mesh *mesh = &opened->piece.mesh;
    opened->first_corners = arena_array(opened->piece.memory, uint32_t, mesh->vertex_count + 2);
    opened->corners = arena_array(opened->piece.memory, uint32_t, 3 * (size_t)mesh->triangle_count);
    opened->face_normals = arena_array(opened->piece.memory, vec4, mesh->triangle_count);
    if (opened->piece.memory->failed) return false;
    for (uint32_t t = 0; t < mesh->triangle_count; t++)
        opened->face_normals[t] = triangle_normal(mesh, &mesh->triangles[t]);
    patch_list_corners(&opened->piece, opened->first_corners, opened->corners);
    return true;
}
