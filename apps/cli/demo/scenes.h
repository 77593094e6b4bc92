/* The demos. */
#ifndef SCREE_CLI_DEMO_SCENES_H
#define SCREE_CLI_DEMO_SCENES_H

#include "demo/demo.h"

typedef scree_status demo_builder(scree_context *context, scree_scene *scene, demo *out, scree_error *error);

demo_builder demo_build_temple;
demo_builder demo_build_sketch; /* The temple from coarser meshes, for slow machines and instrumented builds. */

#endif
