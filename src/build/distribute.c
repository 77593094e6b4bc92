/* Makes the cells from a sample of the source, and sorts its triangles into them. */
#include "base/context.h"
#include "base/error.h"
#include "base/jobs.h"
#include "build/corners.h"
#include "build/source.h"

enum {
    CELL_SAMPLES = 64,
    MOST_CELL_SAMPLES = 80,
    /* A batch has this many triangles for each cell, so that even a shuffled mesh is not read back in crumbs. */
    LEAST_RUN = 32,
    LEAST_BATCH = 4 * CORNER_BATCH,
};

typedef struct counted_run {
    uint32_t cell, count;
} counted_run;

typedef LIST(counted_run) run_list;

typedef struct distributor {
    source_mesh *source;
    const mesh_columns *mesh;
    size_t batch_triangles;
    run_list *runs; /* By batch. */
    arena *reading; /* For each thread. */
    atomic_uint farthest_snap_bits;
} distributor;

/* One batch's triangles, before they are sorted. */
typedef struct batch_records {
    int32_t *words;
    uint32_t (*cells)[3]; /* The different ones that hold each, then the last again. */
    uint32_t count, *cell_counts;
    uint32_t last_cell;
    float farthest_snap; /* Squared. */
} batch_records;

static size_t move_below(spatial_item *items, size_t count, int axis, float plane)
{
    size_t below = 0;
    for (size_t i = 0; i < count; i++) {
        spatial_item item = items[i];
        if (item.at[axis] >= plane) continue;
        items[i] = items[below];
        items[below++] = item;
    }
    return below;
}

static bool add_cells(source_mesh *source, spatial_item *samples, size_t count, box bounds)
{
    size_t number = source->nodes.count, below = 0;
    cell_node node = {.axis = -1, .next = (uint32_t)source->cells.count};
    if (count > MOST_CELL_SAMPLES) {
        size_t cells = MAX(2, (count + CELL_SAMPLES / 2) / CELL_SAMPLES), left = count * (cells / 2) / cells;
        node.axis = spatial_split(samples, count, left);
        node.plane = samples[left].at[node.axis];
        below = move_below(samples, count, node.axis, node.plane);
        /* The samples on the plane go to whichever side is left short. */
        if (2 * below < left)
            below = move_below(samples, count, node.axis, node.plane = nextafterf(node.plane, INFINITY));
        if (below == count) node.axis = -1;
    }
    if (!list_push(source->context, &source->nodes, node)) return false;
    if (node.axis < 0) return list_push(source->context, &source->cells, (cell){.bounds = bounds});
    box lower = bounds, upper = bounds;
    lower.high[node.axis] = upper.low[node.axis] = node.plane;
    if (!add_cells(source, samples, below, lower)) return false;
    source->nodes.at[number].next = (uint32_t)source->nodes.count;
    return add_cells(source, samples + below, count - below, upper);
}

bool source_make_cells(source_mesh *source, spatial_item *samples, size_t count)
{
    return add_cells(source, samples, count, (box){vec_splat(-INFINITY), vec_splat(INFINITY)});
}

static int32_t *put_attributes(const corner_batch *batch, size_t corner, vec4 face_normal, int32_t *word)
{
    const corner_values *attributes = batch->attributes;
    if (attributes[MESH_NORMALS].values) {
        vec4 normal = vec_load3(corner_value(&attributes[MESH_NORMALS], corner));
        float size = vec_dot(normal, normal);
        /* Exporters write zero or NaN where they had no normal. */
        *word++ = normal_pack(size > 0 && size < INFINITY ? normal : face_normal);
    }
    if (attributes[MESH_COLORS].values) memcpy(word++, corner_value(&attributes[MESH_COLORS], corner), sizeof *word);
    for (int set = MESH_UVS; set < MESH_ATTRIBUTES && attributes[set].values; set++)
        for (int i = 0; i < 2; i++) {
            float value = ((const float *)corner_value(&attributes[set], corner))[i];
            *word++ = bits_of_float(isfinite(value) ? value : 0);
        }
    return word;
}

static void add_records(const source_mesh *source, const corner_batch *batch, size_t count, batch_records *records)
{
    const file_header *header = &source->header;
    const dvec4 origin = {header->origin[0], header->origin[1], header->origin[2]};
    const double per_step = 1 / header->step, rounder = 0x1.8p52;
    size_t word_count = record_words(header);
    for (size_t t = 0; t < count; t++) {
        dvec4 corners[3];
        if (!read_triangle(batch, t, corners)) continue;
        int32_t *word = records->words + records->count * word_count;
        uint32_t *cells = records->cells[records->count++];
        vec4 snapped[3];
        for (int k = 0; k < 3; k++, word += 3) {
            dvec4 steps = (corners[k] - origin) * per_step;
            snapped[k] = __builtin_convertvector(steps + rounder - rounder, vec4);
            vec4 moved = __builtin_convertvector(__builtin_convertvector(snapped[k], dvec4) - steps, vec4);
            records->farthest_snap = MAX(records->farthest_snap, vec_dot(moved, moved));
            memcpy(word, &snapped[k], sizeof(float[3]));
            if (!cell_holds(&source->cells.at[records->last_cell], snapped[k]))
                records->last_cell = cell_of(source, snapped[k]);
            cells[k] = records->last_cell;
        }
        for (size_t k = 0; k < 3 && given_words(header); k++)
            word = put_attributes(batch, 3 * t + k, vec_cross(snapped[1] - snapped[0], snapped[2] - snapped[0]), word);
        if (header->material_count > 1) *word = batch->materials ? batch->materials[t] : 0;
        if (cells[1] == cells[0] || cells[2] == cells[0]) cells[1] = cells[2] = cells[0] ^ cells[1] ^ cells[2];
        for (int k = 0; k < 3 && (k == 0 || cells[k] != cells[k - 1]); k++)
            records->cell_counts[cells[k]]++;
    }
}

static scree_status store_sorted(distributor *job, size_t index, const batch_records *records, arena *memory,
                                 scree_error *error)
{
    source_mesh *source = job->source;
    size_t word_count = record_words(&source->header), total = 0;
    for (uint32_t c = 0; c < source->cells.count; c++) {
        uint32_t count = records->cell_counts[c];
        if (count && !list_push(source->context, &job->runs[index], (counted_run){c, count})) return fail_memory(error);
        records->cell_counts[c] = (uint32_t)total;
        total += count;
    }
    int32_t *sorted = arena_array(memory, int32_t, total * word_count);
    if (!sorted) return fail_memory(error);
    for (size_t t = 0; t < records->count; t++)
        for (int k = 0; k < 3 && (k == 0 || records->cells[t][k] != records->cells[t][k - 1]); k++)
            memcpy(sorted + records->cell_counts[records->cells[t][k]]++ * word_count, records->words + t * word_count,
                   word_count * sizeof *sorted);
    return blob_put(&source->store, sorted, total * word_count * sizeof *sorted, &source->batches[index], error);
}

static scree_status distribute_batch(void *argument, size_t index, uint32_t worker, scree_error *error)
{
    distributor *job = argument;
    source_mesh *source = job->source;
    size_t first = index * job->batch_triangles, count = MIN(job->batch_triangles, job->mesh->triangle_count - first);
    arena *memory = &source->scratch[worker];
    arena_reset(memory);
    batch_records records = {arena_array(memory, int32_t, count * record_words(&source->header)),
                             arena_take(memory, count, sizeof *records.cells),
                             .cell_counts = arena_zeroed(memory, uint32_t, source->cells.count)};
    if (memory->failed) return fail_memory(error);
    for (size_t done = 0; done < count; done += CORNER_BATCH) {
        corner_batch batch;
        arena_reset(&job->reading[worker]);
        TRY(corners_read(job->mesh, first + done, MIN(count - done, CORNER_BATCH), MESH_ATTRIBUTES,
                         &job->reading[worker], &batch, error));
        add_records(source, &batch, MIN(count - done, CORNER_BATCH), &records);
    }
    atomic_raise(&job->farthest_snap_bits, (uint32_t)bits_of_float(sqrtf(records.farthest_snap)));
    return store_sorted(job, index, &records, memory, error);
}

static bool index_runs(const distributor *job)
{
    source_mesh *source = job->source;
    size_t total = 0;
    for (const run_list *runs = job->runs; runs < job->runs + source->batch_count; runs++)
        for (size_t i = 0; i < runs->count; i++)
            source->cells.at[runs->at[i].cell].run_count++;
    for (cell *each = source->cells.at; each < source->cells.at + source->cells.count; each++) {
        each->first_run = total;
        total += each->run_count;
        each->run_count = 0;
    }
    if (!(source->runs = memory_take(source->context, total, sizeof *source->runs))) return false;
    for (uint32_t batch = 0; batch < source->batch_count; batch++)
        for (uint32_t i = 0, first = 0; i < job->runs[batch].count; first += job->runs[batch].at[i++].count) {
            counted_run run = job->runs[batch].at[i];
            cell *own = &source->cells.at[run.cell];
            source->runs[own->first_run + own->run_count++] = (cell_run){batch, first, run.count};
            own->triangle_count += run.count;
        }
    return true;
}

scree_status source_distribute(source_mesh *source, const mesh_columns *mesh, scree_error *error)
{
    const scree_context *context = source->context;
    distributor job = {source, mesh, ROUND_UP(MAX(LEAST_BATCH, LEAST_RUN * source->cells.count), CORNER_BATCH),
                       .farthest_snap_bits = 0};
    size_t count = DIVIDE_UP(mesh->triangle_count, job.batch_triangles);
    /* Most of the memory may be holding the vertices. */
    scree_context workers =
        context_within(context, 2 * job.batch_triangles * (2 * record_words(&source->header) + 4) * sizeof(int32_t));
    job.runs = memory_take_zeroed(context, count, sizeof *job.runs);
    job.reading = arenas_create(context, workers.threads);
    source->batches = memory_take_zeroed(context, count, sizeof *source->batches);
    scree_status status = job.runs && job.reading && source->batches ? SCREE_OK : fail_memory(error);
    if (status == SCREE_OK) {
        source->batch_count = count;
        status = jobs_try(&workers, count, distribute_batch, &job, &(progress_span){BUILD_STAGE, 0.02, 0.07}, error);
    }
    for (uint32_t worker = 0; worker < workers.threads; worker++)
        arena_release(&source->scratch[worker]);
    if (status == SCREE_OK && !index_runs(&job)) status = fail_memory(error);
    source->header.finest_distance = float_of_bits((int)job.farthest_snap_bits);
    for (size_t batch = 0; job.runs && batch < count; batch++)
        list_release(context, &job.runs[batch]);
    memory_release(context, job.runs);
    arenas_destroy(job.reading, workers.threads);
    return status;
}

void source_release(source_mesh *source)
{
    for (size_t batch = 0; batch < source->batch_count; batch++)
        blob_release(&source->store, &source->batches[batch]);
    for (size_t c = 0; c < source->cells.count; c++)
        blob_release(&source->store, &source->cells.at[c].rim);
    blob_store_close(&source->store);
    list_release(source->context, &source->nodes);
    list_release(source->context, &source->cells);
    memory_release(source->context, source->runs);
    memory_release(source->context, source->batches);
    memory_release(source->context, source->part_faces_out);
}
