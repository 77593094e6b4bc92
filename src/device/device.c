#include "device/device.h"

#include "base/error.h"
#include "base/maths.h"

void device_write(device *target, const device_buffer *buffer, size_t offset, const void *data, size_t bytes)
{
    void *staged = bytes ? target->stage(target, buffer, offset, bytes) : NULL;
    if (staged && staged != data) memcpy(staged, data, bytes);
}

scree_status device_reserve(device *target, device_buffer *buffer, size_t bytes, size_t kept_bytes, scree_error *error)
{
    if (bytes <= buffer->bytes) return SCREE_OK;
    if (kept_bytes == 0) target->destroy_buffer(target, buffer);
    device_buffer grown;
    TRY(target->create_buffer(target, MAX(bytes, 2 * buffer->bytes), NULL, &grown, error));
    if (kept_bytes) target->copy(target, buffer, &grown, kept_bytes);
    target->destroy_buffer(target, buffer);
    *buffer = grown;
    return SCREE_OK;
}
