/* Buffers in device memory, and transfers through staging buffers that the host can reach. */
#include "base/error.h"
#include "base/maths.h"
#include "device/vulkan/gpu.h"

#include <inttypes.h>

enum { STAGING_BYTES = 1 << 20, KEPT_STAGING_BYTES = 8 << 20, STAGING_ALIGNMENT = 64 };

/* Types are listed best first, so the first that has the flags is the one to take. */
static uint32_t memory_type(const vulkan_adapter *adapter, uint32_t allowed, VkMemoryPropertyFlags wanted,
                            VkMemoryPropertyFlags needed)
{
    for (uint32_t type = 0; type < adapter->memory.memoryTypeCount; type++)
        if (allowed >> type & 1 && (adapter->memory.memoryTypes[type].propertyFlags & wanted) == wanted) return type;
    return wanted == needed ? 0 : memory_type(adapter, allowed, needed, needed);
}

static void release_buffer(gpu_device *gpu, gpu_buffer *buffer)
{
    gpu->vk.DestroyBuffer(gpu->handle, buffer->buffer, NULL);
    gpu->vk.FreeMemory(gpu->handle, buffer->memory, NULL);
    memory_release(gpu->base.context, buffer);
}

static VkResult back_buffer(gpu_device *gpu, gpu_buffer *buffer, bool for_host)
{
    const vulkan_library *vk = &gpu->vk;
    VkBufferUsageFlags shader_use = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT |
                                    VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT;
    VkBufferCreateInfo create = {VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = buffer->bytes,
                                 .usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT |
                                          (for_host ? 0 : shader_use)};
    VkResult result = vk->CreateBuffer(gpu->handle, &create, NULL, &buffer->buffer);
    if (result != VK_SUCCESS) return result;
    VkMemoryRequirements needs;
    vk->GetBufferMemoryRequirements(gpu->handle, buffer->buffer, &needs);
    VkMemoryPropertyFlags needed =
        for_host ? VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT : 0;
    /* Pages are decoded and checked in staging memory, which is slow to read unless it is cached. */
    VkMemoryPropertyFlags wanted =
        for_host ? needed | VK_MEMORY_PROPERTY_HOST_CACHED_BIT : VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT;
    VkMemoryAllocateFlagsInfo addressed = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO,
                                           .flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
    VkMemoryAllocateInfo allocate = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, for_host ? NULL : &addressed, needs.size,
                                     memory_type(&gpu->adapter, needs.memoryTypeBits, wanted, needed)};
    result = vk->AllocateMemory(gpu->handle, &allocate, NULL, &buffer->memory);
    if (result == VK_SUCCESS) result = vk->BindBufferMemory(gpu->handle, buffer->buffer, buffer->memory, 0);
    if (result == VK_SUCCESS && for_host)
        result = vk->MapMemory(gpu->handle, buffer->memory, 0, VK_WHOLE_SIZE, 0, (void **)&buffer->mapped);
    return result;
}

static scree_status make_buffer(gpu_device *gpu, size_t bytes, bool for_host, gpu_buffer **out, scree_error *error)
{
    if (bytes > gpu->adapter.largest_allocation)
        return fail(error, SCREE_ERROR_MEMORY,
                    "%s: cannot make a buffer of %zu MiB: the device's largest is %" PRIu64 " MiB", gpu->base.info.name,
                    bytes >> 20, gpu->adapter.largest_allocation >> 20);
    gpu_buffer *buffer = memory_take_zeroed(gpu->base.context, 1, sizeof *buffer);
    if (!buffer) return fail_memory(error);
    buffer->bytes = bytes;
    VkResult result = back_buffer(gpu, buffer, for_host);
    if (result == VK_SUCCESS) {
        *out = buffer;
        return SCREE_OK;
    }
    release_buffer(gpu, buffer);
    return vulkan_failure(result, gpu->base.info.name, "make a buffer", error);
}

scree_status gpu_create_buffer(device *base, size_t bytes, void *host, device_buffer *out, scree_error *error)
{
    (void)host;
    gpu_device *gpu = (gpu_device *)base;
    gpu_buffer *buffer = NULL;
    *out = (device_buffer){0};
    scree_status status = make_buffer(gpu, bytes, false, &buffer, error);
    if (!buffer) return status;
    VkDeviceAddress address = gpu->vk.GetBufferDeviceAddress(
        gpu->handle, &(VkBufferDeviceAddressInfo){VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO, NULL, buffer->buffer});
    *out = (device_buffer){NULL, bytes, buffer};
    memcpy(&out->address, &address, sizeof address);
    return SCREE_OK;
}

void gpu_destroy_buffer(device *base, device_buffer *buffer)
{
    gpu_device *gpu = (gpu_device *)base;
    gpu_buffer *owned = buffer->owned;
    *buffer = (device_buffer){0};
    if (owned && gpu->recording) {
        owned->next = gpu->retired;
        gpu->retired = owned;
    } else if (owned) {
        release_buffer(gpu, owned);
    }
}

static void release_list(gpu_device *gpu, gpu_buffer **list)
{
    for (gpu_buffer *next; *list; *list = next) {
        next = (*list)->next;
        release_buffer(gpu, *list);
    }
}

void gpu_recycle_buffers(gpu_device *gpu, bool all)
{
    release_list(gpu, &gpu->retired);
    /* Pinning memory takes milliseconds, which frames that stream must not pay each time. */
    gpu_buffer **link = &gpu->staging;
    while (*link && (all || (*link)->bytes > KEPT_STAGING_BYTES))
        link = &(*link)->next;
    gpu_buffer *kept = *link;
    if (kept) *link = kept->next, kept->next = NULL, kept->used = 0;
    release_list(gpu, &gpu->staging);
    gpu->staging = kept;
}

/* Gives the place in gpu->staging. */
static bool take_staging(gpu_device *gpu, size_t bytes, size_t *offset)
{
    if (gpu_failed(gpu)) return false;
    if (!gpu->staging || gpu->staging->used + bytes > gpu->staging->bytes) {
        gpu_buffer *fresh = NULL;
        /* Doubling keeps the number of allocations small, which drivers limit. */
        size_t least = gpu->staging ? MIN(2 * gpu->staging->bytes, 64 * (size_t)STAGING_BYTES) : STAGING_BYTES;
        make_buffer(gpu, MAX(bytes, least), true, &fresh, &gpu->failure);
        if (!fresh) return false;
        fresh->next = gpu->staging;
        gpu->staging = fresh;
    }
    *offset = gpu->staging->used;
    gpu->staging->used += ROUND_UP(bytes, STAGING_ALIGNMENT);
    return true;
}

/* Transfers run side by side unless their bytes overlap. */
static bool begin_writing(gpu_device *gpu, const gpu_buffer *buffer, size_t offset, size_t bytes)
{
    bool waits = gpu->write_count == MAX_WRITES;
    for (const written_range *range = gpu->writes; range < gpu->writes + gpu->write_count; range++)
        waits |= range->buffer == buffer && offset < range->end && offset + bytes > range->start;
    if (!gpu_begin(gpu, WORK_TRANSFER, waits)) return false;
    gpu->writes[gpu->write_count++] = (written_range){buffer, offset, offset + bytes};
    return true;
}

void *gpu_stage(device *base, const device_buffer *buffer, size_t offset, size_t bytes)
{
    gpu_device *gpu = (gpu_device *)base;
    gpu_buffer *target = buffer->owned;
    size_t place;
    if (!take_staging(gpu, bytes, &place) || !begin_writing(gpu, target, offset, bytes)) return NULL;
    gpu->vk.CmdCopyBuffer(gpu->commands, gpu->staging->buffer, target->buffer, 1,
                          &(VkBufferCopy){place, offset, bytes});
    return gpu->staging->mapped + place;
}

void gpu_fetch(device *base, const device_buffer *buffer, size_t offset, size_t bytes, void *into)
{
    gpu_device *gpu = (gpu_device *)base;
    size_t place;
    if (!take_staging(gpu, bytes, &place) || !gpu_begin(gpu, WORK_TRANSFER, true)) return;
    gpu->vk.CmdCopyBuffer(gpu->commands, ((gpu_buffer *)buffer->owned)->buffer, gpu->staging->buffer, 1,
                          &(VkBufferCopy){offset, place, bytes});
    gpu_run_commands(gpu);
    if (!gpu_failed(gpu)) memcpy(into, gpu->staging->mapped + place, bytes);
}

void gpu_fill(device *base, const device_buffer *buffer, size_t offset, size_t bytes, int32_t word)
{
    gpu_device *gpu = (gpu_device *)base;
    gpu_buffer *target = buffer->owned;
    if (begin_writing(gpu, target, offset, bytes))
        gpu->vk.CmdFillBuffer(gpu->commands, target->buffer, offset, bytes, (uint32_t)word);
}

void gpu_copy(device *base, const device_buffer *from, const device_buffer *to, size_t bytes)
{
    gpu_device *gpu = (gpu_device *)base;
    if (!gpu_begin(gpu, WORK_TRANSFER, true)) return;
    gpu->vk.CmdCopyBuffer(gpu->commands, ((gpu_buffer *)from->owned)->buffer, ((gpu_buffer *)to->owned)->buffer, 1,
                          &(VkBufferCopy){0, 0, bytes});
    gpu_begin(gpu, WORK_TRANSFER, true);
}

scree_status gpu_finish(device *base, double *pass_ms, scree_error *error)
{
    gpu_device *gpu = (gpu_device *)base;
    gpu_run_commands(gpu);
    gpu_recycle_buffers(gpu, false);
    for (int pass = 0; pass < SCREE_PASS_COUNT && pass_ms; pass++)
        pass_ms[pass] += gpu->pass_ms[pass];
    memset(gpu->pass_ms, 0, sizeof gpu->pass_ms);
    if (gpu_failed(gpu) && error) *error = gpu->failure;
    return gpu->failure.status;
}
