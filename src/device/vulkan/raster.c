/* The steps of rasterizing on a GPU. The shaders named raster_ hold their work. */
#include "base/maths.h"
#include "device/vulkan/gpu.h"

/* Positions across a larger viewport would need more bits than a float has. */
enum { LARGEST_VIEWPORT = 16384 };

static void prepare_hardware(gpu_device *gpu)
{
    const VkPhysicalDeviceLimits *limits = &gpu->adapter.properties.limits;
    uint32_t width = (uint32_t)gpu->frame.target_width, height = (uint32_t)gpu->frame.target_height,
             size = LARGEST_VIEWPORT;
    while (size > MIN(limits->maxViewportDimensions[0], limits->maxViewportDimensions[1]))
        size /= 2;
    bool fits =
        MAX(width, height) <= size && width <= limits->maxFramebufferWidth && height <= limits->maxFramebufferHeight;
    gpu->push.viewport_size = gpu->use_hardware && fits ? (int)size : 0;
    gpu->push.viewport_left = ((int)width - (int)size) / 2;
    gpu->push.viewport_top = ((int)height - (int)size) / 2;
    if (!gpu->push.viewport_size || (width == gpu->framebuffer_size.width && height == gpu->framebuffer_size.height))
        return;

    gpu_run_commands(gpu);
    gpu->vk.DestroyFramebuffer(gpu->handle, gpu->framebuffer, NULL);
    gpu->framebuffer = VK_NULL_HANDLE;
    gpu->framebuffer_size = (VkExtent2D){width, height};
    VkFramebufferCreateInfo create = {VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO, .renderPass = gpu->render_pass,
                                      .width = width, .height = height, .layers = 1};
    gpu_check(gpu, gpu->vk.CreateFramebuffer(gpu->handle, &create, NULL, &gpu->framebuffer), "make a framebuffer");
}

void gpu_set_frame(device *base, const frame_args *frame, bool new_target)
{
    (void)new_target;
    gpu_device *gpu = (gpu_device *)base;
    gpu->frame = *frame;
    gpu->frame.cursors = buffer_words(&gpu->launches);
    gpu->push.frame.at = gpu->frame_copy.address;
    gpu->push.visibility = frame->visibility;
    gpu->push.overdraw = frame->overdraw;
    gpu->push.strip_pixels = frame->strip_pixels;
    gpu->push.show = frame->show;
    prepare_hardware(gpu);
    device_write(base, &gpu->frame_copy, 0, &gpu->frame, sizeof gpu->frame);

    int32_t launches[QUEUE_COUNT][LAUNCH_WORDS];
    for (int queue = 0; queue < QUEUE_COUNT; queue++) {
        /* A dispatch over packets also empties a queue, so it always has a workgroup. The roots are not appended. */
        int32_t least = queue == QUEUE_BRANCHES ? SCREE_MAX_VIEWS / GROUP_ITEMS : queue < QUEUE_PLACEMENTS;
        memcpy(launches[queue], (int32_t[LAUNCH_WORDS]){least, 1, queue != QUEUE_HARDWARE}, sizeof launches[queue]);
    }
    device_write(base, &gpu->launches, 0, launches, sizeof launches);
    gpu_fill(base, &gpu->launches, sizeof launches, gpu->launches.bytes - sizeof launches, 0);
    gpu_timestamp(gpu, -1);
}

static void draw_with_hardware(gpu_device *gpu)
{
    const vulkan_library *vk = &gpu->vk;
    const push_args *push = &gpu->push;
    if (!gpu_begin(gpu, WORK_DRAW, true) || !gpu_bind(gpu, PIPELINE_HARDWARE)) return;
    VkRenderPassBeginInfo pass = {VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO, .renderPass = gpu->render_pass,
                                  .framebuffer = gpu->framebuffer, .renderArea.extent = gpu->framebuffer_size};
    VkViewport viewport = {(float)push->viewport_left,
                           (float)push->viewport_top,
                           (float)push->viewport_size,
                           (float)push->viewport_size,
                           0,
                           1};
    vk->CmdBeginRenderPass(gpu->commands, &pass, VK_SUBPASS_CONTENTS_INLINE);
    vk->CmdSetViewport(gpu->commands, 0, 1, &viewport);
    vk->CmdSetScissor(gpu->commands, 0, 1, &pass.renderArea);
    vk->CmdDrawIndirect(gpu->commands, ((gpu_buffer *)gpu->launches.owned)->buffer,
                        QUEUE_HARDWARE * sizeof(int32_t[LAUNCH_WORDS]), 1, 0);
    vk->CmdEndRenderPass(gpu->commands);
}

void gpu_draw_large(gpu_device *gpu)
{
    if (gpu->push.viewport_size) draw_with_hardware(gpu);
    gpu_launch_queue(gpu, PIPELINE_OVERSIZE, QUEUE_OVERSIZE);
    gpu_launch_queue(gpu, PIPELINE_TILES, QUEUE_TILES);
}

void gpu_rasterize(device *base, pass_args pass, const device_buffer *visibility)
{
    gpu_device *gpu = (gpu_device *)base;
    if (!pass.late) gpu_fill(base, visibility, 0, (size_t)gpu->frame.plane_pixels * sizeof(uint64_t), 0);
    gpu_launch_queue(gpu, PIPELINE_CLUSTERS, QUEUE_VISIBLE);
    gpu_draw_large(gpu);
    gpu->push.items = gpu->frame.occlusion_culling ? gpu->frame.target_width / 4 * (gpu->frame.target_height / 4) : 0;
    gpu_launch(gpu, PIPELINE_FINISH, (size_t)gpu->push.items / GROUP_SIZE + 1);
}
