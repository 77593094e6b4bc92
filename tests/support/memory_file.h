/* A .scree file in memory, behind a reader that can stall, fail or lie. */
#ifndef SCREE_TESTS_MEMORY_FILE_H
#define SCREE_TESTS_MEMORY_FILE_H

#include "support/model.h"

#include <stdatomic.h>

#define MEMORY_FILE_NAME "in memory.scree"

typedef enum read_fault { READ_SOUND, READ_FAILS, READ_DAMAGES } read_fault;

/* Zeroed but for its content, which is borrowed, it reads faithfully. */
typedef struct memory_file {
    file_content content;
    atomic_size_t reads, bytes_read; /* Counted as each begins. */
    atomic_size_t stalled_read;      /* The read of this number waits until it changes. Counted from 1. */
    _Atomic read_fault fault;        /* For reads that include `faulty_byte`. */
    atomic_size_t faulty_byte;
} memory_file;

scree_status memory_file_open(scree_context *context, memory_file *file, scree_asset **out, scree_error *error);

/* The file that `shape`, which is released, builds to. */
file_content shape_file(scree_context *context, scree_mesh shape);

/* Makes every checksum right, as far as the file's own sizes lead to it. */
void reseal(file_content file);

#endif
