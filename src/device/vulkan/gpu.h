/* The inside of the Vulkan device. Commands are recorded into one buffer, which runs at the next fetch or finish. */
#ifndef SCREE_DEVICE_VULKAN_GPU_H
#define SCREE_DEVICE_VULKAN_GPU_H

#include "base/memory.h"
#include "device/device.h"
#include "device/vulkan/library.h"
#include "device/vulkan/shader_layout.h"

enum { MAX_MARKS = 128, MAX_WRITES = 256 };

/* The kernels come first. */
typedef enum pipeline_id {
    PIPELINE_CLUSTERS = KERNEL_COUNT,
    PIPELINE_OVERSIZE,
    PIPELINE_TILES,
    PIPELINE_FINISH,
    PIPELINE_HARDWARE,
    PIPELINE_COUNT,
} pipeline_id;

typedef enum hardware_verdict {
    HARDWARE_UNMEASURED,
    HARDWARE_UNFIT, /* It does not cover the pixels that the compute rasterizer does. */
    HARDWARE_SLOWER,
    HARDWARE_FASTER,
} hardware_verdict;

typedef enum work_kind { WORK_NONE, WORK_TRANSFER, WORK_COMPUTE, WORK_DRAW, WORK_HOST } work_kind;

typedef struct gpu_buffer {
    VkBuffer buffer;
    VkDeviceMemory memory;
    size_t bytes, used; /* `used` is for staging buffers. */
    char *mapped;
    struct gpu_buffer *next; /* In a list of the device's. */
} gpu_buffer;

typedef struct written_range {
    const gpu_buffer *buffer;
    size_t start, end;
} written_range;

typedef struct gpu_device {
    device base;
    vulkan_library vk;
    vulkan_adapter adapter;
    VkDevice handle;
    scree_error failure; /* The first. It stays, since commands that later frames rely on were lost with it. */

    VkQueue queue;
    VkCommandPool pool;
    VkCommandBuffer commands;
    bool recording;
    work_kind last_work;
    written_range writes[MAX_WRITES]; /* By the transfers since the last barrier. */
    uint32_t write_count;
    gpu_buffer *staging, *retired; /* Newest first. Both are in use until the commands have run. */

    VkQueryPool timestamps;
    uint32_t mark_count;
    int marks[MAX_MARKS]; /* The pass that each timestamp ends, or -1. */
    double pass_ms[SCREE_PASS_COUNT];

    VkPipelineLayout layout;
    uint64_t shaders_hash;
    VkPipelineCache cache;
    VkPipeline pipelines[PIPELINE_COUNT];
    size_t cached_bytes; /* As loaded, with `cached_verdict`. */
    hardware_verdict verdict, cached_verdict;

    bool use_hardware;
    VkRenderPass render_pass;
    VkFramebuffer framebuffer;
    VkExtent2D framebuffer_size;

    frame_args frame;
    device_buffer frame_copy, launches;
    push_args push;
} gpu_device;

/* Once there is a failure, nothing more is recorded. */
static inline bool gpu_failed(const gpu_device *gpu) { return gpu->failure.status != SCREE_OK; }
static inline bool gpu_check(gpu_device *gpu, VkResult result, const char *action)
{
    if (result < 0 && !gpu_failed(gpu)) vulkan_failure(result, gpu->base.info.name, action, &gpu->failure);
    return !gpu_failed(gpu);
}

/* commands.c */
bool gpu_commands_create(gpu_device *gpu);
/* Readies the command buffer for work of this kind, after all that came before. Transfers are not kept apart from
 * one another unless `after_transfers`. */
bool gpu_begin(gpu_device *gpu, work_kind kind, bool after_transfers);
void gpu_run_commands(gpu_device *gpu);
void gpu_timestamp(gpu_device *gpu, int pass);

void gpu_launch(gpu_device *gpu, int pipeline, size_t groups);
void gpu_launch_queue(gpu_device *gpu, int pipeline, int queue);

/* buffers.c */
scree_status gpu_create_buffer(device *base, size_t bytes, void *host, device_buffer *out, scree_error *error);
void gpu_destroy_buffer(device *base, device_buffer *buffer);
void *gpu_stage(device *base, const device_buffer *buffer, size_t offset, size_t bytes);
void gpu_fetch(device *base, const device_buffer *buffer, size_t offset, size_t bytes, void *into);
void gpu_fill(device *base, const device_buffer *buffer, size_t offset, size_t bytes, int32_t word);
void gpu_copy(device *base, const device_buffer *from, const device_buffer *to, size_t bytes);
/* When no commands wait. One staging buffer of modest size is kept for the next frame, unless `all`. */
void gpu_recycle_buffers(gpu_device *gpu, bool all);
/* Runs the commands, and recycles the buffers that they held. */
scree_status gpu_finish(device *base, double *pass_ms, scree_error *error);

/* pipelines.c. A pipeline is made when it is first bound. */
bool gpu_pipelines_create(gpu_device *gpu);
bool gpu_bind(gpu_device *gpu, int pipeline);
void gpu_pipelines_destroy(gpu_device *gpu);

/* cache_file.c. A cache that cannot be read or written is only missed. */
bool gpu_cache_load(gpu_device *gpu);
void gpu_cache_save(gpu_device *gpu);

/* raster.c */
void gpu_set_frame(device *base, const frame_args *frame, bool new_target);
void gpu_rasterize(device *base, pass_args pass, const device_buffer *visibility);
/* Draws the triangles in the three queues of large ones. */
void gpu_draw_large(gpu_device *gpu);

/* measure.c */
scree_status gpu_measure_hardware(gpu_device *gpu, scree_error *error);

#endif
