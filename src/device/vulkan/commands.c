/* Recording, ordering, timing and running commands. */
#include "base/maths.h"
#include "device/vulkan/gpu.h"

bool gpu_commands_create(gpu_device *gpu)
{
    const vulkan_library *vk = &gpu->vk;
    vk->GetDeviceQueue(gpu->handle, gpu->adapter.queue_family, 0, &gpu->queue);
    VkCommandPoolCreateInfo pool = {VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                    .flags = VK_COMMAND_POOL_CREATE_TRANSIENT_BIT,
                                    .queueFamilyIndex = gpu->adapter.queue_family};
    if (!gpu_check(gpu, vk->CreateCommandPool(gpu->handle, &pool, NULL, &gpu->pool), "make a command pool"))
        return false;
    VkCommandBufferAllocateInfo buffer = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, .commandPool = gpu->pool,
                                          .commandBufferCount = 1};
    VkQueryPoolCreateInfo queries = {VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO, .queryType = VK_QUERY_TYPE_TIMESTAMP,
                                     .queryCount = MAX_MARKS};
    return gpu_check(gpu, vk->AllocateCommandBuffers(gpu->handle, &buffer, &gpu->commands), "make a command buffer") &&
           gpu_check(gpu, vk->CreateQueryPool(gpu->handle, &queries, NULL, &gpu->timestamps), "make timers");
}

/* No more than each kind needs: drivers flush a cache for every access that a barrier names. */
#define SHADER_READS (VK_ACCESS_INDIRECT_COMMAND_READ_BIT | VK_ACCESS_SHADER_READ_BIT)
static const struct {
    VkPipelineStageFlags stages;
    VkAccessFlags reads, writes;
} work_uses[] = {
    [WORK_TRANSFER] = {VK_PIPELINE_STAGE_TRANSFER_BIT, VK_ACCESS_TRANSFER_READ_BIT, VK_ACCESS_TRANSFER_WRITE_BIT},
    [WORK_COMPUTE] = {VK_PIPELINE_STAGE_DRAW_INDIRECT_BIT | VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, SHADER_READS,
                      VK_ACCESS_SHADER_WRITE_BIT},
    [WORK_DRAW] = {VK_PIPELINE_STAGE_DRAW_INDIRECT_BIT | VK_PIPELINE_STAGE_VERTEX_SHADER_BIT |
                       VK_PIPELINE_STAGE_FRAGMENT_SHADER_BIT,
                   SHADER_READS, VK_ACCESS_SHADER_WRITE_BIT},
    /* Ends a submission, so it also stands for whatever starts the next. */
    [WORK_HOST] = {VK_PIPELINE_STAGE_HOST_BIT | VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_ACCESS_MEMORY_READ_BIT,
                   VK_ACCESS_MEMORY_WRITE_BIT},
};

bool gpu_begin(gpu_device *gpu, work_kind kind, bool after_transfers)
{
    if (gpu_failed(gpu)) return false;
    if (!gpu->recording) {
        VkCommandBufferBeginInfo begin = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                          .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
        if (!gpu_check(gpu, gpu->vk.BeginCommandBuffer(gpu->commands, &begin), "record commands")) return false;
        gpu->vk.CmdResetQueryPool(gpu->commands, gpu->timestamps, 0, MAX_MARKS);
        gpu->recording = true;
    }
    if (kind == WORK_NONE) return true;
    /* Each barrier covers all memory, and they chain, so it need only wait for the work just before it. */
    if (gpu->last_work != WORK_NONE && (kind != WORK_TRANSFER || gpu->last_work != WORK_TRANSFER || after_transfers)) {
        VkMemoryBarrier barrier = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL, work_uses[gpu->last_work].writes,
                                   work_uses[kind].reads | work_uses[kind].writes};
        gpu->vk.CmdPipelineBarrier(gpu->commands, work_uses[gpu->last_work].stages, work_uses[kind].stages, 0, 1,
                                   &barrier, 0, NULL, 0, NULL);
        gpu->write_count = 0;
    }
    gpu->last_work = kind == WORK_HOST ? WORK_NONE : kind;
    return true;
}

void gpu_timestamp(gpu_device *gpu, int pass)
{
    if (!gpu->adapter.timestamp_bits || gpu->mark_count == MAX_MARKS || !gpu_begin(gpu, WORK_NONE, false)) return;
    gpu->vk.CmdWriteTimestamp(gpu->commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, gpu->timestamps, gpu->mark_count);
    gpu->marks[gpu->mark_count++] = pass;
}

static void read_timestamps(gpu_device *gpu)
{
    uint64_t ticks[MAX_MARKS], valid = UINT64_MAX >> (64 - gpu->adapter.timestamp_bits);
    VkResult result = gpu->vk.GetQueryPoolResults(gpu->handle, gpu->timestamps, 0, gpu->mark_count, sizeof ticks, ticks,
                                                  sizeof *ticks, VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT);
    if (!gpu_check(gpu, result, "read timers")) return;
    for (uint32_t i = 1; i < gpu->mark_count; i++)
        if (gpu->marks[i] >= 0)
            gpu->pass_ms[gpu->marks[i]] +=
                (double)((ticks[i] - ticks[i - 1]) & valid) * gpu->adapter.properties.limits.timestampPeriod * 1e-6;
}

void gpu_run_commands(gpu_device *gpu)
{
    const vulkan_library *vk = &gpu->vk;
    if (!gpu->recording) return;
    VkSubmitInfo submit = {VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &gpu->commands};
    gpu_begin(gpu, WORK_HOST, true);
    if (gpu_check(gpu, vk->EndCommandBuffer(gpu->commands), "record commands") &&
        gpu_check(gpu, vk->QueueSubmit(gpu->queue, 1, &submit, VK_NULL_HANDLE), "start a frame") &&
        gpu_check(gpu, vk->QueueWaitIdle(gpu->queue), "finish a frame") && gpu->mark_count)
        read_timestamps(gpu);
    gpu_check(gpu, vk->ResetCommandPool(gpu->handle, gpu->pool, 0), "reset commands");
    gpu->recording = false;
    gpu->last_work = WORK_NONE;
    gpu->mark_count = 0;
}

void gpu_launch(gpu_device *gpu, int pipeline, size_t groups)
{
    if (gpu_begin(gpu, WORK_COMPUTE, true) && gpu_bind(gpu, pipeline))
        gpu->vk.CmdDispatch(gpu->commands, (uint32_t)MIN(groups, GROUPS_PER_ROW),
                            (uint32_t)DIVIDE_UP(groups, GROUPS_PER_ROW), 1);
}

void gpu_launch_queue(gpu_device *gpu, int pipeline, int queue)
{
    if (gpu_begin(gpu, WORK_COMPUTE, true) && gpu_bind(gpu, pipeline))
        gpu->vk.CmdDispatchIndirect(gpu->commands, ((gpu_buffer *)gpu->launches.owned)->buffer,
                                    (VkDeviceSize)queue * sizeof(int32_t[LAUNCH_WORDS]));
}
