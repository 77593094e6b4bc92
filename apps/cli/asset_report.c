#include "asset_report.h"

#include "terminal.h"
#include "text.h"

static const char *const part_names[SCREE_PART_COUNT] = {"triangles", "positions", "normals",
                                                         "colors",    "uvs",       "materials"};

static void sum_levels(const scree_asset_info *info, uint64_t bytes[SCREE_PART_COUNT])
{
    for (int part = 0; part < SCREE_PART_COUNT; part++) {
        bytes[part] = 0;
        for (uint32_t i = 0; i < info->level_count; i++)
            bytes[part] += info->levels[i].bytes[part];
    }
}

static json_t *parts_json(const uint64_t bytes[SCREE_PART_COUNT])
{
    json_t *parts = json_object();
    for (int part = 0; part < SCREE_PART_COUNT; part++)
        json_object_set_new(parts, part_names[part], json_integer((json_int_t)bytes[part]));
    return parts;
}

static json_t *levels_json(const scree_asset_info *info)
{
    json_t *levels = json_array();
    for (const scree_level_info *level = info->levels; level < info->levels + info->level_count; level++)
        json_array_append_new(levels,
                              json_pack("{sI sI sI sf so}", "triangles", (json_int_t)level->triangles, "clusters",
                                        (json_int_t)level->clusters, "groups", (json_int_t)level->groups, "distance",
                                        level->distance, "bytes", parts_json(level->bytes)));
    return levels;
}

json_t *asset_report_json(const char *path, const scree_asset_info *info)
{
    const double *low = info->bounds[0], *high = info->bounds[1];
    uint64_t totals[SCREE_PART_COUNT];
    sum_levels(info, totals);
    json_t *report = json_object();
    json_object_set_new(report, "file", json_file_name(path));
    json_object_set_new(report, "format_version", json_integer(info->format_version));
    json_object_set_new(report, "file_bytes", json_integer((json_int_t)info->file_bytes));
    json_object_set_new(report, "table_bytes", json_integer((json_int_t)info->table_bytes));
    json_object_set_new(report, "bytes", parts_json(totals));
    json_object_set_new(report, "triangles", json_integer((json_int_t)info->triangles));
    json_object_set_new(report, "dropped_triangles", json_integer((json_int_t)info->dropped_triangles));
    json_object_set_new(report, "bounds", json_pack("[[fff][fff]]", low[0], low[1], low[2], high[0], high[1], high[2]));
    json_object_set_new(report, "precision", json_real(info->precision));
    json_object_set_new(report, "clusters", json_integer(info->clusters));
    json_object_set_new(report, "groups", json_integer(info->groups));
    json_object_set_new(report, "materials", json_integer(info->materials));
    json_object_set_new(report, "uv_sets", json_integer(info->uv_sets));
    json_object_set_new(report, "has_normals", json_boolean(info->has_normals));
    json_object_set_new(report, "has_colors", json_boolean(info->has_colors));
    json_object_set_new(report, "levels", levels_json(info));
    return report;
}

static void print_levels(const scree_asset_info *info)
{
    printf("\n%5s %15s %12s %10s %12s\n", "level", "triangles", "clusters", "groups", "distance");
    for (uint32_t i = 0; i < info->level_count; i++) {
        const scree_level_info *level = &info->levels[i];
        printf("%5u %15s %12s %10s %12.3g\n", i, phrase_count(level->triangles).text,
               phrase_count(level->clusters).text, phrase_count(level->groups).text, level->distance);
    }
}

/* Ends a row. Parts that the asset lacks, by `totals`, get no column. */
static void print_parts(const uint64_t bytes[SCREE_PART_COUNT], const uint64_t totals[SCREE_PART_COUNT])
{
    uint64_t sum = 0;
    for (int part = 0; part < SCREE_PART_COUNT; part++) {
        if (totals[part]) printf(" %11s", phrase_bytes(bytes[part]).text);
        sum += bytes[part];
    }
    printf(" %11s\n", phrase_bytes(sum).text);
}

static void print_sizes(const scree_asset_info *info)
{
    uint64_t totals[SCREE_PART_COUNT];
    sum_levels(info, totals);
    printf("\nlevel");
    for (int part = 0; part < SCREE_PART_COUNT; part++)
        if (totals[part]) printf(" %11s", part_names[part]);
    printf(" %11s\n", "all");
    for (uint32_t i = 0; i < info->level_count; i++) {
        printf("%5u", i);
        print_parts(info->levels[i].bytes, totals);
    }
    printf("%5s", "all");
    print_parts(totals, totals);
    printf("\nThe header and the hierarchy take another %s.\n", phrase_bytes(info->table_bytes).text);
}

void asset_report_print(const char *path, const scree_asset_info *info)
{
    const double *low = info->bounds[0], *high = info->bounds[1];
    terminal_clear_progress();
    printf("file        %s (format %u)\n", path, info->format_version);
    printf("size        %s, %.2f bytes a triangle\n", phrase_bytes(info->file_bytes).text,
           (double)info->file_bytes / (double)info->triangles);
    printf("triangles   %s (%s dropped as degenerate or not finite)\n", phrase_count(info->triangles).text,
           phrase_count(info->dropped_triangles).text);
    printf("bounds      %.9g,%.9g,%.9g to %.9g,%.9g,%.9g\n", low[0], low[1], low[2], high[0], high[1], high[2]);
    printf("precision   %g\n", info->precision);
    printf("normals     %s\n", info->has_normals ? "from the source" : "generated");
    printf("colours     %s\n", info->has_colors ? "yes" : "no");
    printf("UV sets     %u\n", info->uv_sets);
    printf("materials   %s\n", phrase_count(info->materials).text);
    printf("clusters    %s\n", phrase_count(info->clusters).text);
    printf("groups      %s\n", phrase_count(info->groups).text);
    print_levels(info);
    print_sizes(info);
}
