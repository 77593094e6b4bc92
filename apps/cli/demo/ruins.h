/* A Doric temple, an aqueduct, and what has fallen from them. */
#ifndef SCREE_CLI_DEMO_RUINS_H
#define SCREE_CLI_DEMO_RUINS_H

#include "demo/site.h"

void ruins_add(site *place);

#endif
