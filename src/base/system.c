#include "base/system.h"

#include <dlfcn.h>
#include <limits.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

enum { ALIGNMENT = 64, MAPPED_BYTES = 1 << 20, HUGE_PAGE_BYTES = 2 << 20 };

/* Lies just below each block. */
typedef struct block_header {
    void *start;
    size_t mapped_bytes; /* 0 for a block from the heap. */
} block_header;

uint32_t system_core_count(void)
{
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? (uint32_t)CPU_COUNT(&cores) : 1;
}

scree_instructions system_best_instructions(void)
{
#ifdef __x86_64__
    bool avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") && __builtin_cpu_supports("bmi2");
    if (avx2 && __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw") &&
        __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl"))
        return SCREE_INSTRUCTIONS_AVX512;
    if (avx2) return SCREE_INSTRUCTIONS_AVX2;
#endif
    return SCREE_INSTRUCTIONS_BASELINE;
}

bool system_cache_folder(const char *given, char *folder)
{
    /* The XDG Base Directory Specification has relative paths ignored. */
    const char *base = secure_getenv("XDG_CACHE_HOME"), *home = secure_getenv("HOME");
    int length = given                    ? snprintf(folder, PATH_MAX, "%s", given)
                 : base && base[0] == '/' ? snprintf(folder, PATH_MAX, "%s/scree", base)
                 : home && home[0] == '/' ? snprintf(folder, PATH_MAX, "%s/.cache/scree", home)
                                          : snprintf(folder, PATH_MAX, "%s", "");
    return length < PATH_MAX - NAME_MAX;
}

bool system_scratch_folder(const char *given, char *folder)
{
    /* Not /tmp, which is often memory itself. */
    const char *chosen = given ? given : secure_getenv("TMPDIR");
    return snprintf(folder, PATH_MAX, "%s", chosen && chosen[0] ? chosen : "/var/tmp") < PATH_MAX - NAME_MAX;
}

/* The number after `label` in the start of a small file, or SIZE_MAX. */
static size_t number_in_file(const char *path, const char *label)
{
    char text[512] = "";
    FILE *file = fopen(path, "re");
    if (!file) return SIZE_MAX;
    text[fread(text, 1, sizeof text - 1, file)] = '\0';
    fclose(file);
    char *start = strstr(text, label), *end = NULL;
    size_t number = start ? strtoull(start + strlen(label), &end, 10) : 0;
    return number ? number : SIZE_MAX;
}

size_t system_free_memory(void)
{
    size_t kibibytes = number_in_file("/proc/meminfo", "MemAvailable:");
    size_t bytes =
        kibibytes != SIZE_MAX ? kibibytes << 10 : (size_t)sysconf(_SC_AVPHYS_PAGES) * (size_t)sysconf(_SC_PAGESIZE);
    size_t version_2 = number_in_file("/sys/fs/cgroup/memory.max", "");
    size_t limit =
        version_2 != SIZE_MAX ? version_2 : number_in_file("/sys/fs/cgroup/memory/memory.limit_in_bytes", "");
    return bytes < limit ? bytes : limit;
}

void *system_find_symbol(const char *library, const char *symbol, const char **cause)
{
    void *handle = dlopen(library, RTLD_NOW | RTLD_LOCAL), *address = handle ? dlsym(handle, symbol) : NULL;
    if (!address) *cause = dlerror();
    return address;
}

double system_milliseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return 1e3 * (double)now.tv_sec + 1e-6 * (double)now.tv_nsec;
}

/* Large blocks are mapped, so that they go back to the system when released and can use huge pages, which spare
 * most page faults and TLB misses. Sanitized builds keep to the heap, where overruns are caught. */
void *system_allocate(void *user, size_t bytes)
{
    (void)user;
    if (bytes > SIZE_MAX / 2) return NULL;
    block_header header = {0};
    if (bytes < MAPPED_BYTES || SCREE_SANITIZED) {
        if (posix_memalign(&header.start, ALIGNMENT, bytes + ALIGNMENT) != 0) return NULL;
    } else {
        header.mapped_bytes = bytes + ALIGNMENT;
        header.start = mmap(NULL, header.mapped_bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        if (header.start == MAP_FAILED) return NULL;
        if (bytes >= HUGE_PAGE_BYTES) madvise(header.start, header.mapped_bytes, MADV_HUGEPAGE);
    }
    void *block = (char *)header.start + ALIGNMENT;
    ((block_header *)block)[-1] = header;
    return block;
}

void system_release(void *user, void *block)
{
    (void)user;
    block_header header = ((block_header *)block)[-1];
    if (header.mapped_bytes)
        munmap(header.start, header.mapped_bytes);
    else
        free(header.start);
}
