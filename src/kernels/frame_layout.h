/* What the passes of a frame share: views, queues and images. */
#ifndef SCREE_KERNELS_FRAME_LAYOUT_H
#define SCREE_KERNELS_FRAME_LAYOUT_H

#include "kernels/geometry_layout.h"
#include "kernels/scene_layout.h"

/* Snapped screen positions count 256ths of a pixel from the centre of the target's first pixel. */
#define SUBPIXEL_BITS 8
#define SUBPIXELS 256
/* Triangles are clipped this far from their view's centre. */
#define GUARD_BAND_PX 16384.0f

/* View space has x to the right, y down and z ahead, with x and y multiplied by the focal length in pixels. A point
 * lands x / w and y / w pixels from the centre. Depth is 1 / z in perspective and -z otherwise, so it is linear on
 * screen and greater for nearer points. It is stored with its bits inverted when negative, which keeps both the order
 * and a float's precision, and leaves 0 for the background. */
STRUCT(view_entry)
{
    float right[3], down[3], ahead[3]; /* Unit, in the world. */
    float eye_cell[3], eye_offset[3];
    float focal_px;
    float w_slope, w_base;         /* w = z * w_slope + w_base. */
    float depth_slope, depth_base; /* Depth = (z * depth_slope + depth_base) / w. */
    float near;
    float error_per_w;                    /* The length that may be wrong where w is 1. */
    float margin_px;                      /* Covers the rounding between a box and the vertices inside it. */
    int centre_x, centre_y;               /* Snapped. */
    int left, top, last_column, last_row; /* In the target. */
    float to_last_frame[12];              /* From this view space to last frame's. */
    float z_margin;                       /* As margin_px, along the view axis. */
};
SIZE_IS(view_entry, 168)
TABLE_OF(view_entry, view_buffer)

/* Queues of packets to test. An item is the lanes to test, an owner, a place and a page. A LATE queue holds what the
 * last frame's depth hid, for the second pass. */
#define QUEUE_BRANCHES 0 /* The owner is a view. */
#define QUEUE_INSTANCES 1
#define QUEUE_NODES 2 /* The owner is a placement. */
#define QUEUE_CLUSTERS 3
#define QUEUE_LATE_BRANCHES 4
#define QUEUE_LATE_INSTANCES 5
#define QUEUE_LATE_NODES 6
#define QUEUE_LATE_CLUSTERS 7
#define QUEUE_LAYERS 8 /* Three, for the layers of a BVH: in turn each is filled, read and emptied. */
#define ITEM_LANES 0   /* A bit for each. Above them, for clusters, how badly their page is needed. */
#define ITEM_OWNER 1
#define ITEM_PLACE 2
#define ITEM_PAGE 3
#define ITEM_WORDS 4
#define ALL_LANES 0xffff
/* A need is the upper half of a float: the error without the page, over the error allowed. */
#define NEED_BITS 16

/* An instance as one view sees it. */
#define QUEUE_PLACEMENTS 11
#define PLACEMENT_MATRIX 0       /* Rows x, y and z, then the shift: from grid steps to view space. */
#define PLACEMENT_ERROR_PER_W 12 /* In grid steps. */
#define PLACEMENT_ID 13
#define PLACEMENT_VIEW 14 /* Above the instance's flags. INSTANCE_SOLID also says that the eye is outside it. */
#define PLACEMENT_MESH 15
#define PLACEMENT_WORDS 16

/* A cluster to rasterize. */
#define QUEUE_VISIBLE 12
#define VISIBLE_CLUSTER 0 /* A word in the pool. */
#define VISIBLE_PLACEMENT 1
#define VISIBLE_FIRST_PIXEL 2 /* Halves: column, row. */
#define VISIBLE_LAST_PIXEL 3
#define VISIBLE_NEAREST 4 /* No stored depth of the cluster is greater. */
#define VISIBLE_WORDS 5

/* Triangles that a GPU's first rasterizing step leaves to others: to the raster hardware; to be clipped and cut into
 * tiles; or, each within one tile, to a workgroup. */
#define QUEUE_HARDWARE 13
#define QUEUE_OVERSIZE 14
#define QUEUE_TILES 15
#define PIECE_CORNERS 0 /* Snapped x, y and depth for each. */
#define PIECE_FIRST_PIXEL 9
#define PIECE_LAST_PIXEL 10
#define PIECE_HIT 11
#define PIECE_WORDS 12

#define QUEUE_COUNT 16

/* A pixel's hit is its place in QUEUE_VISIBLE, above the triangle's number. */
#define HIT_TRIANGLE_BITS 7
#define MAX_VISIBLE (1 << 24)

/* The counters. */
#define COUNTER_LENGTHS 0                    /* For each queue. May pass its capacity. */
#define COUNTER_NEEDED QUEUE_COUNT           /* For each queue that overflowed, the length that it reached. */
#define COUNTER_RASTERIZED (2 * QUEUE_COUNT) /* Items of QUEUE_VISIBLE. */
#define COUNTER_PAGES_MISSED (COUNTER_RASTERIZED + 1)
#define COUNTER_INCOMPLETE (COUNTER_RASTERIZED + 2) /* The frame will be run again. */
#define COUNTER_WORK (COUNTER_RASTERIZED + 3)       /* In the order of scree_work. */
#define WORK_INSTANCES_TESTED 0
#define WORK_INSTANCES_VISIBLE 1
#define WORK_NODES_TESTED 2
#define WORK_CLUSTERS_TESTED 3
#define WORK_CLUSTERS_KEPT 4 /* One for each pass. */
#define WORK_TRIANGLES_SET_UP 6
#define WORK_TRIANGLES_DRAWN 7
#define WORK_TRIANGLES_LARGE 8
#define WORK_TRIANGLES_HARDWARE 9
#define WORK_COUNT 10
#define COUNTER_COUNT (COUNTER_WORK + WORK_COUNT)

/* In the order of scree_show and scree_output. */
#define SHOW_LIT 0
#define SHOW_TRIANGLES 1
#define SHOW_CLUSTERS 2
#define SHOW_GROUPS 3
#define SHOW_LEVEL 4
#define SHOW_INSTANCES 5
#define SHOW_OVERDRAW 6
#define OUTPUT_COLOR 0
#define OUTPUT_DISPLAY 1
#define OUTPUT_DEPTH 2
#define OUTPUT_NORMALS 3
#define OUTPUT_IDS 4

/* Images lie in strips four pixels wide, so that a packet of consecutive pixels is a 4x4 block. */
#define pixel_index(x, y, strip_pixels) (((x) >> 2) * (strip_pixels) + ((y) << 2) + ((x)&3))

/* A pixel's 64 bits of the visibility buffer: together for a GPU's atomics, in two planes for a CPU's vectors. */
#ifdef VULKAN
#define depth_word(pixel) (2 * (pixel) + 1)
#define hit_word(pixel, plane_pixels) (2 * (pixel))
#else
#define depth_word(pixel) (pixel)
#define hit_word(pixel, plane_pixels) ((plane_pixels) + (pixel))
#endif

/* A texel of the depth pyramid holds the least depth under it: of one block at level 0. Levels lie side by side, by
 * columns. `columns` is a power of two. */
#define pyramid_first_column(columns, level) (2 * ((columns) - ((columns) >> (level)) + (level)))
#define pyramid_size(pixels, level) ((((pixels)-1) >> ((level) + 2)) + 1)

STRUCT(frame_args)
{
    view_buffer views;
    mesh_buffer meshes;
    words branches, instances;
    words nodes, materials, pool;
    words page_places; /* Each page's first word in the pool, or 0 while it is not there. */
    words page_needs;  /* The stamp of the last frame to want each page, above how badly it did. */
    words queues[QUEUE_COUNT];
    words counters;
    words cursors; /* The device's own, for appending. */
    words visibility, overdraw, pyramid, radiance, output_pixels;
    int capacities[QUEUE_COUNT];
    int target_width, target_height; /* Multiples of 4. */
    int strip_pixels, plane_pixels;
    int pyramid_columns, pyramid_pitch;
    int show;
    int occlusion_culling, has_history;
    int stamp, waits_for_pages;
    float sun[3], up[3];
    float sun_strength, sky_strength, haze_per_length;
};
SIZE_IS(frame_args, 400)
TABLE_OF(frame_args, frame_buffer)
#define FRAME (frame.at[0])

/* What differs between the dispatches of one frame. */
STRUCT(pass_args)
{
    int late;                 /* 1 in the second pass. */
    int from, deeper, leaves; /* Queues: the one read, and those for children of the same and the next kind. */
    int spent;                /* A queue that the dispatch empties, when it has `deeper`. */
    int view, level, output_kind;
    int samples_before;
};
SIZE_IS(pass_args, 36)

#endif
