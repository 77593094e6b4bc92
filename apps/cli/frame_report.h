/* Describes a shot and what a frame of it cost, for programs and for people. */
#ifndef SCREE_CLI_FRAME_REPORT_H
#define SCREE_CLI_FRAME_REPORT_H

#include "json.h"
#include "shot.h"

json_t *frame_report_json(const shot *take, const scree_frame_stats *stats);

void frame_report_print_shot(const shot *take);
void frame_report_print_costs(const scree_frame_stats *stats);

#endif
