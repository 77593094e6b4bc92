#include "base/context.h"

#include "base/error.h"
#include "base/maths.h"
#include "base/memory.h"
#include "base/system.h"
#include "base/thread_pool.h"

#include <stdarg.h>
#include <stdio.h>

#define LEAST_MEMORY_BYTES (2 * PROCESS_BYTES)
#define DEFAULT_CACHE_BYTES ((uint64_t)8 << 30)
/* Beyond this the page cache serves about as well, and gives way when the memory is needed. */
#define MOST_SPILL_ALLOWANCE ((size_t)48 << 20)

const char *scree_version(void) { return SCREE_VERSION; }

scree_context_options scree_context_options_default(void) { return (scree_context_options){0}; }

static scree_status check_options(const scree_context_options *options, scree_error *error)
{
    if (options->threads > SCREE_MAX_THREADS)
        return fail(error, SCREE_ERROR_LIMIT, "%u threads: the limit is %d", options->threads, SCREE_MAX_THREADS);
    if (options->memory_bytes && options->memory_bytes < LEAST_MEMORY_BYTES)
        return fail(error, SCREE_ERROR_LIMIT, "the memory cap must be at least %zu MiB", LEAST_MEMORY_BYTES >> 20);
    if (!options->hooks.allocate != !options->hooks.release)
        return fail(error, SCREE_ERROR_ARGUMENT, "give both the allocate and the release hook, or neither");
    if ((unsigned)options->instructions > system_best_instructions())
        return fail(error, SCREE_ERROR_UNSUPPORTED, "this processor lacks the instruction set that was asked for");
    return SCREE_OK;
}

scree_status scree_context_create(const scree_context_options *options, scree_context **out, scree_error *error)
{
    *out = NULL;
    scree_context_options chosen = options ? *options : scree_context_options_default();
    TRY(check_options(&chosen, error));

    scree_context settings = {
        .hooks = chosen.hooks,
        .threads = chosen.threads ? chosen.threads : system_core_count(),
        .instructions = chosen.instructions ? chosen.instructions : system_best_instructions(),
        .cache_bytes = chosen.cache_bytes ? chosen.cache_bytes : DEFAULT_CACHE_BYTES,
        .memory_bytes = chosen.memory_bytes ? chosen.memory_bytes : system_free_memory() / 2,
    };
    if (!system_cache_folder(chosen.cache_folder, settings.cache_folder) ||
        !system_scratch_folder(chosen.scratch_folder, settings.scratch_folder))
        return fail(error, SCREE_ERROR_LIMIT, "the name of the cache or scratch folder is too long");
    if (!settings.hooks.allocate) {
        settings.hooks.allocate = system_allocate;
        settings.hooks.release = system_release;
    }
    scree_context *context = memory_take(&settings, 1, sizeof *context);
    if (!context) return fail_memory(error);
    *context = settings;
    context->own.spill_allowance = MIN(context->memory_bytes / 8, MOST_SPILL_ALLOWANCE);
    context->own.unspent_bytes = context->memory_bytes - MIN(context->memory_bytes, PROCESS_BYTES);
    context->spill_allowance = &context->own.spill_allowance;
    context->unspent_bytes = chosen.memory_bytes ? &context->own.unspent_bytes : NULL;
    context->own.journals = (journal_shelf){.lock = PTHREAD_MUTEX_INITIALIZER};
    context->journals = &context->own.journals;

    if (context->threads > 1 && !context->hooks.run_tasks) {
        context->pool = thread_pool_create(context, context->threads - 1);
        if (!context->pool) {
            scree_context_destroy(context);
            return fail_memory(error);
        }
    }
    *out = context;
    return SCREE_OK;
}

void scree_context_destroy(scree_context *context)
{
    if (!context) return;
    thread_pool_destroy(context, context->pool);
    context->hooks.release(context->hooks.user, context);
}

scree_context context_within(const scree_context *context, size_t bytes_per_thread)
{
    scree_context copy;
    memcpy(&copy, context, offsetof(scree_context, own));
    copy.threads = (uint32_t)CLAMP(context->memory_bytes / 3 / bytes_per_thread, 1, context->threads);
    return copy;
}

uint32_t scree_context_threads(const scree_context *context) { return context->threads; }

scree_instructions scree_context_instructions(const scree_context *context) { return context->instructions; }

void context_log(const scree_context *context, const char *format, ...)
{
    char message[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    journal *notes = journal_find(context);
    if (notes) notes->out_of_memory |= !text_list_add(context, &notes->messages, message, strlen(message));
    if (context->hooks.log) context->hooks.log(context->hooks.user, message);
}

scree_status context_progress(const scree_context *context, const char *stage, double fraction, scree_error *error)
{
    const scree_hooks *hooks = &context->hooks;
    if (hooks->progress) hooks->progress(hooks->user, stage, fraction);
    if (hooks->cancelled && hooks->cancelled(hooks->user)) return fail(error, SCREE_ERROR_CANCELLED, "cancelled");
    return SCREE_OK;
}
