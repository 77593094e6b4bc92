/* What the operating system and the processor provide. */
#ifndef SCREE_BASE_SYSTEM_H
#define SCREE_BASE_SYSTEM_H

#include "scree/context.h"

/* The cores that this process may run on. */
uint32_t system_core_count(void);
scree_instructions system_best_instructions(void);

/* A steady clock. */
double system_milliseconds(void);

/* The default allocator hooks. */
void *system_allocate(void *user, size_t bytes);
void system_release(void *user, void *block);

#endif
