/* What a frame needs from the hardware that runs it: buffers, dispatches and rasterization.
 *
 * Commands take effect in the order given, by the time of the next `fetch` or `finish`. They cannot fail on their own:
 * a failure sticks, and `finish` reports it. */
#ifndef SCREE_DEVICE_DEVICE_H
#define SCREE_DEVICE_DEVICE_H

#include "kernels/frame_layout.h"
#include "kernels/kernel_list.h"
#include "scree/render.h"

#define KERNEL_ID(name, grain) KERNEL_##name,
typedef enum kernel_id { EACH_KERNEL(KERNEL_ID) KERNEL_COUNT } kernel_id;
#undef KERNEL_ID

/* As a dispatch's item count: as many as the queue `pass.from` holds when the dispatch runs. */
enum { ITEMS_IN_QUEUE = -1 };

/* Empty when zeroed. */
typedef struct device_buffer {
    void *address; /* For kernels. */
    size_t bytes;
    void *owned; /* The device's own record. */
} device_buffer;

typedef struct device device;

struct device {
    const scree_context *context;
    scree_device_info info;
    uint64_t largest_buffer; /* Bytes. */
    void (*destroy)(device *);

    /* With `host`, which must then outlive the buffer, a device that can reach it uses it in place. */
    scree_status (*create_buffer)(device *, size_t bytes, void *host, device_buffer *out, scree_error *error);
    void (*destroy_buffer)(device *, device_buffer *buffer);
    /* Memory to write before the next command, which becomes that part of the buffer. NULL after a failure. */
    void *(*stage)(device *, const device_buffer *buffer, size_t offset, size_t bytes);
    void (*fetch)(device *, const device_buffer *buffer, size_t offset, size_t bytes, void *into);
    void (*fill)(device *, const device_buffer *buffer, size_t offset, size_t bytes, int32_t word);
    void (*copy)(device *, const device_buffer *from, const device_buffer *to, size_t bytes);

    /* For the dispatches that follow. `new_target` says that the target is not the one that was last rasterized. */
    void (*set_frame)(device *, const frame_args *frame, bool new_target);
    void (*dispatch)(device *, kernel_id kernel, pass_args pass, int items);
    /* Draws the visible clusters that are not yet drawn, onto an empty target in the first pass, and leaves level 0
     * of the depth pyramid. */
    void (*rasterize)(device *, pass_args pass, const device_buffer *visibility);

    /* The time since the last mark, or since `set_frame`, counts toward `pass`. */
    void (*mark)(device *, scree_pass pass);
    /* Adds the marked times to `pass_ms`, which may be NULL. */
    scree_status (*finish)(device *, double *pass_ms, scree_error *error);
};

scree_status device_create(const scree_context *context, const scree_device_options *options, device **out,
                           scree_error *error);

scree_device_info cpu_device_info(void);
scree_status cpu_device_create(const scree_context *context, device **out, scree_error *error);

/* Fills up to `capacity` and returns the number filled. When there is no Vulkan, one entry says why. */
uint32_t vulkan_list_devices(scree_device_info *infos, uint32_t capacity);
/* With SCREE_DEVICE_AUTO, succeeds with *out NULL when there is no usable GPU. */
scree_status vulkan_device_create(const scree_context *context, const scree_device_options *options, device **out,
                                  scree_error *error);

void device_write(device *target, const device_buffer *buffer, size_t offset, const void *data, size_t bytes);

/* Makes the buffer hold at least `bytes`, keeping the first `kept_bytes`. One that keeps any grows by doubling. */
scree_status device_reserve(device *target, device_buffer *buffer, size_t bytes, size_t kept_bytes, scree_error *error);

static inline words buffer_words(const device_buffer *buffer) { return (words){buffer->address}; }

static inline int queue_item_words(int queue)
{
    if (queue >= QUEUE_HARDWARE) return PIECE_WORDS;
    return queue == QUEUE_PLACEMENTS ? PLACEMENT_WORDS : queue == QUEUE_VISIBLE ? VISIBLE_WORDS : ITEM_WORDS;
}

#endif
