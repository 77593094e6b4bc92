#include "device/vulkan/library.h"

#include "base/error.h"
#include "base/maths.h"
#include "base/memory.h"
#include "base/system.h"
#include "device/device.h"
#include "device/vulkan/shader_layout.h"

#include <stdio.h>

enum { MAX_ADAPTERS = SCREE_MAX_DEVICES - 1, MAX_QUEUE_FAMILIES = 16 };

#if SCREE_SANITIZED
#include <dlfcn.h>
#include <sanitizer/lsan_interface.h>

/* The loader unloads drivers and layers with each instance. What their globals still hold would then count as leaked,
 * from addresses that no suppression can name without hiding our own leaks too. So they stay loaded. */
__attribute__((visibility("default"))) int dlclose(void *library)
{
    (void)library;
    return 0;
}

/* What truly leaks is C++, of which Scree has none. Those stacks end in libstdc++, for want of frame pointers. */
__attribute__((visibility("default"))) const char *__lsan_default_suppressions(void) { return "leak:libstdc++.so"; }
__attribute__((visibility("default"))) const char *__lsan_default_options(void) { return "print_suppressions=0"; }
#endif

scree_status vulkan_failure(VkResult result, const char *device_name, const char *action, scree_error *error)
{
    switch (result) {
    case VK_ERROR_OUT_OF_HOST_MEMORY:
        return fail(error, SCREE_ERROR_MEMORY, "%s: cannot %s: out of memory", device_name, action);
    case VK_ERROR_OUT_OF_DEVICE_MEMORY:
        return fail(error, SCREE_ERROR_MEMORY, "%s: cannot %s: the device's memory is exhausted", device_name, action);
    case VK_ERROR_DEVICE_LOST:
        return fail(error, SCREE_ERROR_DEVICE,
                    "%s: cannot %s: the device was lost, by a driver reset, a time-out or a fault", device_name,
                    action);
    case VK_ERROR_INCOMPATIBLE_DRIVER: return fail(error, SCREE_ERROR_UNSUPPORTED, "no Vulkan driver is installed");
    default: return fail(error, SCREE_ERROR_DEVICE, "%s: cannot %s: Vulkan error %d", device_name, action, result);
    }
}

static scree_status open_library(vulkan_library *vk, scree_error *error)
{
    const char *cause = "";
    void *symbol = system_find_symbol("libvulkan.so.1", "vkGetInstanceProcAddr", &cause);
    if (!symbol)
        return fail(error, SCREE_ERROR_UNSUPPORTED, "the Vulkan loader (package libvulkan1) cannot be opened: %s",
                    cause);
    PFN_vkGetInstanceProcAddr find;
    memcpy(&find, &symbol, sizeof find);
    VkApplicationInfo application = {VK_STRUCTURE_TYPE_APPLICATION_INFO, .pEngineName = "Scree",
                                     .apiVersion = VK_API_VERSION_1_2};
    VkInstanceCreateInfo create = {VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO, .pApplicationInfo = &application};
    VkResult result = ((PFN_vkCreateInstance)find(NULL, "vkCreateInstance"))(&create, NULL, &vk->instance);
    if (result != VK_SUCCESS) return vulkan_failure(result, "Vulkan", "start", error);

    bool complete = true;
#define FIND_FUNCTION(name) complete &= (vk->name = (PFN_vk##name)find(vk->instance, "vk" #name)) != NULL;
    EACH_VULKAN_FUNCTION(FIND_FUNCTION)
    if (complete) return SCREE_OK;
    vulkan_close(vk);
    return fail(error, SCREE_ERROR_UNSUPPORTED, "the Vulkan loader is older than version 1.2");
}

void vulkan_close(vulkan_library *vk)
{
    if (vk->instance) vk->DestroyInstance(vk->instance, NULL);
    vk->instance = VK_NULL_HANDLE;
}

/* One that can draw too, if there is one. */
static bool choose_queue_family(const vulkan_library *vk, vulkan_adapter *adapter)
{
    VkQueueFamilyProperties families[MAX_QUEUE_FAMILIES];
    uint32_t count = MAX_QUEUE_FAMILIES;
    vk->GetPhysicalDeviceQueueFamilyProperties(adapter->physical, &count, families);
    bool found = false;
    for (uint32_t i = 0; i < count && !adapter->can_rasterize; i++) {
        if (!(families[i].queueFlags & VK_QUEUE_COMPUTE_BIT)) continue;
        found = true;
        adapter->queue_family = i;
        adapter->timestamp_bits = families[i].timestampValidBits;
        adapter->can_rasterize = families[i].queueFlags & VK_QUEUE_GRAPHICS_BIT;
    }
    return found;
}

/* What the device lacks, or NULL. */
static const char *examine(const vulkan_library *vk, vulkan_adapter *adapter)
{
    if (adapter->properties.apiVersion < VK_API_VERSION_1_2) return "Vulkan 1.2";
    VkPhysicalDeviceVulkan11Properties newer = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_PROPERTIES};
    vk->GetPhysicalDeviceProperties2(
        adapter->physical,
        &(VkPhysicalDeviceProperties2){VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, .pNext = &newer});
    VkPhysicalDeviceVulkan12Features has = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES};
    VkPhysicalDeviceFeatures2 basic = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, .pNext = &has};
    vk->GetPhysicalDeviceFeatures2(adapter->physical, &basic);
    const VkPhysicalDeviceLimits *limits = &adapter->properties.limits;
    /* Drivers may index an array with a 32-bit byte offset. */
    adapter->largest_allocation = MIN(newer.maxMemoryAllocationSize, (VkDeviceSize)1 << 32);
    adapter->subgroup_size = newer.subgroupSize;

    VkSubgroupFeatureFlags operations =
        VK_SUBGROUP_FEATURE_VOTE_BIT | VK_SUBGROUP_FEATURE_BALLOT_BIT | VK_SUBGROUP_FEATURE_ARITHMETIC_BIT;
    if (!choose_queue_family(vk, adapter)) return "a compute queue";
    adapter->can_rasterize &= basic.features.fragmentStoresAndAtomics &&
                              basic.features.vertexPipelineStoresAndAtomics &&
                              limits->subPixelPrecisionBits >= SUBPIXEL_BITS;
    if (!has.bufferDeviceAddress) return "buffer addresses (bufferDeviceAddress)";
    if (!has.shaderBufferInt64Atomics || !basic.features.shaderInt64)
        return "64-bit atomics (shaderBufferInt64Atomics)";
    if (!has.scalarBlockLayout) return "scalar block layout (scalarBlockLayout)";
    if ((newer.subgroupSupportedOperations & operations) != operations) return "subgroup votes, ballots and arithmetic";
    if (MIN(limits->maxComputeWorkGroupInvocations, limits->maxComputeWorkGroupSize[0]) < GROUP_SIZE ||
        limits->maxComputeWorkGroupCount[0] < GROUPS_PER_ROW ||
        limits->maxComputeWorkGroupCount[1] < MAX_VISIBLE / GROUPS_PER_ROW)
        return "large enough workgroups and dispatches";
    return NULL;
}

static void describe(const vulkan_library *vk, VkPhysicalDevice physical, vulkan_adapter *adapter)
{
    *adapter = (vulkan_adapter){.physical = physical};
    scree_device_info *info = &adapter->info;
    vk->GetPhysicalDeviceProperties(physical, &adapter->properties);
    vk->GetPhysicalDeviceMemoryProperties(physical, &adapter->memory);
    snprintf(info->name, sizeof info->name, "%s", adapter->properties.deviceName);
    switch (adapter->properties.deviceType) {
    case VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU: info->kind = SCREE_DEVICE_KIND_DISCRETE_GPU; break;
    case VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU: info->kind = SCREE_DEVICE_KIND_INTEGRATED_GPU; break;
    case VK_PHYSICAL_DEVICE_TYPE_VIRTUAL_GPU: info->kind = SCREE_DEVICE_KIND_VIRTUAL_GPU; break;
    case VK_PHYSICAL_DEVICE_TYPE_CPU: info->kind = SCREE_DEVICE_KIND_SOFTWARE_VULKAN; break;
    default: info->kind = SCREE_DEVICE_KIND_OTHER;
    }
    for (const VkMemoryHeap *heap = adapter->memory.memoryHeaps;
         heap < adapter->memory.memoryHeaps + adapter->memory.memoryHeapCount; heap++)
        if (heap->flags & VK_MEMORY_HEAP_DEVICE_LOCAL_BIT) info->memory_bytes = MAX(info->memory_bytes, heap->size);
    const char *lacks = examine(vk, adapter);
    if (lacks) snprintf(info->problem, sizeof info->problem, "it lacks %s", lacks);
}

static scree_status find_devices(vulkan_library *vk, VkPhysicalDevice physicals[MAX_ADAPTERS], uint32_t *count,
                                 scree_error *error)
{
    *vk = (vulkan_library){0};
    TRY(open_library(vk, error));
    *count = MAX_ADAPTERS;
    if (vk->EnumeratePhysicalDevices(vk->instance, count, physicals) >= 0 && *count) return SCREE_OK;
    vulkan_close(vk);
    return fail(error, SCREE_ERROR_UNSUPPORTED, "no Vulkan driver found a device");
}

uint32_t vulkan_list_devices(scree_device_info *infos, uint32_t capacity)
{
    vulkan_library vk;
    VkPhysicalDevice physicals[MAX_ADAPTERS];
    uint32_t count;
    scree_error error;
    if (capacity == 0) return 0;
    if (find_devices(&vk, physicals, &count, &error) != SCREE_OK) {
        *infos = (scree_device_info){.kind = SCREE_DEVICE_KIND_OTHER, .name = "Vulkan"};
        snprintf(infos->problem, sizeof infos->problem, "%.255s", error.message);
        return 1;
    }
    for (uint32_t i = 0; i < MIN(count, capacity); i++) {
        vulkan_adapter adapter;
        describe(&vk, physicals[i], &adapter);
        infos[i] = adapter.info;
    }
    vulkan_close(&vk);
    return MIN(count, capacity);
}

/* Kinds are declared best first. */
static bool is_better(const scree_device_info *a, const scree_device_info *b)
{
    if (!a->problem[0] != !b->problem[0]) return !a->problem[0];
    return a->kind != b->kind ? a->kind < b->kind : a->memory_bytes > b->memory_bytes;
}

scree_status vulkan_open(const scree_device_options *options, vulkan_library *vk, vulkan_adapter *adapter,
                         scree_error *error)
{
    VkPhysicalDevice physicals[MAX_ADAPTERS];
    uint32_t count, number = options->device == SCREE_DEVICE_VULKAN ? options->number : 0;
    TRY(find_devices(vk, physicals, &count, error));
    if (number > count) {
        vulkan_close(vk);
        return fail(error, SCREE_ERROR_UNSUPPORTED, "there is no Vulkan device %u: they are numbered from 1 to %u",
                    number, count);
    }
    describe(vk, physicals[number ? number - 1 : 0], adapter);
    for (uint32_t i = 1; i < count && number == 0; i++) {
        vulkan_adapter other;
        describe(vk, physicals[i], &other);
        if (is_better(&other.info, &adapter->info)) *adapter = other;
    }
    bool real_enough = options->device == SCREE_DEVICE_VULKAN || adapter->info.kind < SCREE_DEVICE_KIND_SOFTWARE_VULKAN;
    if (!adapter->info.problem[0] && real_enough) return SCREE_OK;
    vulkan_close(vk);
    return fail(error, SCREE_ERROR_UNSUPPORTED, "%s cannot be used: %s", adapter->info.name,
                real_enough ? adapter->info.problem : "it is not a GPU");
}
