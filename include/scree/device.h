/* What a renderer runs on: the CPU, or a GPU through Vulkan. */
#ifndef SCREE_DEVICE_H
#define SCREE_DEVICE_H

#include "scree/context.h"

#define SCREE_MAX_DEVICES 64

typedef enum scree_device {
    SCREE_DEVICE_AUTO, /* A usable GPU, and otherwise the CPU. Never software Vulkan. */
    SCREE_DEVICE_CPU,
    SCREE_DEVICE_VULKAN,
} scree_device;

/* Both ways give the same image. */
typedef enum scree_large_triangles {
    SCREE_LARGE_TRIANGLES_AUTO, /* Whichever is faster in a measurement, made once for each device and driver. */
    SCREE_LARGE_TRIANGLES_HARDWARE,
    SCREE_LARGE_TRIANGLES_COMPUTE,
} scree_large_triangles;

typedef struct scree_device_options {
    scree_device device;
    uint32_t number; /* With SCREE_DEVICE_VULKAN, a place in scree_devices_list. Default 0: the best that is usable. */
    scree_large_triangles large_triangles;
} scree_device_options;

typedef enum scree_device_kind {
    SCREE_DEVICE_KIND_CPU,
    SCREE_DEVICE_KIND_DISCRETE_GPU,
    SCREE_DEVICE_KIND_INTEGRATED_GPU,
    SCREE_DEVICE_KIND_VIRTUAL_GPU,
    SCREE_DEVICE_KIND_SOFTWARE_VULKAN,
    SCREE_DEVICE_KIND_OTHER,
} scree_device_kind;

typedef struct scree_device_info {
    scree_device_kind kind;
    char name[256];
    uint64_t memory_bytes; /* A GPU's own. */
    char problem[256];     /* Why it cannot be used; empty when it can. */
} scree_device_info;

SCREE_API scree_device_options scree_device_options_default(void);

/* Fills up to `capacity` entries and returns how many. The CPU comes first, then each Vulkan device, or else one entry
 * that says why there are none. */
SCREE_API uint32_t scree_devices_list(scree_device_info *infos, uint32_t capacity);

#endif
