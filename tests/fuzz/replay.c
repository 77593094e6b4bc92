/* Stands in for libFuzzer in an ordinary build. Each seed must be sound, or fuzzing would reach little. */
#include "fuzz/fuzz.h"

#include <glob.h>

int main(int count, char **arguments)
{
    glob_t paths;
    CHECK(count == 2 && glob(arguments[1], 0, NULL, &paths) == 0, "give one pattern that matches some files");
    scree_context *context = context_with(1, SCREE_INSTRUCTIONS_BEST);
    for (char **path = paths.gl_pathv; *path; path++) {
        file_content input = load_file(*path);
        CHECK(try_input(context, (const uint8_t *)input.bytes, input.size), "%s is refused", *path);
        free(input.bytes);
    }
    scree_context_destroy(context);
    globfree(&paths);
    return 0;
}
