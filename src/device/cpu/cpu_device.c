/* The device that runs kernels on the context's threads. Commands run as they are given. */
#include "base/context.h"
#include "base/error.h"
#include "base/jobs.h"
#include "base/maths.h"
#include "base/system.h"
#include "device/cpu/queues.h"
#include "device/cpu/tiles.h"

/* Taking a block waits for the thread's pending stores, so long queues hand out larger ones. */
enum { SMALL_BLOCK = 64, LARGE_BLOCK = 256, LONG_QUEUE = 1 << 15 };

typedef struct cpu_device {
    device base;
    const cpu_kernels *kernels;
    cpu_worker *workers;
    tile_grid tiles;
    bool out_of_memory;
    double last_mark_ms, pass_ms[SCREE_PASS_COUNT];
} cpu_device;

typedef struct dispatch_job {
    cpu_device *cpu;
    kernel_id kernel;
    pass_args pass;
} dispatch_job;

static scree_status create_buffer(device *base, size_t bytes, void *host, device_buffer *out, scree_error *error)
{
    void *owned = host ? NULL : memory_take(base->context, bytes, 1);
    *out = host || owned ? (device_buffer){host ? host : owned, bytes, owned} : (device_buffer){0};
    return out->address ? SCREE_OK : fail_memory(error);
}

static void destroy_buffer(device *base, device_buffer *buffer)
{
    memory_release(base->context, buffer->owned);
    *buffer = (device_buffer){0};
}

static void *stage(device *base, const device_buffer *buffer, size_t offset, size_t bytes)
{
    (void)base, (void)bytes;
    return (char *)buffer->address + offset;
}

static void fetch(device *base, const device_buffer *buffer, size_t offset, size_t bytes, void *into)
{
    const void *from = stage(base, buffer, offset, bytes);
    if (from != into) memcpy(into, from, bytes);
}

static void fill(device *base, const device_buffer *buffer, size_t offset, size_t bytes, int32_t word)
{
    word_type *filled = stage(base, buffer, offset, bytes);
    for (size_t i = 0; i < bytes / sizeof word; i++)
        filled[i] = word;
}

static void copy(device *base, const device_buffer *from, const device_buffer *to, size_t bytes)
{
    fetch(base, from, 0, bytes, to->address);
}

static void set_frame(device *base, const frame_args *frame, bool new_target)
{
    cpu_device *cpu = (cpu_device *)base;
    for (cpu_worker *worker = cpu->workers; worker < cpu->workers + base->context->threads; worker++) {
        worker->frame = *frame;
        worker->frame.cursors.at = worker->cursors;
    }
    if (new_target && !tiles_reset(&cpu->tiles, frame->target_width, frame->target_height)) cpu->out_of_memory = true;
    cpu->last_mark_ms = system_milliseconds();
}

bool take_queue_block(const frame_args *frame, int queue)
{
    word_type *length = &frame->counters.at[COUNTER_LENGTHS + queue];
    int so_far = __atomic_load_n(length, __ATOMIC_RELAXED), block = so_far < LONG_QUEUE ? SMALL_BLOCK : LARGE_BLOCK;
    if (so_far > INT32_MAX / 2) return false;
    int first = __atomic_fetch_add(length, block, __ATOMIC_RELAXED);
    if (first >= frame->capacities[queue]) {
        /* Each refusal counts as one append of a few lanes, and not as a whole block. */
        __atomic_fetch_sub(length, block - 4, __ATOMIC_RELAXED);
        return false;
    }
    frame->cursors.at[CURSOR_NEXT + queue] = first;
    frame->cursors.at[CURSOR_END + queue] = MIN(first + block, frame->capacities[queue]);
    return true;
}

/* Blanks what is left of each thread's blocks, and adds up the counters. */
static void settle_cursors(cpu_device *cpu)
{
    const frame_args *frame = &cpu->workers->frame;
    word_type *counters = frame->counters.at;
    for (cpu_worker *worker = cpu->workers; worker < cpu->workers + cpu->base.context->threads; worker++) {
        for (int queue = 0; queue < QUEUE_COUNT; queue++) {
            size_t next = (size_t)worker->cursors[CURSOR_NEXT + queue],
                   end = (size_t)worker->cursors[CURSOR_END + queue], size = (size_t)queue_item_words(queue);
            if (next < end) memset(frame->queues[queue].at + next * size, 0, (end - next) * size * sizeof(word_type));
        }
        for (int work = 0; work < WORK_COUNT; work++)
            counters[COUNTER_WORK + work] =
                (int32_t)((uint32_t)counters[COUNTER_WORK + work] + (uint32_t)worker->cursors[CURSOR_WORK + work]);
        memset(worker->cursors, 0, sizeof worker->cursors);
    }
    for (int queue = 0; queue < QUEUE_COUNT; queue++)
        if (counters[COUNTER_LENGTHS + queue] > frame->capacities[queue]) {
            counters[COUNTER_NEEDED + queue] = MAX(counters[COUNTER_NEEDED + queue], counters[COUNTER_LENGTHS + queue]);
            counters[COUNTER_INCOMPLETE] = 1;
        }
}

static int queue_length(const frame_args *frame, int queue)
{
    return MIN(frame->counters.at[COUNTER_LENGTHS + queue], frame->capacities[queue]);
}

static void run_items(void *argument, size_t begin, size_t end, uint32_t worker)
{
    const dispatch_job *job = argument;
    job->cpu->kernels->run[job->kernel](&job->cpu->workers[worker].frame, job->pass, (int)begin, (int)end);
}

static void dispatch(device *base, kernel_id kernel, pass_args pass, int items)
{
#define KERNEL_GRAIN(name, grain) grain,
    static const size_t grains[] = {EACH_KERNEL(KERNEL_GRAIN)};
    cpu_device *cpu = (cpu_device *)base;
    size_t count = (size_t)(items == ITEMS_IN_QUEUE ? queue_length(&cpu->workers->frame, pass.from) : items);
    if (pass.deeper) cpu->workers->frame.counters.at[COUNTER_LENGTHS + pass.spent] = 0;
    if (count == 0 || cpu->out_of_memory) return;
    size_t grain = MAX(grains[kernel], count / (32 * (size_t)base->context->threads));
    jobs_for(base->context, count, grain, run_items, &(dispatch_job){cpu, kernel, pass});
    if (items == ITEMS_IN_QUEUE) settle_cursors(cpu);
}

static void rasterize(device *base, pass_args pass, const device_buffer *visibility)
{
    (void)visibility;
    cpu_device *cpu = (cpu_device *)base;
    const frame_args *frame = &cpu->workers->frame;
    word_type *counters = frame->counters.at;
    /* A frame whose queues overflowed is run again, so its picture need not be drawn. */
    bool overflowed = false;
    for (int queue = 0; queue < QUEUE_COUNT; queue++)
        overflowed |= counters[COUNTER_NEEDED + queue] != 0;
    int end = overflowed ? counters[COUNTER_RASTERIZED] : queue_length(frame, QUEUE_VISIBLE);
    if (!cpu->out_of_memory)
        cpu->out_of_memory = !tiles_draw(&cpu->tiles, counters[COUNTER_RASTERIZED], end, !pass.late);
    counters[COUNTER_RASTERIZED] = end;
    settle_cursors(cpu);
}

static void mark(device *base, scree_pass pass)
{
    cpu_device *cpu = (cpu_device *)base;
    double now = system_milliseconds();
    cpu->pass_ms[pass] += now - cpu->last_mark_ms;
    cpu->last_mark_ms = now;
}

static scree_status finish(device *base, double *pass_ms, scree_error *error)
{
    cpu_device *cpu = (cpu_device *)base;
    for (int pass = 0; pass < SCREE_PASS_COUNT && pass_ms; pass++)
        pass_ms[pass] += cpu->pass_ms[pass];
    memset(cpu->pass_ms, 0, sizeof cpu->pass_ms);
    bool failed = cpu->out_of_memory;
    cpu->out_of_memory = false;
    return failed ? fail_memory(error) : SCREE_OK;
}

static void destroy(device *base)
{
    cpu_device *cpu = (cpu_device *)base;
    tiles_release(&cpu->tiles);
    memory_release(base->context, cpu->workers);
    memory_release(base->context, cpu);
}

scree_device_info cpu_device_info(void) { return (scree_device_info){.kind = SCREE_DEVICE_KIND_CPU, .name = "CPU"}; }

scree_status cpu_device_create(const scree_context *context, device **out, scree_error *error)
{
    cpu_device *cpu = memory_take(context, 1, sizeof *cpu);
    cpu_worker *workers = memory_take_zeroed(context, context->threads, sizeof *workers);
    if (!cpu || !workers) {
        memory_release(context, cpu);
        memory_release(context, workers);
        return fail_memory(error);
    }
    const cpu_kernels *kernels = FOR_INSTRUCTIONS(context, cpu_kernels);
    *cpu = (cpu_device){
        .base = {context, cpu_device_info(), UINT64_MAX, destroy, create_buffer, destroy_buffer, stage, fetch, fill,
                 copy, set_frame, dispatch, rasterize, mark, finish},
        .kernels = kernels,
        .workers = workers,
        .tiles = {.context = context, .kernels = kernels, .workers = workers, .memory = arena_make(context)},
    };
    *out = &cpu->base;
    return SCREE_OK;
}
