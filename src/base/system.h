/* What the operating system and the processor provide. */
#ifndef SCREE_BASE_SYSTEM_H
#define SCREE_BASE_SYSTEM_H

#include "scree/context.h"

/* The cores that this process may run on. */
uint32_t system_core_count(void);
scree_instructions system_best_instructions(void);

/* Copies `given`, or with NULL the user's default, into PATH_MAX bytes. False when it leaves no room for file names. */
bool system_cache_folder(const char *given, char *folder);

bool system_scratch_folder(const char *given, char *folder);

/* What could be taken without swapping or passing the process's control group's limit. */
size_t system_free_memory(void);

/* Loads a shared library for the rest of the process and finds a symbol in it. On failure gives NULL and the cause. */
void *system_find_symbol(const char *library, const char *symbol, const char **cause);

/* A steady clock. */
double system_milliseconds(void);

/* The default allocator hooks. */
void *system_allocate(void *user, size_t bytes);
void system_release(void *user, void *block);

#endif
