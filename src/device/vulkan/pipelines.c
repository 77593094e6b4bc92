/* The shaders, and the pipelines made of them. */
#include "base/maths.h"
#include "device/vulkan/gpu.h"
#include "format/checksum.h"

#include "shaders/arrays.inc"

typedef struct shader {
    const uint32_t *code;
    size_t bytes;
} shader;

#define SHADER(name) {name##_words, sizeof name##_words},
#define KERNEL_SHADER(name, grain) SHADER(name)
/* By pipeline; the hardware's has two. */
static const shader shaders[PIPELINE_COUNT + 1] = {EACH_KERNEL(KERNEL_SHADER) SHADER(raster_clusters) SHADER(
    raster_oversize) SHADER(raster_tiles) SHADER(raster_finish) SHADER(raster_vertex) SHADER(raster_fragment)};

static const VkShaderStageFlags all_stages =
    VK_SHADER_STAGE_COMPUTE_BIT | VK_SHADER_STAGE_VERTEX_BIT | VK_SHADER_STAGE_FRAGMENT_BIT;

static uint64_t hash_shaders(void)
{
    uint64_t hash = 0;
    for (size_t i = 0; i < sizeof shaders / sizeof *shaders; i++)
        hash = hash_u64(hash) ^ checksum(shaders[i].code, shaders[i].bytes);
    return hash;
}

bool gpu_pipelines_create(gpu_device *gpu)
{
    VkPushConstantRange range = {all_stages, 0, sizeof gpu->push};
    VkPipelineLayoutCreateInfo layout = {VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, .pushConstantRangeCount = 1,
                                         .pPushConstantRanges = &range};
    if (!gpu_check(gpu, gpu->vk.CreatePipelineLayout(gpu->handle, &layout, NULL, &gpu->layout),
                   "make a pipeline layout"))
        return false;
    /* No attachments: fragments go to the visibility buffer by atomics. */
    VkSubpassDescription subpass = {.pipelineBindPoint = VK_PIPELINE_BIND_POINT_GRAPHICS};
    VkRenderPassCreateInfo pass = {VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO, .subpassCount = 1,
                                   .pSubpasses = &subpass};
    if (gpu->adapter.can_rasterize)
        gpu_check(gpu, gpu->vk.CreateRenderPass(gpu->handle, &pass, NULL, &gpu->render_pass), "make a render pass");
    gpu->shaders_hash = hash_shaders();
    return gpu_cache_load(gpu);
}

static VkPipelineShaderStageCreateInfo load_stage(gpu_device *gpu, const shader *source, VkShaderStageFlagBits stage)
{
    VkPipelineShaderStageCreateInfo loaded = {VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO, .stage = stage,
                                              .pName = "main"};
    VkShaderModuleCreateInfo module = {VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, .codeSize = source->bytes,
                                       .pCode = source->code};
    gpu_check(gpu, gpu->vk.CreateShaderModule(gpu->handle, &module, NULL, &loaded.module), "load a shader");
    return loaded;
}

static void make_compute(gpu_device *gpu, int pipeline)
{
    VkComputePipelineCreateInfo create = {VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
                                          .stage = load_stage(gpu, &shaders[pipeline], VK_SHADER_STAGE_COMPUTE_BIT),
                                          .layout = gpu->layout};
    /* Constant 0 is the narrowest workgroup that fills a subgroup. Devices hold only so many workgroups at once, which
     * makes narrower ones than this a loss. */
    uint32_t narrow_group = MIN(MAX(gpu->adapter.subgroup_size, 32), GROUP_SIZE);
    create.stage.pSpecializationInfo = &(VkSpecializationInfo){
        1, &(VkSpecializationMapEntry){0, 0, sizeof narrow_group}, sizeof narrow_group, &narrow_group};
    if (!gpu_failed(gpu))
        gpu_check(gpu,
                  gpu->vk.CreateComputePipelines(gpu->handle, gpu->cache, 1, &create, NULL, &gpu->pipelines[pipeline]),
                  "compile a shader");
    gpu->vk.DestroyShaderModule(gpu->handle, create.stage.module, NULL);
}

static void make_graphics(gpu_device *gpu)
{
    VkPipelineShaderStageCreateInfo stages[] = {
        load_stage(gpu, &shaders[PIPELINE_HARDWARE], VK_SHADER_STAGE_VERTEX_BIT),
        load_stage(gpu, &shaders[PIPELINE_HARDWARE + 1], VK_SHADER_STAGE_FRAGMENT_BIT)};
    VkPipelineVertexInputStateCreateInfo input = {.sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO};
    VkPipelineInputAssemblyStateCreateInfo assembly = {VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
                                                       .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST};
    VkPipelineViewportStateCreateInfo viewport = {VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO,
                                                  .viewportCount = 1, .scissorCount = 1};
    VkPipelineRasterizationStateCreateInfo raster = {VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO,
                                                     .lineWidth = 1};
    VkPipelineMultisampleStateCreateInfo samples = {VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
                                                    .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT};
    VkDynamicState changing[] = {VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR};
    VkPipelineDynamicStateCreateInfo dynamic = {VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO,
                                                .dynamicStateCount = 2, .pDynamicStates = changing};
    VkGraphicsPipelineCreateInfo create = {
        .sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
        .stageCount = 2,
        .pStages = stages,
        .pVertexInputState = &input,
        .pInputAssemblyState = &assembly,
        .pViewportState = &viewport,
        .pRasterizationState = &raster,
        .pMultisampleState = &samples,
        .pDynamicState = &dynamic,
        .layout = gpu->layout,
        .renderPass = gpu->render_pass,
    };
    if (!gpu_failed(gpu))
        gpu_check(gpu,
                  gpu->vk.CreateGraphicsPipelines(gpu->handle, gpu->cache, 1, &create, NULL,
                                                  &gpu->pipelines[PIPELINE_HARDWARE]),
                  "compile a shader");
    for (int i = 0; i < 2; i++)
        gpu->vk.DestroyShaderModule(gpu->handle, stages[i].module, NULL);
}

bool gpu_bind(gpu_device *gpu, int pipeline)
{
    bool draws = pipeline == PIPELINE_HARDWARE;
    if (!gpu->pipelines[pipeline] && draws) make_graphics(gpu);
    if (!gpu->pipelines[pipeline] && !draws) make_compute(gpu, pipeline);
    if (gpu_failed(gpu)) return false;
    gpu->vk.CmdBindPipeline(gpu->commands, draws ? VK_PIPELINE_BIND_POINT_GRAPHICS : VK_PIPELINE_BIND_POINT_COMPUTE,
                            gpu->pipelines[pipeline]);
    gpu->vk.CmdPushConstants(gpu->commands, gpu->layout, all_stages, 0, sizeof gpu->push, &gpu->push);
    return true;
}

void gpu_pipelines_destroy(gpu_device *gpu)
{
    const vulkan_library *vk = &gpu->vk;
    if (gpu->cache && !gpu_failed(gpu)) gpu_cache_save(gpu);
    for (int pipeline = 0; pipeline < PIPELINE_COUNT; pipeline++)
        vk->DestroyPipeline(gpu->handle, gpu->pipelines[pipeline], NULL);
    vk->DestroyPipelineCache(gpu->handle, gpu->cache, NULL);
    vk->DestroyRenderPass(gpu->handle, gpu->render_pass, NULL);
    vk->DestroyPipelineLayout(gpu->handle, gpu->layout, NULL);
}
