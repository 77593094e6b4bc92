/* The Vulkan loader, opened at run time, and the choice among its devices.
 *
 * Functions live in a table of their own and not in globals, so several devices, and the caller's own use of Vulkan,
 * never disturb one another. */
#ifndef SCREE_DEVICE_VULKAN_LIBRARY_H
#define SCREE_DEVICE_VULKAN_LIBRARY_H

#include "scree/device.h"

#define VK_NO_PROTOTYPES
#include <vulkan/vulkan_core.h>

/* clang-format off */
#define EACH_VULKAN_FUNCTION(X)                                                                                        \
    X(DestroyInstance) X(EnumeratePhysicalDevices) X(GetPhysicalDeviceProperties) X(GetPhysicalDeviceProperties2)      \
    X(GetPhysicalDeviceFeatures2) X(GetPhysicalDeviceMemoryProperties) X(GetPhysicalDeviceQueueFamilyProperties)       \
    X(CreateDevice) X(DestroyDevice) X(GetDeviceQueue) X(QueueSubmit) X(QueueWaitIdle)                                 \
    X(CreateBuffer) X(DestroyBuffer) X(GetBufferMemoryRequirements) X(AllocateMemory) X(FreeMemory)                    \
    X(BindBufferMemory) X(MapMemory) X(GetBufferDeviceAddress)                                                         \
    X(CreateCommandPool) X(DestroyCommandPool) X(ResetCommandPool) X(AllocateCommandBuffers) X(BeginCommandBuffer)     \
    X(EndCommandBuffer) X(CreateQueryPool) X(DestroyQueryPool) X(GetQueryPoolResults)                                  \
    X(CreateShaderModule) X(DestroyShaderModule) X(CreatePipelineLayout) X(DestroyPipelineLayout)                      \
    X(CreatePipelineCache) X(DestroyPipelineCache) X(GetPipelineCacheData) X(CreateComputePipelines)                   \
    X(CreateGraphicsPipelines) X(DestroyPipeline) X(CreateRenderPass) X(DestroyRenderPass) X(CreateFramebuffer)        \
    X(DestroyFramebuffer) X(CmdPipelineBarrier) X(CmdCopyBuffer) X(CmdFillBuffer) X(CmdBindPipeline)                   \
    X(CmdPushConstants) X(CmdDispatch) X(CmdDispatchIndirect) X(CmdBeginRenderPass) X(CmdEndRenderPass)                \
    X(CmdSetViewport) X(CmdSetScissor) X(CmdDrawIndirect) X(CmdResetQueryPool) X(CmdWriteTimestamp)
/* clang-format on */

typedef struct vulkan_library {
    VkInstance instance;
#define DECLARE_FUNCTION(name) PFN_vk##name name;
    EACH_VULKAN_FUNCTION(DECLARE_FUNCTION)
#undef DECLARE_FUNCTION
} vulkan_library;

/* A physical device, and what was learned of it. */
typedef struct vulkan_adapter {
    VkPhysicalDevice physical;
    scree_device_info info;
    VkPhysicalDeviceProperties properties;
    VkPhysicalDeviceMemoryProperties memory;
    VkDeviceSize largest_allocation;
    uint32_t queue_family, timestamp_bits, subgroup_size;
    bool can_rasterize; /* It has what the hardware path needs. */
} vulkan_adapter;

/* Opens the loader and picks the device that `options` asks for. On failure there is nothing to close. */
scree_status vulkan_open(const scree_device_options *options, vulkan_library *vk, vulkan_adapter *adapter,
                         scree_error *error);
void vulkan_close(vulkan_library *vk);

/* Turns a result that is not VK_SUCCESS into a status and a message. */
scree_status vulkan_failure(VkResult result, const char *device_name, const char *action, scree_error *error);

#endif
