/* Which vertices each triangle has.
 *
 * A cluster is walked from triangle to triangle across open edges, in the manner of Edgebreaker (Rossignac, TVCG 1999).
 * Mostly the third vertex is new, or is the next along the border of what the page has so far. Any other is named
 * outright, so no kind of mesh is a special case. */
#include "format/page_coding.h"

#define NO_VERTEX UINT32_MAX

enum { BORDER_PLACES = 32 };

typedef enum step { STEP_NEW, STEP_RIGHT, STEP_LEFT, STEP_NAMED, STEP_NONE } step;

/* The latest two open edges that leave a vertex, and that reach it: the corners that they start at. */
typedef struct vertex_border {
    uint32_t leaving[2], reaching[2];
} vertex_border;

typedef struct walker {
    page_coding *page;
    indexed_triangle *triangles;
    vertex_border *borders;
    bool *closed; /* By corner: the edge that starts there has a triangle on its other side. */
    uint32_t vertex_count, triangle_count;
    channel steps, reaches, ages;
    bool malformed;

    /* For encoding. */
    const uint32_t *order; /* Of the cluster's triangles in the given mesh. */
    uint32_t *numbers;     /* By given vertex. */
    cluster_maker *maker;
    uint8_t (*edge_owners)[CLUSTER_MAX_VERTICES]; /* Some triangle of the cluster, often one with that edge. */
    bool visited[CLUSTER_MAX_TRIANGLES];
    uint8_t local[CLUSTER_MAX_TRIANGLES][3]; /* The cluster's own numbers for the corners of those walked so far. */
} walker;

CODER uint32_t edge_start(const walker *walk, uint32_t corner)
{
    return walk->triangles[corner_triangle(corner)].vertices[corner_place(corner)];
}

CODER uint32_t edge_end(const walker *walk, uint32_t corner)
{
    return walk->triangles[corner_triangle(corner)].vertices[next_place(corner_place(corner))];
}

CODER void forget(uint32_t pair[2], uint32_t corner)
{
    uint32_t first = pair[0], second = pair[1];
    pair[0] = first == corner ? second : first;
    pair[1] = first == corner || second == corner ? 0 : second;
}

CODER void close_edge(walker *walk, uint32_t corner, uint32_t from, uint32_t to)
{
    walk->closed[corner] = true;
    forget(walk->borders[from].leaving, corner);
    forget(walk->borders[to].reaching, corner);
}

/* Corner 0 belongs to a triangle before the first, which has no vertices, so it stands for no edge. */
CODER void add_edge(walker *walk, uint32_t corner, uint32_t from, uint32_t to)
{
    uint32_t *back = walk->borders[to].leaving, twin = edge_end(walk, back[0]) == from   ? back[0]
                                                       : edge_end(walk, back[1]) == from ? back[1]
                                                                                         : 0;
    walk->closed[corner] = twin;
    if (twin) {
        close_edge(walk, twin, to, from);
        return;
    }
    uint32_t *leaving = walk->borders[from].leaving, *reaching = walk->borders[to].reaching;
    leaving[1] = leaving[0], leaving[0] = corner;
    reaching[1] = reaching[0], reaching[0] = corner;
}

CODER uint32_t new_vertex(walker *walk)
{
    walk->borders[walk->vertex_count] = (vertex_border){{0}, {0}};
    return walk->vertex_count++;
}

/* By how many vertices have come since; 0 for a new one. */
CODER uint32_t code_named(walker *walk, bool encoding, uint32_t vertex)
{
    uint32_t age = code_number(&walk->ages, encoding, vertex == NO_VERTEX ? 0 : walk->vertex_count - vertex);
    walk->malformed |= age > walk->vertex_count;
    return age == 0 || walk->malformed ? new_vertex(walk) : walk->vertex_count - age;
}

/* A vertex that the border reaches again is mostly a few steps along it, one way or the other. Where the border
 * touches itself, the way may start with a vertex's second open edge. */
CODER uint32_t code_farther(walker *walk, bool encoding, uint32_t from, uint32_t to, uint32_t vertex)
{
    uint32_t wanted = encoding ? 0 : code_symbol(&walk->reaches, false, 0), ends[2] = {from, to}, place = 0;
    for (; place < BORDER_PLACES && (encoding || wanted < BORDER_PLACES); place++) {
        const vertex_border *border = &walk->borders[ends[place & 1]];
        int second = !(place & 2);
        uint32_t next =
            place & 1 ? edge_end(walk, border->leaving[second]) : edge_start(walk, border->reaching[second]);
        if (encoding ? next == vertex : place == wanted) {
            if (encoding) code_symbol(&walk->reaches, true, place);
            return next;
        }
        if (!second && next != NO_VERTEX) ends[place & 1] = next;
    }
    if (encoding) code_symbol(&walk->reaches, true, BORDER_PLACES);
    return code_named(walk, encoding, vertex);
}

/* Takes the cluster's triangle `own` as the page's next, starting from `place`. Gives its vertices' entries. */
CODER void visit(walker *walk, uint32_t first, uint32_t own, uint32_t place, uint32_t *entries[3])
{
    walk->visited[own] = true;
    walk->page->given_corners[walk->triangle_count] = 4 * walk->order[own] + place;
    for (int k = 0; k < 3; k++, place = next_place(place)) {
        uint8_t vertex = walk->local[walk->triangle_count - first][k] = walk->maker->open.corners[own][place];
        entries[k] = &walk->numbers[walk->maker->vertices[vertex]];
    }
}

/* The unvisited triangle across `gate`, times 4, plus the place where the shared edge starts in it. */
CODER uint32_t find_across(const walker *walk, uint32_t first, uint32_t gate)
{
    const uint8_t *near = walk->local[corner_triangle(gate) - 1 - first];
    uint32_t from = near[next_place(corner_place(gate))], to = near[corner_place(gate)],
             own = walk->edge_owners[from][to];
    const uint8_t *corners = walk->maker->open.corners[own];
    uint32_t place = (corners[1] == from) + 2 * (corners[2] == from && corners[1] != from);
    return !walk->visited[own] && corners[place] == from && corners[next_place(place)] == to ? 4 * own + place
                                                                                             : NO_CORNER;
}

/* Returns the first corner. */
CODER uint32_t add_triangle(walker *walk, uint32_t a, uint32_t b, uint32_t c, uint32_t opposite)
{
    walk->page->opposites[walk->triangle_count++] = opposite;
    uint32_t corner = 4 * walk->triangle_count, *vertices = walk->triangles[walk->triangle_count].vertices;
    vertices[0] = a, vertices[1] = b, vertices[2] = c;
    add_edge(walk, corner + 1, b, c);
    add_edge(walk, corner + 2, c, a);
    return corner;
}

CODER uint32_t code_start(walker *walk, bool encoding, uint32_t first, uint32_t *unvisited)
{
    uint32_t *entries[3], vertices[3];
    while (encoding && walk->visited[*unvisited])
        ++*unvisited;
    if (encoding) visit(walk, first, *unvisited, 0, entries);
    for (int k = 0; k < 3; k++) {
        vertices[k] = code_named(walk, encoding, encoding ? *entries[k] : 0);
        if (encoding) *entries[k] = vertices[k];
    }
    uint32_t corner = add_triangle(walk, vertices[0], vertices[1], vertices[2], NO_CORNER);
    add_edge(walk, corner, vertices[0], vertices[1]);
    return corner;
}

/* Returns the new triangle's first corner, or 0 when the cluster has none across the gate. */
CODER uint32_t code_step(walker *walk, bool encoding, uint32_t first, uint32_t gate)
{
    uint32_t from = edge_start(walk, gate), to = edge_end(walk, gate), *entries[3], tip = 0;
    uint32_t right = edge_start(walk, walk->borders[from].reaching[0]),
             left = edge_end(walk, walk->borders[to].leaving[0]);
    step kind = STEP_NONE;
    uint32_t across = encoding ? find_across(walk, first, gate) : NO_CORNER;
    if (across != NO_CORNER) {
        visit(walk, first, corner_triangle(across), corner_place(across), entries);
        tip = *entries[2];
        kind = tip == NO_VERTEX ? STEP_NEW : tip == right ? STEP_RIGHT : tip == left ? STEP_LEFT : STEP_NAMED;
    }
    kind = (step)code_symbol(&walk->steps, encoding, kind);
    if (kind == STEP_NONE) return 0;
    tip = kind == STEP_NEW     ? new_vertex(walk)
          : kind == STEP_NAMED ? code_farther(walk, encoding, from, to, tip)
          : kind == STEP_RIGHT ? right
                               : left;
    if (encoding) *entries[2] = tip;
    if (tip == NO_VERTEX) walk->malformed = true, tip = 0;
    close_edge(walk, gate, from, to);
    uint32_t corner = add_triangle(walk, to, from, tip, (gate & ~3u) - 4 + last_place(corner_place(gate)));
    walk->closed[corner] = true;
    return corner;
}

static void prepare_cluster(walker *walk, uint32_t count)
{
    const open_cluster *open = &walk->maker->open;
    cluster_make(walk->maker, walk->order, count);
    memset(walk->visited, true, sizeof walk->visited);
    memset(walk->visited, false, count);
    for (uint32_t t = 0; t < count; t++)
        for (int k = 0; k < 3; k++)
            walk->edge_owners[open->corners[t][k]][open->corners[t][next_place(k)]] = (uint8_t)t;
}

CODER void code_cluster(walker *walk, bool encoding, uint32_t count)
{
    uint32_t first = walk->triangle_count, gates[3 * CLUSTER_MAX_TRIANGLES], gate_count = 0, unvisited = 0;
    while (walk->triangle_count < first + count) {
        uint32_t corner;
        if (gate_count == 0) {
            corner = gates[gate_count++] = code_start(walk, encoding, first, &unvisited);
        } else {
            uint32_t gate = gates[--gate_count];
            if (walk->closed[gate] || !(corner = code_step(walk, encoding, first, gate))) continue;
        }
        gates[gate_count] = corner + 2;
        gate_count += !walk->closed[corner + 2];
        gates[gate_count] = corner + 1;
        gate_count += !walk->closed[corner + 1];
    }
}

bool code_triangles(page_coding *page)
{
    arena *memory = &page->codec->memory;
    const page_content *given = page->given;
    size_t count = page->mesh.triangle_count;
    walker walk = {
        .page = page,
        .triangles = arena_array(memory, indexed_triangle, count + 1),
        .borders = arena_array(memory, vertex_border, given ? given->mesh->vertex_count : 3 * count),
        .closed = arena_array(memory, bool, 4 * (count + 1)),
    };
    page->opposites = arena_array(memory, uint32_t, count);
    if (given) {
        channel_reserve(page->codec, CHANNEL_STEPS, 3 * count);
        channel_reserve(page->codec, CHANNEL_BORDER_PLACES, count);
        channel_reserve(page->codec, CHANNEL_VERTEX_AGES, 3 * count);
        page->given_corners = arena_array(memory, uint32_t, count);
        walk.order = given->order;
        walk.numbers = arena_array(memory, uint32_t, given->mesh->vertex_count);
        walk.maker = cluster_maker_create(given->mesh, memory);
        walk.edge_owners = arena_take_zeroed(memory, CLUSTER_MAX_VERTICES, sizeof *walk.edge_owners);
    }
    if (memory->failed) return false;
    if (given) memset(walk.numbers, 0xff, given->mesh->vertex_count * sizeof *walk.numbers);
    memset(walk.triangles, 0xff, sizeof *walk.triangles);
    walk.reaches = page->codec->channels[CHANNEL_BORDER_PLACES];
    walk.steps = page->codec->channels[CHANNEL_STEPS], walk.ages = page->codec->channels[CHANNEL_VERTEX_AGES];

    for (const page_cluster *cluster = page->clusters; cluster < page->clusters + page->cluster_count; cluster++) {
        if (!given) {
            code_cluster(&walk, false, cluster->triangle_count);
            continue;
        }
        prepare_cluster(&walk, cluster->triangle_count);
        page->word_count += cluster_word_count(&walk.maker->open, given->mesh->layout);
        code_cluster(&walk, true, cluster->triangle_count);
        walk.order += cluster->triangle_count;
    }
    page->codec->channels[CHANNEL_STEPS] = walk.steps, page->codec->channels[CHANNEL_VERTEX_AGES] = walk.ages;
    page->codec->channels[CHANNEL_BORDER_PLACES] = walk.reaches;
    page->mesh.triangles = walk.triangles + 1;
    page->mesh.vertex_count = walk.vertex_count;
    page->given_vertices = walk.numbers;
    return !walk.malformed;
}
