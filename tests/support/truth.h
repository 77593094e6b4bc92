/* What a pixel should show, by ray casting in doubles. */
#ifndef SCREE_TESTS_TRUTH_H
#define SCREE_TESTS_TRUTH_H

#include "support/studio.h"

typedef struct pixel_truth {
    uint32_t instance, material, triangle; /* SCREE_NO_ID for background. */
    double depth;
    vector sight;  /* Unit, away from the eye. */
    vector normal; /* From the mesh's normals, or its face when it has none. */
    bool grazing;  /* The normal and the face disagree on which side is seen. */
    vector color;  /* Linear. */
} pixel_truth;

/* `x` and `y` are from the pixel's centre. */
pixel_truth cast_pixel(const studio *set, const scree_view *view, uint32_t pixel, double x, double y);

/* Draws the source triangles, and compares depth, normals and ids. Returns the share of pixels that are covered. */
double check_against_rays(studio *set, scree_view view, const char *label, uint32_t number);

#endif
