/* Finishes a cell's own triangles as a patch: wedges, sides and locks. */
#include "base/error.h"
#include "build/open_cell.h"

static void set_wedge(open_cell *opened, uint32_t corner, const int32_t *made_normal)
{
    indexed_triangle *triangle = &opened->piece.mesh.triangles[corner_triangle(corner)];
    uint32_t count = given_words(&opened->source->header), place = corner_place(corner);
    const int32_t *given = opened->records[corner_triangle(corner)] + 9 + place * count;
    int32_t attributes[MAX_ATTRIBUTE_WORDS];
    if (made_normal) {
        attributes[0] = *made_normal;
        for (uint32_t i = 0; i < count; i++)
            attributes[1 + i] = given[i];
    }
    triangle->wedges[place] = patch_wedge(&opened->piece, triangle->vertices[place], made_normal ? attributes : given);
}

static scree_status make_normals(open_cell *opened, scree_error *error)
{
    indexed_mesh *mesh = &opened->piece.mesh;
    uint8_t *sectors = arena_array(opened->piece.memory, uint8_t, mesh->triangle_count);
    if (!cell_list_corners(opened)) return fail_memory(error);
    for (uint32_t v = 0; v < mesh->vertex_count; v++) {
        if (!(opened->roles[v] & VERTEX_OWNED)) continue;
        int32_t normals[MAX_SECTORS] = {0};
        int count;
        bool away = opened->roles[v] & VERTEX_AWAY;
        if (away)
            TRY(rim_find(opened->source, mesh->positions[v], &(uint32_t){0}, normals, &count, error));
        else
            count = cell_vertex_normals(opened, v, normals, sectors);
        const uint32_t *corners = opened->corners + opened->first_corners[v],
                       corner_count = opened->first_corners[v + 1] - opened->first_corners[v];
        if (count == 1 && attribute_words(mesh->layout) == 1) {
            uint32_t wedge = patch_wedge(&opened->piece, v, normals);
            for (uint32_t i = 0; i < corner_count; i++)
                mesh->triangles[corner_triangle(corners[i])].wedges[corner_place(corners[i])] = wedge;
            continue;
        }
        for (uint32_t i = 0; i < corner_count; i++) {
            int sector = count == 1 ? 0
                         : away     ? closest_normal(normals, count, opened->face_normals[corner_triangle(corners[i])])
                                    : sectors[i];
            set_wedge(opened, corners[i], &normals[sector]);
        }
    }
    return SCREE_OK;
}

scree_status source_load_cell(source_mesh *source, uint32_t number, arena *memory, patch *piece, scree_error *error)
{
    open_cell opened;
    TRY(cell_open(source, number, memory, &opened, error));
    indexed_mesh *mesh = &opened.piece.mesh;
    if (!cell_find_parts(&opened) || !patch_begin_wedges(&opened.piece, 3 * (size_t)mesh->triangle_count))
        return fail_memory(error);
    bool given = source->header.flags & FILE_HAS_NORMALS;
    if (!given) TRY(make_normals(&opened, error));
    source->lost_vertices += opened.lost_vertices;

    uint32_t kept = 0;
    for (uint32_t t = 0; t < mesh->triangle_count; t++) {
        indexed_triangle *triangle = &mesh->triangles[t];
        if (triangle->removed) continue;
        for (uint32_t k = 0; k < 3 && given; k++)
            set_wedge(&opened, 4 * t + k, NULL);
        uint32_t part = opened.parts[triangle->vertices[0]];
        triangle->one_sided = part < opened.open_part_count
                                  ? source->part_faces_out[source->cells.at[number].first_part + part]
                                  : faces_outward(opened.sums[part]);
        mesh->triangles[kept++] = *triangle;
    }
    mesh->triangle_count = kept;
    for (uint32_t v = 0; v < mesh->vertex_count; v++)
        opened.piece.locked[v] = opened.roles[v] & (VERTEX_AWAY | VERTEX_VISITED);
    *piece = opened.piece;
    return SCREE_OK;
}
