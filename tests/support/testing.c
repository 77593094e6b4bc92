#include "support/testing.h"

#include <ftw.h>
#include <stdio.h>

static char scratch_folder[256];

void test_failed(const char *file, int line, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vprint_error(format, arguments);
    va_end(arguments);
    print_error("\n");
    _fail(file, line);
    abort();
}

int context_set_up(void **state) { return scree_context_create(NULL, (scree_context **)state, NULL) != SCREE_OK; }

int context_tear_down(void **state)
{
    scree_context_destroy(*state);
    return 0;
}

/* SplitMix64 (Steele, Lea and Flood). */
uint32_t random_bits(uint64_t *state)
{
    uint64_t z = *state += 0x9e3779b97f4a7c15u;
    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9u;
    z = (z ^ z >> 27) * 0x94d049bb133111ebu;
    return (uint32_t)((z ^ z >> 31) >> 32);
}

double random_between(uint64_t *state, double low, double high)
{
    return low + (high - low) * random_bits(state) * 0x1p-32;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status, (void)kind, (void)place;
    return remove(path);
}

static void remove_scratch(void) { nftw(scratch_folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS); }

scratch_path scratch(const char *name)
{
    if (!scratch_folder[0]) {
        snprintf(scratch_folder, sizeof scratch_folder, "%s/scree-test-XXXXXX", P_tmpdir);
        CHECK(mkdtemp(scratch_folder), "cannot make %s", scratch_folder);
        atexit(remove_scratch);
    }
    scratch_path path;
    snprintf(path.text, sizeof path.text, "%s/%s", scratch_folder, name);
    return path;
}
