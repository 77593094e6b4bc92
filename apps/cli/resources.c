#include "resources.h"

#include "failure.h"
#include "text.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Scratch files are first made when memory runs out, which can be long after the start. */
static scree_status check_scratch(const char *folder, scree_error *error)
{
    struct stat found;
    int problem = stat(folder, &found) != 0 ? errno : S_ISDIR(found.st_mode) ? 0 : ENOTDIR;
    if (!problem && access(folder, W_OK | X_OK) != 0) problem = errno;
    return problem ? FAIL(error, SCREE_ERROR_IO, "--scratch %s: %s", folder, strerror(problem)) : SCREE_OK;
}

scree_status resources_check(const request *asked, scree_error *error)
{
    if (asked->no_cache && asked->cache_bytes) return FAIL_USAGE(error, "give --cache-size or --no-cache, not both");
    if (asked->memory_bytes && asked->memory_bytes <= asked->picture_bytes)
        return FAIL_USAGE(error, "--memory is too small: at this resolution an output alone takes %s",
                          phrase_bytes(asked->picture_bytes).text);
    return asked->scratch ? check_scratch(asked->scratch, error) : SCREE_OK;
}

scree_context_options resources_options(const request *asked)
{
    scree_context_options options = scree_context_options_default();
    options.threads = (uint32_t)asked->threads;
    options.instructions = (scree_instructions)asked->instructions.index;
    if (asked->memory_bytes) options.memory_bytes = asked->memory_bytes - asked->picture_bytes;
    if (asked->default_scratch[0]) options.scratch_folder = asked->default_scratch;
    if (asked->scratch) options.scratch_folder = asked->scratch;
    if (asked->no_cache) options.cache_folder = "";
    options.cache_bytes = asked->cache_bytes;
    return options;
}
