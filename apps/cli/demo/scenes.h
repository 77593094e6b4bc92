/* The demos, each in the file of its name. */
#ifndef SCREE_CLI_DEMO_SCENES_H
#define SCREE_CLI_DEMO_SCENES_H

#include "demo/demo.h"

typedef scree_status demo_builder(scree_context *context, scree_scene *scene, demo *out, scree_error *error);

demo_builder demo_build_slope;

#endif
