/* What every test program includes. */
#ifndef SCREE_TESTS_TESTING_H
#define SCREE_TESTS_TESTING_H

#include "scree/scree.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>

#include <cmocka.h>

/* The library has a macro of this name. */
#undef fail

/* Ends the test with a formatted message unless `condition` holds. */
#define CHECK(condition, ...)                                                                                          \
    do {                                                                                                               \
        if (!(condition)) test_failed(__FILE__, __LINE__, __VA_ARGS__);                                                \
    } while (0)

/* For a call whose last argument is `&error`, which this declares. */
#define CHECK_OK(call)                                                                                                 \
    do {                                                                                                               \
        scree_error error = {SCREE_OK, ""};                                                                            \
        CHECK((call) == SCREE_OK, "%s", error.message);                                                                \
    } while (0)

__attribute__((format(printf, 3, 4))) _Noreturn void test_failed(const char *file, int line, const char *format, ...);

/* Group set-up and tear-down that put a default context in *state. */
int context_set_up(void **state);
int context_tear_down(void **state);

/* Seeded random numbers: `state` starts as the seed. */
uint32_t random_bits(uint64_t *state);
double random_between(uint64_t *state, double low, double high);

/* The path of `name` in a folder that belongs to this test program and goes when it exits. */
typedef struct scratch_path {
    char text[512];
} scratch_path;
scratch_path scratch(const char *name);

#endif
