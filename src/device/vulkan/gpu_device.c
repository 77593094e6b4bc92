/* Creating and destroying the Vulkan device. */
#include "base/error.h"
#include "base/maths.h"
#include "device/vulkan/gpu.h"

#include <unistd.h>

static void dispatch(device *base, kernel_id kernel, pass_args pass, int items)
{
    gpu_device *gpu = (gpu_device *)base;
    gpu->push.pass = pass;
    gpu->push.items = items;
    if (items == ITEMS_IN_QUEUE)
        gpu_launch_queue(gpu, (int)kernel, pass.from);
    else
        gpu_launch(gpu, (int)kernel, DIVIDE_UP((size_t)items, GROUP_ITEMS));
}

static void mark(device *base, scree_pass pass) { gpu_timestamp((gpu_device *)base, (int)pass); }

static void destroy(device *base)
{
    gpu_device *gpu = (gpu_device *)base;
    if (gpu->handle) {
        gpu->vk.QueueWaitIdle(gpu->queue);
        gpu->vk.DestroyCommandPool(gpu->handle, gpu->pool, NULL);
        gpu_destroy_buffer(base, &gpu->frame_copy);
        gpu_destroy_buffer(base, &gpu->launches);
        gpu_recycle_buffers(gpu, true);
        gpu->vk.DestroyFramebuffer(gpu->handle, gpu->framebuffer, NULL);
        gpu->vk.DestroyQueryPool(gpu->handle, gpu->timestamps, NULL);
        gpu_pipelines_destroy(gpu);
        gpu->vk.DestroyDevice(gpu->handle, NULL);
    }
    vulkan_close(&gpu->vk);
    memory_release(base->context, gpu);
}

static bool open_device(gpu_device *gpu)
{
    VkPhysicalDeviceVulkan12Features newer = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES,
                                              .shaderBufferInt64Atomics = true, .scalarBlockLayout = true,
                                              .bufferDeviceAddress = true};
    VkPhysicalDeviceFeatures features = {.shaderInt64 = true,
                                         .fragmentStoresAndAtomics = gpu->adapter.can_rasterize,
                                         .vertexPipelineStoresAndAtomics = gpu->adapter.can_rasterize};
    VkDeviceQueueCreateInfo queue = {VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                     .queueFamilyIndex = gpu->adapter.queue_family, .queueCount = 1,
                                     .pQueuePriorities = &(float){1}};
    VkDeviceCreateInfo create = {VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO, &newer, .queueCreateInfoCount = 1,
                                 .pQueueCreateInfos = &queue, .pEnabledFeatures = &features};
    return gpu_check(gpu, gpu->vk.CreateDevice(gpu->adapter.physical, &create, NULL, &gpu->handle), "open the device");
}

static scree_status start(gpu_device *gpu, scree_large_triangles large_triangles, scree_error *error)
{
    gpu->base.info = gpu->adapter.info;
    gpu->base.largest_buffer = gpu->adapter.largest_allocation;
    if (!open_device(gpu) || !gpu_commands_create(gpu) || !gpu_pipelines_create(gpu))
        return gpu_finish(&gpu->base, NULL, error);
    TRY(device_reserve(&gpu->base, &gpu->frame_copy, sizeof gpu->frame, 0, error));
    TRY(device_reserve(&gpu->base, &gpu->launches, sizeof(int32_t[TALLY_START + TALLY_COPIES * TALLY_WORDS]), 0,
                       error));
    if (large_triangles == SCREE_LARGE_TRIANGLES_COMPUTE) return SCREE_OK;

    if (!gpu->adapter.can_rasterize) gpu->verdict = HARDWARE_UNFIT;
    if (gpu->verdict == HARDWARE_UNMEASURED) TRY(gpu_measure_hardware(gpu, error));
    bool demanded = large_triangles == SCREE_LARGE_TRIANGLES_HARDWARE;
    gpu->use_hardware = demanded || gpu->verdict == HARDWARE_FASTER;
    if (!demanded || gpu->verdict != HARDWARE_UNFIT) return SCREE_OK;
    return fail(error, SCREE_ERROR_UNSUPPORTED,
                "%s: it has no raster hardware that meets the compute rasterizer without cracks", gpu->base.info.name);
}

/* Asking Vulkan loads every driver, and Mesa's leave 50 MB resident, which a memory cap cannot take back. */
static bool may_have_gpu(void)
{
    static const char *const nodes[] = {"/dev/dri", "/dev/nvidiactl", "/dev/nvmap",
                                        "/dev/dxg", "/dev/mali0",     "/dev/kgsl-3d0"};
    for (size_t i = 0; i < sizeof nodes / sizeof *nodes; i++)
        if (access(nodes[i], F_OK) == 0) return true;
    return false;
}

scree_status vulkan_device_create(const scree_context *context, const scree_device_options *options, device **out,
                                  scree_error *error)
{
    if (options->device == SCREE_DEVICE_AUTO && !may_have_gpu()) return SCREE_OK;
    gpu_device *gpu = memory_take_zeroed(context, 1, sizeof *gpu);
    if (!gpu) return fail_memory(error);
    gpu->base = (device){context,       {0},       0,         destroy,  gpu_create_buffer, gpu_destroy_buffer,
                         gpu_stage,     gpu_fetch, gpu_fill,  gpu_copy, gpu_set_frame,     dispatch,
                         gpu_rasterize, mark,      gpu_finish};
    scree_status status = vulkan_open(options, &gpu->vk, &gpu->adapter, error);
    bool found = status == SCREE_OK;
    if (found) status = start(gpu, options->large_triangles, error);
    if (status == SCREE_OK)
        *out = &gpu->base;
    else
        destroy(&gpu->base);
    return found || options->device != SCREE_DEVICE_AUTO ? status : SCREE_OK;
}
