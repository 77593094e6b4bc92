/* Describes an asset, for programs and for people. */
#ifndef SCREE_CLI_ASSET_REPORT_H
#define SCREE_CLI_ASSET_REPORT_H

#include "json.h"
#include "scree/asset.h"

json_t *asset_report_json(const char *path, const scree_asset_info *info);
void asset_report_print(const char *path, const scree_asset_info *info);

#endif
