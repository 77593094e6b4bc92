/* Making, reading and damaging small files. */
#ifndef SCREE_TESTS_FILES_H
#define SCREE_TESTS_FILES_H

#include "support/testing.h"

#include <string.h>

/* For a call whose last argument is `&error`: it must fail with `expected` and a message that holds `words`. */
#define CHECK_REFUSED(call, expected, words)                                                                           \
    do {                                                                                                               \
        scree_error error = {SCREE_OK, ""};                                                                            \
        scree_status refusal = (call);                                                                                 \
        CHECK(refusal == (expected) && error.status == refusal && strstr(error.message, words),                        \
              "expected status %d and \"%s\" but got %d and \"%s\"", expected, words, refusal, error.message);         \
    } while (0)

typedef struct file_content {
    char *bytes; /* A zero byte follows them. Release with free. */
    size_t size;
} file_content;

/* Each writes `name` in the scratch folder. */
scratch_path save_bytes(const char *name, const void *bytes, size_t size);
scratch_path save_text(const char *name, const char *text);

file_content load_file(const char *path);
void check_file_text(const char *path, const char *expected);

/* Yields the status of `call`, made while no file can grow beyond a few bytes: a stand-in for a full disk. */
#define WITH_FILE_LIMIT(call) (impose_file_limit(), lift_file_limit(call))
void impose_file_limit(void);
scree_status lift_file_limit(scree_status passed_on);

/* Gives `read` every proper prefix of the file at `path`, and the file with each byte changed in a few ways. It may
 * succeed or fail, but a failure must name the file and nothing may leak. Returns how many prefixes were accepted. */
typedef scree_status file_reader(scree_context *context, const char *path, scree_error *error);
size_t check_damage_is_survived(const char *path, file_reader *read);

/* As check_each_allocation_failing, for the reading of one file. */
void check_reading_with_allocations_failing(const char *path, file_reader *read);

#endif
