/* Drawing a scene. Right-handed; pixel centres lie at +0.5 and row 0 is on top. */
#ifndef SCREE_RENDER_H
#define SCREE_RENDER_H

#include "scree/device.h"
#include "scree/scene.h"

#define SCREE_MAX_RESOLUTION 16384 /* Of a view's width and height. */
#define SCREE_MAX_VIEWS 256        /* In one frame. Together they must fit 32,768 pixels square and 2^28 pixels. */
#define SCREE_MAX_SAMPLES 1024
#define SCREE_NO_ID UINT32_MAX

/* One thread at a time. */
typedef struct scree_renderer scree_renderer;

typedef struct scree_view {
    double position[3];
    double focal_point[3];
    double up[3];              /* Default +Y. Looking straight along it is allowed. */
    double view_angle_degrees; /* Vertical, between 0 and 180. Default 30. */
    bool orthographic;         /* Shows what the perspective view would at the focal point's distance. */
    uint32_t width, height;    /* Default 1920 by 1080. */
    float error_px;            /* How far drawn geometry may stray from the source. Default 1; 0 draws the source. */
} scree_view;

typedef enum scree_show {
    SCREE_SHOW_LIT,
    SCREE_SHOW_TRIANGLES,
    SCREE_SHOW_CLUSTERS,
    SCREE_SHOW_GROUPS,
    SCREE_SHOW_LEVEL,
    SCREE_SHOW_INSTANCES,
    SCREE_SHOW_OVERDRAW,
} scree_show;

typedef enum scree_stage {
    SCREE_STAGE_FINAL,
    SCREE_STAGE_VISIBILITY, /* Shades nothing: depth, normals and ids can be read, colour cannot. */
} scree_stage;

typedef struct scree_frame_options {
    scree_stage until;
    scree_show show;
    uint32_t samples;        /* Colour is the mean of this many jittered frames. Default 1. */
    bool sun;                /* Default true. */
    double sun_direction[3]; /* Toward the sun. Default zero: above the first view's left shoulder. */
    bool sky;                /* Default true. Lights the scene and fills the background. */
    double haze_distance;    /* Where surfaces have faded 63% into the sky. Default 0: no haze. */
    /* Default false: the frame waits for its pages, and a damaged one is an error. When true, the frame is drawn with
     * what has arrived, as a coarser closed surface, while the rest loads in the background. */
    bool real_time;
    bool occlusion_culling; /* Default true. Never changes the image. */
} scree_frame_options;

typedef enum scree_pass {
    SCREE_PASS_SCENE,
    SCREE_PASS_STREAM,
    SCREE_PASS_CULL_INSTANCES,
    SCREE_PASS_CULL_GROUPS,
    SCREE_PASS_CULL_CLUSTERS,
    SCREE_PASS_RASTERIZE,
    SCREE_PASS_DEPTH_PYRAMID,
    SCREE_PASS_SHADE,
    SCREE_PASS_COUNT,
} scree_pass;

typedef enum scree_work {
    SCREE_WORK_INSTANCES_TESTED,
    SCREE_WORK_INSTANCES_VISIBLE,
    SCREE_WORK_NODES_TESTED,
    SCREE_WORK_CLUSTERS_TESTED,
    SCREE_WORK_CLUSTERS_FIRST_PASS,  /* Kept because the last frame's depth did not hide them. */
    SCREE_WORK_CLUSTERS_SECOND_PASS, /* Kept on a second look, against this frame's depth. */
    SCREE_WORK_TRIANGLES_SET_UP, /* Reached the rasterizer: on a CPU, once for each tile that their cluster touches. */
    SCREE_WORK_TRIANGLES_DRAWN,  /* Of those, the ones whose pixels were tested. */
    SCREE_WORK_TRIANGLES_LARGE,  /* Of those, the ones that took the path for large and clipped triangles. */
    SCREE_WORK_TRIANGLES_HARDWARE, /* Of those, the ones that a GPU's raster hardware drew. */
    SCREE_WORK_PAGES_LOADED,
    SCREE_WORK_COUNT,
} scree_work;

/* Times are summed over samples; work is that of the last sample. */
typedef struct scree_frame_stats {
    double frame_ms;
    double pass_ms[SCREE_PASS_COUNT];
    uint64_t work[SCREE_WORK_COUNT];
    uint32_t pages_pending; /* On their way, for later frames. */
    float coarsening;       /* The most that any view's error was exceeded for want of pages: 1 when it was met. */
} scree_frame_stats;

typedef enum scree_output {
    SCREE_OUTPUT_COLOR,   /* 3 floats a pixel: linear radiance. */
    SCREE_OUTPUT_DISPLAY, /* 3 bytes a pixel: tone-mapped sRGB. */
    SCREE_OUTPUT_DEPTH,   /* 1 float: distance along the view axis, 0 for background. */
    SCREE_OUTPUT_NORMALS, /* 3 floats: unit, world space, on the side that the camera sees; 0 for background. */
    SCREE_OUTPUT_IDS,     /* 2 uint32: instance and material, SCREE_NO_ID for background. */
} scree_output;

SCREE_API scree_view scree_view_default(void);

/* Keeps the view's direction, angle and size, and moves it so that the scene fills the picture. */
SCREE_API void scree_view_frame(scree_view *view, scree_scene *scene);

SCREE_API scree_frame_options scree_frame_options_default(void);

/* Lower-case names with underscores, fit for keys. */
SCREE_API const char *scree_pass_name(scree_pass pass);
SCREE_API const char *scree_work_name(scree_work work);

SCREE_API scree_status scree_renderer_create(scree_scene *scene, const scree_device_options *options,
                                             scree_renderer **out, scree_error *error);
SCREE_API void scree_renderer_destroy(scree_renderer *renderer);
SCREE_API scree_device_info scree_renderer_device(const scree_renderer *renderer);

/* Draws all `views` in one pass. With all its pages there, the image depends on the scene, the views and the options,
 * never on earlier frames. Views whose pages do not fit the context's memory are coarsened evenly, and the log hook is
 * told. `stats` may be NULL. */
SCREE_API scree_status scree_renderer_draw(scree_renderer *renderer, const scree_view *views, uint32_t view_count,
                                           const scree_frame_options *options, scree_frame_stats *stats,
                                           scree_error *error);

/* Returns when the pages that are on their way have arrived. */
SCREE_API void scree_renderer_wait(scree_renderer *renderer);

/* Copies one view of the last frame into `pixels`, in packed rows. The scene must not have changed since. */
SCREE_API scree_status scree_renderer_read(scree_renderer *renderer, uint32_t view, scree_output output, void *pixels,
                                           scree_error *error);

#endif
