/* What the Vulkan device and its shaders share. */
#ifndef SCREE_DEVICE_VULKAN_SHADER_LAYOUT_H
#define SCREE_DEVICE_VULKAN_SHADER_LAYOUT_H

#include "kernels/frame_layout.h"

#define GROUP_SIZE 128 /* Invocations. */
#define GROUP_ITEMS (GROUP_SIZE / PACKET)
/* Long dispatches are rows of this many workgroups. Short rows leave few idle in the last. */
#define GROUPS_PER_ROW 1024

/* The frame's cursors hold, for each queue, the arguments of the indirect dispatch or draw that reads it. Appending
 * keeps them large enough. */
#define LAUNCH_WORDS 4

/* After those come the counts of triangles, from WORK_TRIANGLES_SET_UP on, in several copies a cache line apart: every
 * cluster adds to them, and atomics on one line take turns. */
#define TALLY_START (QUEUE_COUNT * LAUNCH_WORDS)
#define TALLY_KINDS 4
#define TALLY_COPIES 64
#define TALLY_WORDS 32

/* Up to this many pixels wide and tall, one invocation draws a triangle. */
#define LOOP_PIXELS 16
#define TILE_PIXELS 64

STRUCT(push_args)
{
    frame_buffer frame;
    words visibility, overdraw; /* With `strip_pixels` and `show`, the frame's: each fragment needs them. */
    int strip_pixels, show;
    pass_args pass;
    int items;
    /* The raster hardware's viewport, in pixels: a square with a power-of-two side, so that snapped positions reach it
     * exactly. The size is 0 when the hardware is not used. */
    int viewport_left, viewport_top, viewport_size;
    int unused;
};
SIZE_IS(push_args, 88)

#endif
