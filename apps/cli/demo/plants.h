/* Plants, modelled leaf by leaf. Each stands on its origin and is about 1 tall. */
#ifndef SCREE_CLI_DEMO_PLANTS_H
#define SCREE_CLI_DEMO_PLANTS_H

#include "demo/site.h"

void plants_define(site *place);

#endif
