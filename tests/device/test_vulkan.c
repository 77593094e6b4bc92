/* Choosing a Vulkan device, its cache, what it is sent, and its failures, which are staged through its function table.
 */
#include "support/studio.h"

#include "base/system.h"
#include "device/vulkan/gpu.h"
#include "render/renderer.h"

#include <glob.h>

static const scree_device_options compute = {SCREE_DEVICE_VULKAN, 0, SCREE_LARGE_TRIANGLES_COMPUTE};

static vulkan_library real;
static int allocations_left, submissions;
static size_t bytes_copied;

static VkResult scarce_memory(VkDevice handle, const VkMemoryAllocateInfo *info, const VkAllocationCallbacks *callbacks,
                              VkDeviceMemory *out)
{
    return allocations_left-- == 0 ? VK_ERROR_OUT_OF_DEVICE_MEMORY : real.AllocateMemory(handle, info, callbacks, out);
}

static VkResult lost_while_waiting(VkQueue queue)
{
    real.QueueWaitIdle(queue);
    return VK_ERROR_DEVICE_LOST;
}

static VkResult counted_submit(VkQueue queue, uint32_t count, const VkSubmitInfo *submits, VkFence fence)
{
    submissions++;
    return real.QueueSubmit(queue, count, submits, fence);
}

static void counted_copy(VkCommandBuffer commands, VkBuffer from, VkBuffer to, uint32_t count,
                         const VkBufferCopy *regions)
{
    bytes_copied += regions->size;
    real.CmdCopyBuffer(commands, from, to, count, regions);
}

static gpu_device *use_vulkan(studio *set, scree_device_options options)
{
    studio_use_device(set, options);
    gpu_device *gpu = (gpu_device *)set->renderer->device;
    real = gpu->vk;
    return gpu;
}

static void test_the_validation_layers_are_installed(void **state)
{
    (void)state;
    const char *cause;
    CHECK(system_find_symbol("libVkLayer_khronos_validation.so", "vkGetInstanceProcAddr", &cause), "%s", cause);
}

static void test_devices_are_listed_and_chosen(void **state)
{
    scree_device_info infos[SCREE_MAX_DEVICES];
    uint32_t count = scree_devices_list(infos, SCREE_MAX_DEVICES);
    CHECK(count >= 2 && infos[0].kind == SCREE_DEVICE_KIND_CPU, "%u devices", count);
    studio set = studio_open(*state);
    bool has_gpu = false;
    for (uint32_t i = 1; i < count; i++) {
        if (infos[i].problem[0]) continue;
        has_gpu |= infos[i].kind < SCREE_DEVICE_KIND_SOFTWARE_VULKAN;
        studio_use_device(&set, (scree_device_options){SCREE_DEVICE_VULKAN, i, SCREE_LARGE_TRIANGLES_COMPUTE});
        assert_string_equal(scree_renderer_device(set.renderer).name, infos[i].name);
    }
    studio_use_device(&set, scree_device_options_default());
    scree_device_kind kind = scree_renderer_device(set.renderer).kind;
    CHECK(kind < SCREE_DEVICE_KIND_SOFTWARE_VULKAN && (kind != SCREE_DEVICE_KIND_CPU) == has_gpu, "auto took kind %d",
          kind);

    scree_renderer *renderer;
    scree_error error;
    assert_int_equal(
        scree_renderer_create(set.scene, &(scree_device_options){SCREE_DEVICE_VULKAN, count, 0}, &renderer, &error),
        SCREE_ERROR_UNSUPPORTED);
    CHECK(!renderer && strstr(error.message, "no Vulkan device"), "%s", error.message);
    studio_close(&set);
}

static void test_a_frame_is_one_submission_and_edits_are_sparse(void **state)
{
    model ball = model_build(*state, shape_ball(8, 0.1));
    studio set = studio_open(*state);
    uint64_t seed = 1;
    studio_scatter(&set, &ball, 20000, 100, 1, &seed);
    gpu_device *gpu = use_vulkan(&set, compute);
    scree_view view = view_from(xyz(0, 0, 120), xyz(0, 0, 0), 64, 48);
    studio_draw_views(&set, &view, 1);

    gpu->vk.QueueSubmit = counted_submit;
    gpu->vk.CmdCopyBuffer = counted_copy;
    scree_transform nudged = set.instances[7].transform;
    nudged.m[0][3] += 0.5;
    studio_move(&set, 7, nudged);
    studio_draw_views(&set, &view, 1);
    CHECK(submissions == 1 && bytes_copied < 32 << 10, "%d submissions copied %zu bytes", submissions, bytes_copied);
    studio_close(&set);
    model_release(&ball);
}

static void test_failures_are_reported(void **state)
{
    model ball = model_build(*state, shape_ball(24, 0.1));
    studio set = studio_open(*state);
    studio_add(&set, &ball, scree_transform_identity());
    scree_view view = view_from(xyz(0, 0, 2), xyz(0, 0, 0), 32, 24);
    view.error_px = 0;
    scree_error error;
    int failures = 0;
    for (;; failures++) {
        use_vulkan(&set, compute)->vk.AllocateMemory = scarce_memory;
        allocations_left = failures;
        if (scree_renderer_draw(set.renderer, &view, 1, NULL, NULL, &error) == SCREE_OK) break;
        CHECK(error.status == SCREE_ERROR_MEMORY && strstr(error.message, "memory is exhausted"), "%s", error.message);
    }
    CHECK(failures > 20 && allocations_left >= 0, "allocation %d failed unnoticed", failures);

    use_vulkan(&set, compute)->vk.QueueWaitIdle = lost_while_waiting;
    for (int frame = 0; frame < 2; frame++) {
        assert_int_equal(scree_renderer_draw(set.renderer, &view, 1, NULL, NULL, &error), SCREE_ERROR_DEVICE);
        CHECK(strstr(error.message, "was lost") && strstr(error.message, scree_renderer_device(set.renderer).name),
              "%s", error.message);
    }
    studio_close(&set);
    model_release(&ball);
}

static void test_the_cache_is_used_unless_damaged(void **state)
{
    (void)state;
    scratch_path folder = scratch("deep/cache");
    scree_context *context;
    CHECK_OK(scree_context_create(&(scree_context_options){.cache_folder = folder.text}, &context, &error));
    studio set = studio_open(context);
    const scree_device_options measured = {.device = SCREE_DEVICE_VULKAN};
    gpu_device *gpu = use_vulkan(&set, measured);
    hardware_verdict verdict = gpu->verdict;
    CHECK(gpu->cached_verdict == HARDWARE_UNMEASURED && verdict != HARDWARE_UNMEASURED,
          "the hardware was not measured");
    gpu = use_vulkan(&set, measured);
    CHECK(gpu->cached_verdict == verdict && gpu->cached_bytes > 0, "the cache was not read");

    studio_use_device(&set, (scree_device_options){.device = SCREE_DEVICE_CPU});
    glob_t files;
    CHECK(glob(scratch("deep/cache/*").text, 0, NULL, &files) == 0 && files.gl_pathc == 1,
          "there is not one cache file");
    FILE *file = fopen(files.gl_pathv[0], "ab");
    CHECK(file && fputc(0, file) == 0 && fclose(file) == 0, "cannot damage the cache");
    globfree(&files);
    CHECK(use_vulkan(&set, measured)->cached_bytes == 0, "a damaged cache reached the driver");
    studio_close(&set);
    scree_context_destroy(context);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_the_validation_layers_are_installed),
        cmocka_unit_test(test_devices_are_listed_and_chosen),
        cmocka_unit_test(test_a_frame_is_one_submission_and_edits_are_sparse),
        cmocka_unit_test(test_failures_are_reported),
        cmocka_unit_test(test_the_cache_is_used_unless_damaged),
    };
    return cmocka_run_group_tests(tests, context_set_up, context_tear_down);
}
