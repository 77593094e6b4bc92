/* A long array of fixed-size items, in the caller's memory, in our own, or in a scratch file. */
#ifndef SCREE_BASE_COLUMN_H
#define SCREE_BASE_COLUMN_H

#include "base/file.h"

/* Absent when zeroed. */
typedef struct column {
    const scree_context *context;
    size_t item_bytes;
    uint64_t count;
    void *memory; /* All the items, or NULL when they are in the file. */
    size_t owned_bytes, claimed_bytes;
    scratch_file file;
} column;

/* Empty. It stays in memory while the context's allowance lasts (base/spill.h), and then moves to a file. */
column column_make(const scree_context *context, size_t item_bytes);
/* Of items that stay the caller's. Absent when `items` is NULL. */
column column_borrow(const scree_context *context, const void *items, uint64_t count, size_t item_bytes);
void column_release(column *items);

/* Not buffered: add many items at a time. */
scree_status column_append(column *items, const void *added, size_t count, scree_error *error);
/* Replaces items that are there, in a column that is not borrowed. */
scree_status column_overwrite(column *items, uint64_t first, const void *with, size_t count, scree_error *error);

/* Copies items out. Safe from several threads. */
scree_status column_read(const column *items, uint64_t first, size_t count, void *into, scree_error *error);
/* Points `out` at the items where they lie, or at `room` after reading them there. Safe from several threads. */
scree_status column_view(const column *items, uint64_t first, size_t count, void *room, const void **out,
                         scree_error *error);

/* Brings all of it into memory, outside the allowance: the caller has found that it fits. */
scree_status column_load(column *items, scree_error *error);

/* Makes a column whose item i is values[indices[i]], where `indices` holds uint32_t in range. Uses about
 * `memory_bytes`, and passes over the indices once for each such stretch of `values` that is in a file. */
scree_status column_join(const column *values, const column *indices, size_t memory_bytes, column *out,
                         scree_error *error);

#endif
