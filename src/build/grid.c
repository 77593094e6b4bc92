/* Surveys the source and chooses the grid that its positions snap to. */
#include "base/context.h"
#include "base/error.h"
#include "base/jobs.h"
#include "base/owned_mesh.h"
#include "base/spatial.h"
#include "build/source.h"

#define SMALLEST_EXTENT 1e-15

enum { SAMPLES_PER_JOB = 64 };

typedef struct survey {
    double low[3], high[3];
    size_t dropped;
    uint32_t samples[SAMPLES_PER_JOB], sample_count;
} survey;

typedef struct survey_job {
    const scree_mesh *mesh;
    survey *parts;
} survey_job;

static const survey empty_survey = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}, .dropped = 0};

static inline bool same_point(const double a[3], const double b[3])
{
    return a[0] == b[0] && a[1] == b[1] && a[2] == b[2];
}

/* Whether the triangle is finite and has three different corners. */
static inline bool read_triangle(const scree_mesh *mesh, size_t triangle, double p[3][3])
{
    double zero = 0;
    for (int k = 0; k < 3; k++)
        for (int axis = 0; axis < 3; axis++) {
            p[k][axis] = mesh_coordinate(mesh, mesh->indices[3 * triangle + k], axis);
            zero += 0 * p[k][axis];
        }
    return zero == 0 && !same_point(p[0], p[1]) && !same_point(p[1], p[2]) && !same_point(p[2], p[0]);
}

bool source_has_triangle(const source_mesh *source, size_t triangle)
{
    double p[3][3];
    return read_triangle(source->mesh, triangle, p);
}

static void survey_range(void *argument, size_t begin, size_t end, uint32_t worker)
{
    (void)worker;
    const survey_job *job = argument;
    const scree_mesh *mesh = job->mesh;
    survey found = empty_survey;
    size_t next_sample = begin, stride = DIVIDE_UP(end - begin, SAMPLES_PER_JOB);
    for (size_t t = begin; t < end; t++) {
        double p[3][3];
        if (!read_triangle(mesh, t, p)) {
            found.dropped++;
        } else {
            for (int k = 0; k < 3; k++)
                for (int axis = 0; axis < 3; axis++) {
                    found.low[axis] = MIN(found.low[axis], p[k][axis]);
                    found.high[axis] = MAX(found.high[axis], p[k][axis]);
                }
            if (t < next_sample) continue;
            found.samples[found.sample_count++] = (uint32_t)t;
            next_sample = t + stride;
        }
    }
    job->parts[begin / SOURCE_GRAIN] = found;
}

static scree_status merge_surveys(source_mesh *source, const survey *parts, size_t count, scree_error *error)
{
    file_header *header = &source->header;
    survey all = empty_survey;
    for (const survey *part = parts; part < parts + count; part++) {
        all.dropped += part->dropped;
        for (int axis = 0; axis < 3; axis++) {
            header->source_bounds[0][axis] = all.low[axis] = fmin(all.low[axis], part->low[axis]);
            header->source_bounds[1][axis] = all.high[axis] = fmax(all.high[axis], part->high[axis]);
        }
    }
    header->source_triangles = source->mesh->triangle_count;
    header->dropped_triangles = all.dropped;
    if (all.dropped == header->source_triangles)
        return fail(error, SCREE_ERROR_FORMAT,
                    "%s: every triangle has a non-finite corner or two corners at one position", source->name);
    for (int axis = 0; axis < 3; axis++)
        if (fmax(-all.low[axis], all.high[axis]) > LARGEST_COORDINATE)
            return fail(error, SCREE_ERROR_LIMIT, "%s: %c coordinates run from %g to %g, past the limit of %g",
                        source->name, "xyz"[axis], all.low[axis], all.high[axis], LARGEST_COORDINATE);
    return SCREE_OK;
}

/* The median, over the sampled triangles, of a coordinate's offset from the least corner, or of an edge's length. */
enum { EDGE_LENGTH = 3 };
static double sampled_median(const source_mesh *source, const survey *parts, size_t part_count, int what,
                             spatial_item *items)
{
    size_t count = 0;
    for (const survey *part = parts; part < parts + part_count; part++)
        for (uint32_t i = 0; i < part->sample_count; i++, count++) {
            double p[3][3];
            read_triangle(source->mesh, part->samples[i], p);
            const double *a = p[i % 3], *b = p[(i + 1) % 3];
            double value = what == EDGE_LENGTH ? hypot(a[0] - b[0], hypot(a[1] - b[1], a[2] - b[2]))
                                               : a[what] - source->header.source_bounds[0][what];
            items[count] = (spatial_item){{(float)value}, 0};
        }
    spatial_split(items, count, count / 2);
    return items[count / 2].at[0];
}

static scree_status place_grid(source_mesh *source, const survey *parts, size_t part_count, spatial_item *items,
                               double precision, scree_error *error)
{
    file_header *header = &source->header;
    double extent = 0;
    for (int axis = 0; axis < 3; axis++)
        extent = fmax(extent, header->source_bounds[1][axis] - header->source_bounds[0][axis]);
    if (extent < SMALLEST_EXTENT)
        return fail(error, SCREE_ERROR_LIMIT, "%s: it is %g across, below the limit of %g", source->name, extent,
                    SMALLEST_EXTENT);

    double finest = 4 * extent / MAX_GRID_COORDINATE;
    if (precision > 0 && precision < finest)
        return fail(error, SCREE_ERROR_LIMIT,
                    "%s: a precision of %g is too fine for a mesh %g across; the finest is %g", source->name, precision,
                    extent, finest);
    if (precision == 0)
        precision =
            fmax(finest, fmin(sampled_median(source, parts, part_count, EDGE_LENGTH, items) / 32, extent / 65536));
    header->step = ldexp(1, ilogb(precision));
    /* Grid coordinates are floats when drawn, so the origin goes where the detail is. */
    for (int axis = 0; axis < 3; axis++) {
        double middle = header->source_bounds[0][axis] + sampled_median(source, parts, part_count, axis, items);
        header->origin[axis] = rint(middle / header->step) * header->step;
        header->low[axis] = (float)rint((header->source_bounds[0][axis] - header->origin[axis]) / header->step);
        header->high[axis] = (float)rint((header->source_bounds[1][axis] - header->origin[axis]) / header->step);
    }
    return SCREE_OK;
}

scree_status source_choose_grid(source_mesh *source, double precision, scree_error *error)
{
    size_t part_count = DIVIDE_UP((size_t)source->mesh->triangle_count, SOURCE_GRAIN);
    survey_job job = {source->mesh, arena_array(&source->memory, survey, part_count)};
    spatial_item *items = arena_array(&source->memory, spatial_item, part_count * SAMPLES_PER_JOB);
    if (source->memory.failed) return fail_memory(error);
    jobs_for(source->context, source->mesh->triangle_count, SOURCE_GRAIN, survey_range, &job);
    TRY(merge_surveys(source, job.parts, part_count, error));
    return place_grid(source, job.parts, part_count, items, precision, error);
}
