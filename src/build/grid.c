/* Surveys the source, and chooses the grid that its positions snap to. */
#include "base/error.h"
#include "base/jobs.h"
#include "build/corners.h"
#include "build/source.h"

#define SMALLEST_EXTENT 1e-15

enum { SAMPLES_PER_BATCH = CORNER_BATCH / TRIANGLES_PER_SAMPLE, EDGE_LENGTH = 3 };

typedef struct survey {
    double low[3], high[3];
    uint32_t dropped, sample_count;
    double samples[SAMPLES_PER_BATCH][4]; /* A corner, and the length of an edge. */
} survey;

typedef struct surveyor {
    source_mesh *source;
    const mesh_columns *mesh;
    survey *parts;
    size_t part_count;
    spatial_item *items;
} surveyor;

static scree_status survey_batch(void *argument, size_t index, uint32_t worker, scree_error *error)
{
    const surveyor *job = argument;
    size_t first = index * CORNER_BATCH, count = MIN(CORNER_BATCH, job->mesh->triangle_count - first);
    corner_batch batch;
    arena_reset(&job->source->scratch[worker]);
    TRY(corners_read(job->mesh, first, count, 1, &job->source->scratch[worker], &batch, error));

    survey *found = &job->parts[index];
    double low[3] = {INFINITY, INFINITY, INFINITY}, high[3] = {-INFINITY, -INFINITY, -INFINITY};
    /* A small mesh is sampled more densely, so that its typical edge is known. */
    size_t stride = job->part_count > 1 ? TRIANGLES_PER_SAMPLE : DIVIDE_UP(count, SAMPLES_PER_BATCH);
    found->dropped = found->sample_count = 0;
    for (size_t t = 0, next_sample = 0; t < count; t++) {
        dvec4 p[3];
        if (!read_triangle(&batch, t, p)) {
            found->dropped++;
            continue;
        }
        for (int k = 0; k < 3; k++)
            for (int axis = 0; axis < 3; axis++)
                low[axis] = MIN(low[axis], p[k][axis]), high[axis] = MAX(high[axis], p[k][axis]);
        if (t < next_sample) continue;
        dvec4 corner = p[found->sample_count % 3], edge = corner - p[(found->sample_count + 1) % 3];
        corner[EDGE_LENGTH] = sqrt(edge[0] * edge[0] + edge[1] * edge[1] + edge[2] * edge[2]);
        memcpy(found->samples[found->sample_count++], &corner, sizeof corner);
        /* At random within the next stretch, so that a regular mesh is not sampled along a few lines. */
        next_sample = (t / stride + 1) * stride + hash_u64(first + t) % stride;
    }
    memcpy(found->low, low, sizeof low);
    memcpy(found->high, high, sizeof high);
    return SCREE_OK;
}

static scree_status merge_surveys(const surveyor *job, scree_error *error)
{
    file_header *header = &job->source->header;
    const char *name = job->source->name;
    double *low = header->source_bounds[0], *high = header->source_bounds[1];
    for (const survey *part = job->parts; part < job->parts + job->part_count; part++) {
        header->dropped_triangles += part->dropped;
        for (int axis = 0; axis < 3; axis++) {
            low[axis] = part == job->parts ? part->low[axis] : fmin(low[axis], part->low[axis]);
            high[axis] = part == job->parts ? part->high[axis] : fmax(high[axis], part->high[axis]);
        }
    }
    if (header->dropped_triangles == header->source_triangles)
        return fail(error, SCREE_ERROR_FORMAT,
                    "%s: every triangle has a non-finite corner or two corners at one position", name);
    for (int axis = 0; axis < 3; axis++)
        if (fmax(-low[axis], high[axis]) > LARGEST_COORDINATE)
            return fail(error, SCREE_ERROR_LIMIT, "%s: %c coordinates run from %g to %g, past the limit of %g", name,
                        "xyz"[axis], low[axis], high[axis], LARGEST_COORDINATE);
    return SCREE_OK;
}

/* Of one of the samples' four numbers, less `base`. */
static double sampled_median(const surveyor *job, int what, double base)
{
    size_t count = 0;
    for (const survey *part = job->parts; part < job->parts + job->part_count; part++)
        for (uint32_t i = 0; i < part->sample_count; i++)
            job->items[count++] = (spatial_item){{(float)(part->samples[i][what] - base)}, 0};
    spatial_split(job->items, count, count / 2);
    return base + job->items[count / 2].at[0];
}

static scree_status place_grid(const surveyor *job, double precision, scree_error *error)
{
    file_header *header = &job->source->header;
    const char *name = job->source->name;
    const double *low = header->source_bounds[0], *high = header->source_bounds[1];
    double extent = fmax(high[0] - low[0], fmax(high[1] - low[1], high[2] - low[2])),
           finest = 4 * extent / MAX_GRID_COORDINATE;
    if (extent < SMALLEST_EXTENT)
        return fail(error, SCREE_ERROR_LIMIT, "%s: it is %g across, below the limit of %g", name, extent,
                    SMALLEST_EXTENT);
    if (precision > 0 && precision < finest)
        return fail(error, SCREE_ERROR_LIMIT,
                    "%s: a precision of %g is too fine for a mesh %g across; the finest is %g", name, precision, extent,
                    finest);
    if (precision == 0) precision = fmax(finest, fmin(sampled_median(job, EDGE_LENGTH, 0) / 32, extent / 65536));
    header->step = ldexp(1, ilogb(precision));
    /* Grid coordinates are floats when drawn, so the origin goes where the detail is. */
    for (int axis = 0; axis < 3; axis++) {
        header->origin[axis] = rint(sampled_median(job, axis, low[axis]) / header->step) * header->step;
        header->low[axis] = (float)rint((low[axis] - header->origin[axis]) / header->step);
        header->high[axis] = (float)rint((high[axis] - header->origin[axis]) / header->step);
    }
    return SCREE_OK;
}

static scree_status survey_all(surveyor *job, double precision, scree_error *error)
{
    const file_header *header = &job->source->header;
    TRY(jobs_try(job->source->context, job->part_count, survey_batch, job, &(progress_span){BUILD_STAGE, 0, 0.02},
                 error));
    TRY(merge_surveys(job, error));
    TRY(place_grid(job, precision, error));
    size_t count = 0;
    for (const survey *part = job->parts; part < job->parts + job->part_count; part++)
        for (uint32_t i = 0; i < part->sample_count; i++, count++)
            for (int axis = 0; axis < 3; axis++)
                job->items[count].at[axis] =
                    (float)rint((part->samples[i][axis] - header->origin[axis]) / header->step);
    return source_make_cells(job->source, job->items, count) ? SCREE_OK : fail_memory(error);
}

scree_status source_survey(source_mesh *source, const mesh_columns *mesh, double precision, scree_error *error)
{
    size_t count = DIVIDE_UP((size_t)mesh->triangle_count, CORNER_BATCH);
    arena memory = arena_make(source->context);
    surveyor job = {source, mesh, arena_array(&memory, survey, count), count,
                    arena_array(&memory, spatial_item, count * SAMPLES_PER_BATCH)};
    scree_status status = memory.failed ? fail_memory(error) : survey_all(&job, precision, error);
    arena_release(&memory);
    return status;
}
