#include "commands/commands.h"

const command *const commands[] = {
    &render_command, &build_command, &info_command, &verify_command,  &trim_command,
    &export_command, &bench_command, &demo_command, &devices_command, NULL,
};
