/* What the command line asks for. Zero means that a flag was not given. */
#ifndef SCREE_CLI_REQUEST_H
#define SCREE_CLI_REQUEST_H

#include "scree/scree.h"

#include <limits.h>

typedef struct optional_number {
    bool given;
    double value;
} optional_number;

typedef struct optional_vector {
    bool given;
    bool none; /* The word "none" stood for the numbers. */
    double value[3];
} optional_vector;

typedef struct optional_choice {
    bool given;
    unsigned index;
} optional_choice;

typedef enum output_slot { OUTPUT_MAIN, OUTPUT_DEPTH, OUTPUT_NORMALS, OUTPUT_IDS, OUTPUT_SLOTS } output_slot;

typedef struct request {
    const char *input;
    const char *demo;
    const char *outputs[OUTPUT_SLOTS];
    char default_output[PATH_MAX]; /* Holds outputs[OUTPUT_MAIN] when the tool chose the name. */

    bool json;
    uint64_t threads;
    optional_choice instructions; /* A scree_instructions. */
    optional_choice device, large_triangles;
    uint64_t gpu;

    uint64_t memory_bytes;
    uint64_t picture_bytes; /* What the tool itself needs of that. */
    const char *scratch;
    char default_scratch[PATH_MAX];
    bool no_cache;
    uint64_t cache_bytes;

    optional_number precision;

    optional_number cut_error;
    uint64_t cut_triangles, trim_bytes;
    bool positions_only;

    const char *instances;
    const char *camera_path;
    optional_vector position, focal_point, up;
    optional_number view_angle;
    bool orthographic;
    uint32_t resolution[2];
    optional_number error_px;
    bool no_occlusion;

    optional_choice until; /* A scree_stage. */
    optional_choice show;  /* A scree_show. */
    uint64_t samples;
    optional_vector sun;
    optional_choice no_sky;
    optional_number haze;
} request;

#endif
