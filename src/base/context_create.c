/* Making and destroying a context. */
#include "base/context.h"
#include "base/error.h"
#include "base/maths.h"
#include "base/memory.h"
#include "base/system.h"
#include "base/thread_pool.h"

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
