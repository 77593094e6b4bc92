/* Which wedge each corner has, and which material each triangle. */
#include "format/page_coding.h"

#define NO_WEDGE UINT32_MAX

typedef struct wedge_lists {
    uint32_t *latest;  /* By vertex. */
    uint32_t *earlier; /* By wedge: the one that its vertex used before it. */
} wedge_lists;

/* How many of its vertex's wedges have been used since this one; their count for a new one. One that is too far
 * back is stored again, which bounds the search. */
static uint32_t recency(const wedge_lists *lists, uint32_t vertex, uint32_t wedge)
{
    uint32_t rank = 0;
    for (uint32_t at = lists->latest[vertex]; at != NO_WEDGE && at != wedge && rank < MOST_RECENCY;
         at = lists->earlier[at])
        rank++;
    return rank;
}

CODER uint32_t code_wedge(page_coding *page, bool encoding, const wedge_lists *lists, uint32_t vertex, uint32_t wedge)
{
    uint32_t *link = &lists->latest[vertex], rank = 0;
    if (*link != NO_WEDGE)
        rank =
            code_symbol(&page->codec->channels[CHANNEL_WEDGES], encoding, encoding ? recency(lists, vertex, wedge) : 0);
    for (uint32_t i = 0; i < rank && *link != NO_WEDGE; i++)
        link = &lists->earlier[*link];
    if (*link == NO_WEDGE || rank >= MOST_RECENCY) {
        page->repeated_wedges += encoding && wedge != NO_WEDGE;
        wedge = page->mesh.wedge_count++;
    } else {
        wedge = *link;
        *link = lists->earlier[wedge];
    }
    lists->earlier[wedge] = lists->latest[vertex];
    return lists->latest[vertex] = wedge;
}

CODER void code_corners(page_coding *page, bool encoding, bool seams, const wedge_lists *lists, uint32_t *numbers)
{
    indexed_mesh *mesh = &page->mesh;
    channel *materials = &page->codec->channels[CHANNEL_MATERIALS];
    uint32_t material = 0;
    for (uint32_t t = 0; t < mesh->triangle_count; t++) {
        indexed_triangle *triangle = &mesh->triangles[t];
        const indexed_triangle *given =
            encoding ? &page->given->mesh->triangles[corner_triangle(page->given_corners[t])] : triangle;
        for (uint32_t k = 0, place = encoding ? corner_place(page->given_corners[t]) : 0; k < 3;
             k++, place = next_place(place)) {
            uint32_t vertex = triangle->vertices[k];
            triangle->wedges[k] =
                seams ? code_wedge(page, encoding, lists, vertex, encoding ? numbers[given->wedges[place]] : 0)
                      : vertex;
            if (encoding)
                page->given_wedges[numbers[given->wedges[place]] = triangle->wedges[k]] = given->wedges[place];
        }
        if (page->several_materials)
            material =
                (uint32_t)code_difference(materials, encoding, encoding ? given->material : 0, (int32_t)material);
        triangle->material = (uint16_t)material;
        triangle->one_sided = triangle->removed = false;
    }
}

static bool has_seams(const page_coding *page, uint32_t *wedge_of)
{
    const indexed_mesh *given = page->given->mesh;
    bool seams = false;
    memset(wedge_of, 0xff, page->mesh.vertex_count * sizeof *wedge_of);
    for (uint32_t t = 0; t < page->mesh.triangle_count && !seams; t++) {
        const indexed_triangle *triangle = &given->triangles[page->given->order[t]];
        for (int k = 0; k < 3; k++) {
            uint32_t *held = &wedge_of[page->given_vertices[triangle->vertices[k]]];
            seams |= (*held != NO_WEDGE) & (*held != triangle->wedges[k]);
            *held = triangle->wedges[k];
        }
    }
    return seams;
}

bool code_wedges(page_coding *page)
{
    arena *memory = &page->codec->memory;
    size_t corners = 3 * (size_t)page->mesh.triangle_count;
    wedge_lists lists = {arena_array(memory, uint32_t, page->mesh.vertex_count),
                         arena_array(memory, uint32_t, corners)};
    uint32_t *numbers = NULL;
    if (page->given) {
        channel_reserve(page->codec, CHANNEL_WEDGES, corners);
        channel_reserve(page->codec, CHANNEL_MATERIALS, page->several_materials ? page->mesh.triangle_count : 0);
        numbers = arena_array(memory, uint32_t, page->given->mesh->wedge_count);
        page->given_wedges = arena_array(memory, uint32_t, corners);
    }
    if (memory->failed) return false;
    bool seams = code_symbol(&page->codec->channels[CHANNEL_CLUSTERS], page->given,
                             page->given && has_seams(page, lists.latest));
    memset(lists.latest, 0xff, page->mesh.vertex_count * sizeof *lists.latest);
    page->mesh.wedge_count = seams ? 0 : page->mesh.vertex_count;
    if (page->given) {
        memset(numbers, 0xff, page->given->mesh->wedge_count * sizeof *numbers);
        code_corners(page, true, seams, &lists, numbers);
    } else {
        code_corners(page, false, seams, &lists, NULL);
    }
    return true;
}
