#include "commands/commands.h"
#include "flags.h"
#include "json.h"

static const char *const kind_names[] = {"cpu",         "discrete GPU",    "integrated GPU",
                                         "virtual GPU", "software Vulkan", "other"};

static json_t *devices_json(const scree_device_info *infos, uint32_t count)
{
    json_t *list = json_array();
    for (const scree_device_info *info = infos; info < infos + count; info++)
        json_array_append_new(list,
                              json_pack("{so ss sI so}", "name", json_file_name(info->name), "kind",
                                        kind_names[info->kind], "memory_bytes", (json_int_t)info->memory_bytes,
                                        "problem", info->problem[0] ? json_file_name(info->problem) : json_null()));
    return json_pack("{so}", "devices", list);
}

static scree_status run(scree_context *context, const request *asked, scree_error *error)
{
    scree_device_info infos[SCREE_MAX_DEVICES];
    uint32_t count = scree_devices_list(infos, SCREE_MAX_DEVICES);
    if (asked->json) return json_print(devices_json(infos, count), error);

    printf("0  CPU: %u threads, %s\n", scree_context_threads(context),
           instruction_names[scree_context_instructions(context)]);
    for (uint32_t i = 1; i < count; i++) {
        printf("%-2u %s: ", i, infos[i].name);
        if (infos[i].problem[0])
            printf("unusable: %s\n", infos[i].problem);
        else
            printf("%s, %.1f GiB\n", kind_names[infos[i].kind], (double)infos[i].memory_bytes / (1 << 30));
    }
    return SCREE_OK;
}

const command devices_command = {
    .name = "devices",
    .operands = "",
    .summary = "List what can draw",
    .details = "Lists the CPU and each Vulkan device, with the reason that any is unusable. --gpu takes these numbers.",
    .examples = {"--json"},
    .flag_groups = FLAGS_GENERAL,
    .run = run,
};
