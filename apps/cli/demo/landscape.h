/* A stony hilltop above a valley, ringed by mountains. Detail gathers in front of the origin, toward -Z. */
#ifndef SCREE_CLI_DEMO_LANDSCAPE_H
#define SCREE_CLI_DEMO_LANDSCAPE_H

#include "demo/site.h"

vector landscape_ground(double x, double z);

/* A random spot on the ground within `degrees` of -Z. As many fall in each doubling of the distance. */
vector landscape_random_spot(site *place, double nearest, double farthest, double degrees);

/* Comes after the buildings, as plants avoid them and the ground darkens beside them. */
void landscape_add(site *place);

#endif
