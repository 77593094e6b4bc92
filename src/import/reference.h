/* Files that a model names. A model from a stranger must not make us read what lies elsewhere on the machine. */
#ifndef SCREE_IMPORT_REFERENCE_H
#define SCREE_IMPORT_REFERENCE_H

#include "base/fingerprint.h"
#include "base/path.h"

typedef enum reference_place {
    REFERENCE_FOUND,
    REFERENCE_MISSING,
    REFERENCE_OUTSIDE, /* Of both the model's folder and the working directory. */
} reference_place;

typedef struct reference {
    reference_place place;
    char path[PATH_MAX]; /* When found. */
} reference;

/* Looks where `name` says, and then for its last part beside the model. The thread's journal, if any, is told. */
scree_status reference_find(const scree_context *context, const char *model, const char *name, reference *out,
                            scree_error *error);

/* Adds what `name` leads to now, which may be nothing. Fails only when memory runs out. */
scree_status reference_fingerprint(const scree_context *context, const char *model, const char *name, fingerprint *sum,
                                   scree_error *error);

#endif
