#include "frame_report.h"

#include "flags.h"
#include "terminal.h"
#include "text.h"

static const char *instructions_of(const shot *take)
{
    return instruction_names[scree_context_instructions(take->context)];
}

json_t *frame_report_json(const shot *take, const scree_frame_stats *stats)
{
    json_t *passes = json_object(), *work = json_object();
    for (scree_pass pass = 0; pass < SCREE_PASS_COUNT; pass++)
        json_object_set_new(passes, scree_pass_name(pass), json_real(stats->pass_ms[pass]));
    for (scree_work kind = 0; kind < SCREE_WORK_COUNT; kind++)
        json_object_set_new(work, scree_work_name(kind), json_integer((json_int_t)stats->work[kind]));

    scree_scene_info scene = scree_scene_describe(take->scene);
    json_t *report = json_object();
    json_object_set_new(report, "instances", json_integer((json_int_t)scene.instances));
    json_object_set_new(report, "triangles", json_integer((json_int_t)scene.triangles));
    json_object_set_new(report, "width", json_integer(take->path.views->width));
    json_object_set_new(report, "height", json_integer(take->path.views->height));
    json_object_set_new(report, "until", json_string(stage_names[take->frame.until]));
    json_object_set_new(report, "samples", json_integer(take->frame.samples));
    json_object_set_new(report, "device", json_file_name(scree_renderer_device(take->renderer).name));
    json_object_set_new(report, "threads", json_integer(scree_context_threads(take->context)));
    json_object_set_new(report, "instructions", json_string(instructions_of(take)));
    json_object_set_new(report, "pass_ms", passes);
    json_object_set_new(report, "work", work);
    json_object_set_new(report, "pages_pending", json_integer(stats->pages_pending));
    json_object_set_new(report, "coarsening", json_real(stats->coarsening));
    return report;
}

void frame_report_print_shot(const shot *take)
{
    scree_scene_info scene = scree_scene_describe(take->scene);
    terminal_clear_progress();
    printf("triangles %s, instances %s, views %s\n", phrase_count(scene.triangles).text,
           phrase_count(scene.instances).text, phrase_count(take->path.count).text);
    printf("%ux%u, until %s, samples %u, threads %u, %s\n", take->path.views->width, take->path.views->height,
           stage_names[take->frame.until], take->frame.samples, scree_context_threads(take->context),
           instructions_of(take));
}

void frame_report_print_costs(const scree_frame_stats *stats)
{
    printf("\n%-24s%14s\n", "pass", "median ms");
    for (scree_pass pass = 0; pass < SCREE_PASS_COUNT; pass++)
        printf("  %-22s%14.3f\n", scree_pass_name(pass), stats->pass_ms[pass]);
    printf("\n%-24s%14s\n", "work", "median");
    for (scree_work kind = 0; kind < SCREE_WORK_COUNT; kind++)
        printf("  %-22s%14s\n", scree_work_name(kind), phrase_count(stats->work[kind]).text);
    printf("\n%-24s%14s\n", "streaming", "worst");
    printf("  %-22s%14s\n", "pages_pending", phrase_count(stats->pages_pending).text);
    printf("  %-22s%14.2f\n", "coarsening", stats->coarsening);
}
