/* Atomic updates that C lacks. */
#ifndef SCREE_BASE_ATOMICS_H
#define SCREE_BASE_ATOMICS_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Takes `amount` from `*balance` if it has that much. */
static inline bool atomic_spend(atomic_size_t *balance, size_t amount)
{
    for (size_t left = *balance; left >= amount;)
        if (atomic_compare_exchange_weak(balance, &left, left - amount)) return true;
    return false;
}

/* A maximum comes out the same whichever thread gets there first. */
static inline void atomic_raise(atomic_uint *target, uint32_t value)
{
    uint32_t held = atomic_load_explicit(target, memory_order_relaxed);
    while (held < value && !atomic_compare_exchange_weak(target, &held, value)) {
    }
}

#endif
