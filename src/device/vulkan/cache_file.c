/* Keeps a device's compiled pipelines, and the verdict on its raster hardware, for the next run. */
#include "base/context.h"
#include "base/file.h"
#include "base/maths.h"
#include "device/vulkan/gpu.h"
#include "format/checksum.h"

enum { LARGEST_FILE = 256 << 20 };

/* The driver's data follows. Drivers trust it, so it is checked first. */
typedef struct cache_header {
    uint64_t checksum; /* Of all that follows. */
    uint64_t key;      /* Of the driver and the shaders. */
    uint64_t verdict;
} cache_header;

typedef struct cache_image {
    cache_header *header;
    size_t bytes;
} cache_image;

static uint64_t cache_key(const gpu_device *gpu)
{
    const VkPhysicalDeviceProperties *properties = &gpu->adapter.properties;
    return hash_u64(gpu->shaders_hash ^ properties->driverVersion) ^
           checksum(properties->pipelineCacheUUID, VK_UUID_SIZE);
}

static uint64_t image_checksum(cache_image image)
{
    return checksum(&image.header->key, image.bytes - sizeof image.header->checksum);
}

static bool cache_path(const gpu_device *gpu, char path[PATH_MAX])
{
    const char *folder = gpu->base.context->cache_folder;
    return folder[0] && snprintf(path, PATH_MAX, "%s/vulkan-%04x-%04x.bin", folder, gpu->adapter.properties.vendorID,
                                 gpu->adapter.properties.deviceID) < PATH_MAX;
}

bool gpu_cache_load(gpu_device *gpu)
{
    VkPipelineCacheCreateInfo create = {.sType = VK_STRUCTURE_TYPE_PIPELINE_CACHE_CREATE_INFO};
    cache_image image = {0};
    char path[PATH_MAX];
    input_file file;
    if (cache_path(gpu, path) && input_open(&file, path, NULL) == SCREE_OK) {
        image.bytes = file.size;
        if (file.size >= sizeof *image.header && file.size <= LARGEST_FILE)
            image.header = memory_take(gpu->base.context, image.bytes, 1);
        if (image.header && input_read(&file, 0, image.header, image.bytes, NULL) == SCREE_OK &&
            image.header->checksum == image_checksum(image) && image.header->key == cache_key(gpu) &&
            image.header->verdict <= HARDWARE_FASTER) {
            gpu->verdict = gpu->cached_verdict = (hardware_verdict)image.header->verdict;
            create.initialDataSize = gpu->cached_bytes = image.bytes - sizeof *image.header;
            create.pInitialData = image.header + 1;
        }
        input_close(&file);
    }
    VkResult result = gpu->vk.CreatePipelineCache(gpu->handle, &create, NULL, &gpu->cache);
    memory_release(gpu->base.context, image.header);
    return gpu_check(gpu, result, "make a pipeline cache");
}

static scree_status write_image(FILE *stream, const void *argument, scree_error *error)
{
    (void)error;
    const cache_image *image = argument;
    fwrite(image->header, 1, image->bytes, stream);
    return SCREE_OK;
}

void gpu_cache_save(gpu_device *gpu)
{
    char path[PATH_MAX];
    size_t bytes = 0;
    if (!cache_path(gpu, path) || gpu->vk.GetPipelineCacheData(gpu->handle, gpu->cache, &bytes, NULL) != VK_SUCCESS ||
        (bytes == gpu->cached_bytes && gpu->verdict == gpu->cached_verdict))
        return;
    cache_header *header = memory_take(gpu->base.context, sizeof *header + bytes, 1);
    if (header && gpu->vk.GetPipelineCacheData(gpu->handle, gpu->cache, &bytes, header + 1) == VK_SUCCESS &&
        folder_make(gpu->base.context->cache_folder)) {
        cache_image image = {header, sizeof *header + bytes};
        *header = (cache_header){0, cache_key(gpu), gpu->verdict};
        header->checksum = image_checksum(image);
        file_write_whole(path, write_image, &image, NULL);
    }
    memory_release(gpu->base.context, header);
}
