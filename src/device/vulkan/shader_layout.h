/* What the Vulkan device and its shaders share. */
#ifndef SCREE_DEVICE_VULKAN_SHADER_LAYOUT_H
#define SCREE_DEVICE_VULKAN_SHADER_LAYOUT_H

#include "kernels/frame_layout.h"

#define GROUP_SIZE 128 /* Invocations. */
#define GROUP_ITEMS (GROUP_SIZE / PACKET)
/* Long dispatches are rows of this many workgroups. */
#define GROUPS_PER_ROW 16384

/* The frame's cursors hold, for each queue, the arguments of the indirect dispatch or draw that reads it. Appending
 * keeps them large enough. */
#define LAUNCH_WORDS 4

/* Up to this many pixels wide and tall, one invocation draws a triangle. */
#define LOOP_PIXELS 16
#define TILE_PIXELS 64

STRUCT(push_args)
{
    frame_buffer frame;
    pass_args pass;
    int items;
    /* The raster hardware's viewport, in pixels: a square with a power-of-two side, so that snapped positions reach it
     * exactly. The size is 0 when the hardware is not used. */
    int viewport_left, viewport_top, viewport_size;
    int unused;
};
SIZE_IS(push_args, 64)

#endif
