/* Joins the cells: each lists the vertices that others' triangles have, with their normals and parts, and then the
 * parts are joined across cells to find those that are closed. Seen from outside, their back faces are hidden. */
#include "base/error.h"
#include "base/jobs.h"
#include "build/open_cell.h"

enum { ENTRIES_PER_READ = 8 };

/* A vertex that a cell's triangles have, away from its home. */
typedef struct borrowed_vertex {
    float position[3];
    uint32_t part;
} borrowed_vertex;

typedef struct cell_links {
    blob borrowed;
    part_sums *sums;
    uint32_t part_count;
} cell_links;

typedef struct rim_job {
    source_mesh *source;
    cell_links *links;
    atomic_uint *parents; /* A forest over the parts, in which each tree's root is its least. */
} rim_job;

static size_t home_slot(vec4 position, size_t slot_count) { return (position_hash(position) >> 32) * slot_count >> 32; }

scree_status rim_find(const source_mesh *source, vec4 position, uint32_t *part, int32_t normals[MAX_SECTORS],
                      int *normal_count, scree_error *error)
{
    const cell *home = &source->cells.at[cell_of(source, position)];
    size_t slot_count = home->rim.bytes / sizeof(rim_entry);
    *part = 0, *normal_count = 0;
    for (size_t slot = home_slot(position, slot_count), count;; slot = (slot + count) % slot_count) {
        rim_entry entries[ENTRIES_PER_READ];
        count = MIN(ENTRIES_PER_READ, slot_count - slot);
        TRY(blob_read(&source->store, home->rim, slot * sizeof *entries, count * sizeof *entries, entries, error));
        for (const rim_entry *entry = entries; entry < entries + count; entry++) {
            if (entry->part == 0) return SCREE_OK;
            if (!vec_equal(vec_load3(entry->position), position)) continue;
            *part = home->first_part + entry->part - 1;
            normals[(*normal_count)++] = entry->normal;
        }
    }
}

static scree_status store_rim(source_mesh *source, const open_cell *opened, blob *rim, scree_error *error)
{
    const indexed_mesh *mesh = &opened->piece.mesh;
    arena *memory = opened->piece.memory;
    rim_entry *entries = arena_array(memory, rim_entry, 3 * (size_t)mesh->triangle_count);
    uint8_t *sectors = arena_array(memory, uint8_t, mesh->triangle_count);
    if (memory->failed) return fail_memory(error);
    size_t count = 0;
    for (uint32_t v = 0; v < mesh->vertex_count; v++) {
        if (!is_on_rim(opened->roles[v])) continue;
        int32_t normals[MAX_SECTORS] = {0};
        for (int i = opened->corners ? cell_vertex_normals(opened, v, normals, sectors) : 1; i-- > 0; count++) {
            entries[count] = (rim_entry){.normal = normals[i], .part = opened->parts[v] + 1};
            vec_store3(entries[count].position, mesh->positions[v]);
        }
    }
    size_t slot_count = 2 * count + 1;
    rim_entry *table = arena_zeroed(memory, rim_entry, slot_count);
    if (!table) return fail_memory(error);
    for (const rim_entry *entry = entries; entry < entries + count; entry++) {
        size_t slot = home_slot(vec_load3(entry->position), slot_count);
        while (table[slot].part)
            slot = (slot + 1) % slot_count;
        table[slot] = *entry;
    }
    return blob_put(&source->store, table, slot_count * sizeof *table, rim, error);
}

static scree_status describe_cell(void *argument, size_t number, uint32_t worker, scree_error *error)
{
    rim_job *job = argument;
    source_mesh *source = job->source;
    cell_links *links = &job->links[number];
    open_cell opened;
    TRY(cell_open(source, (uint32_t)number, &source->scratch[worker], &opened, error));
    const indexed_mesh *mesh = &opened.piece.mesh;
    borrowed_vertex *borrowed = arena_array(opened.piece.memory, borrowed_vertex, mesh->vertex_count);
    if (!cell_find_parts(&opened) || (!(source->header.flags & FILE_HAS_NORMALS) && !cell_list_corners(&opened)) ||
        !(links->sums = memory_take(source->context, opened.open_part_count, sizeof *links->sums)))
        return fail_memory(error);
    links->part_count = opened.open_part_count;
    memcpy(links->sums, opened.sums, links->part_count * sizeof *links->sums);
    size_t count = 0;
    for (uint32_t v = 0; v < mesh->vertex_count; v++) {
        if (!is_borrowed(opened.roles[v])) continue;
        vec_store3(borrowed[count].position, mesh->positions[v]);
        borrowed[count++].part = opened.parts[v];
    }
    TRY(blob_put(&source->store, borrowed, count * sizeof *borrowed, &links->borrowed, error));
    return store_rim(source, &opened, &source->cells.at[number].rim, error);
}

static uint32_t find_root(atomic_uint *parents, uint32_t part)
{
    for (uint32_t parent; (parent = parents[part]) != part;) {
        uint32_t above = parents[parent];
        if (above != parent) parents[part] = above;
        part = above;
    }
    return part;
}

static void join(atomic_uint *parents, uint32_t a, uint32_t b)
{
    while ((a = find_root(parents, a)) != (b = find_root(parents, b))) {
        uint32_t larger = MAX(a, b);
        if (atomic_compare_exchange_strong(&parents[larger], &larger, MIN(a, b))) return;
    }
}

static scree_status join_cell(void *argument, size_t number, uint32_t worker, scree_error *error)
{
    rim_job *job = argument;
    source_mesh *source = job->source;
    blob stored = job->links[number].borrowed;
    arena_reset(&source->scratch[worker]);
    borrowed_vertex *borrowed = arena_take(&source->scratch[worker], stored.bytes, 1);
    TRY(borrowed ? blob_read(&source->store, stored, 0, stored.bytes, borrowed, error) : fail_memory(error));
    for (size_t i = 0; i < stored.bytes / sizeof *borrowed; i++) {
        uint32_t part;
        int32_t normals[MAX_SECTORS];
        TRY(rim_find(source, vec_load3(borrowed[i].position), &part, normals, &(int){0}, error));
        join(job->parents, part, source->cells.at[number].first_part + borrowed[i].part);
    }
    return SCREE_OK;
}

static scree_status join_all(rim_job *job, arena *memory, scree_error *error)
{
    source_mesh *source = job->source;
    size_t cell_count = source->cells.count;
    TRY(jobs_try(source->context, cell_count, describe_cell, job, &(progress_span){BUILD_STAGE, 0.07, 0.12}, error));
    uint32_t count = 0;
    for (size_t c = 0; c < cell_count; count += job->links[c++].part_count)
        source->cells.at[c].first_part = count;
    job->parents = arena_array(memory, atomic_uint, count);
    part_sums *totals = arena_zeroed(memory, part_sums, count);
    if (memory->failed || !(source->part_faces_out = memory_take(source->context, count, sizeof(bool))))
        return fail_memory(error);
    for (uint32_t part = 0; part < count; part++)
        atomic_init(&job->parents[part], part);
    TRY(jobs_try(source->context, cell_count, join_cell, job, NULL, error));

    for (size_t c = 0; c < cell_count; c++)
        for (uint32_t i = 0; i < job->links[c].part_count; i++) {
            part_sums *total = &totals[find_root(job->parents, source->cells.at[c].first_part + i)];
            total->edges += job->links[c].sums[i].edges, total->volume += job->links[c].sums[i].volume;
        }
    for (uint32_t part = 0; part < count; part++)
        source->part_faces_out[part] = faces_outward(totals[find_root(job->parents, part)]);
    return SCREE_OK;
}

scree_status source_join_rims(source_mesh *source, scree_error *error)
{
    if (source->cells.count == 1) return SCREE_OK;
    arena memory = arena_make(source->context);
    rim_job job = {source, arena_zeroed(&memory, cell_links, source->cells.count), NULL};
    scree_status status = job.links ? join_all(&job, &memory, error) : fail_memory(error);
    for (size_t c = 0; c < source->cells.count && job.links; c++) {
        blob_release(&source->store, &job.links[c].borrowed);
        memory_release(source->context, job.links[c].sums);
    }
    arena_release(&memory);
    return status;
}
