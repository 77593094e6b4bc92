/* Lists the devices, and opens the one asked for. */
#include "base/error.h"
#include "device/device.h"

uint32_t scree_devices_list(scree_device_info *infos, uint32_t capacity)
{
    if (capacity == 0) return 0;
    infos[0] = cpu_device_info();
    return 1 + vulkan_list_devices(infos + 1, capacity - 1);
}

scree_device_options scree_device_options_default(void) { return (scree_device_options){0}; }

scree_status device_create(const scree_context *context, const scree_device_options *options, device **out,
                           scree_error *error)
{
    *out = NULL;
    if ((unsigned)options->device > SCREE_DEVICE_VULKAN ||
        (unsigned)options->large_triangles > SCREE_LARGE_TRIANGLES_COMPUTE)
        return fail(error, SCREE_ERROR_ARGUMENT, "`device` or `large_triangles` has no such value");
    if (options->device != SCREE_DEVICE_CPU) TRY(vulkan_device_create(context, options, out, error));
    return *out ? SCREE_OK : cpu_device_create(context, out, error);
}
