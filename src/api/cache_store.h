/* The files of the build cache. Each appears whole and never changes, so processes share them without locks, and one
 * that is open outlives its removal. */
#ifndef SCREE_API_CACHE_STORE_H
#define SCREE_API_CACHE_STORE_H

#include "base/journal.h"

#include <limits.h>

typedef enum cache_kind {
    CACHE_REFERENCES, /* The names of the files that a mesh refers to. */
    CACHE_MESSAGES,   /* What its build logged. */
    CACHE_ASSET,
    CACHE_KINDS,
} cache_kind;

typedef struct cache_path {
    char text[PATH_MAX];
} cache_path;

cache_path cache_folder_of(const scree_context *context);
cache_path cache_path_of(const scree_context *context, digest key, cache_kind kind);

/* A note is a list of texts, and the digest of what it is about, under a checksum. */
scree_status cache_write_note(const char *path, digest subject, const text_list *texts, scree_error *error);
/* `texts` starts empty; release it whether or not this fails. */
scree_status cache_read_note(const scree_context *context, const char *path, digest *subject, text_list *texts,
                             scree_error *error);

/* What a note adds to the cache's size. */
uint64_t cache_note_bytes(const text_list *texts);

/* Removes the files that have gone longest unused, until `room_bytes` more would fit the context's limit. */
scree_status cache_evict(const scree_context *context, uint64_t room_bytes, scree_error *error);

#endif
