#include "base/context.h"
#include "base/log.h"
#include "support/allocator.h"
#include "support/files.h"

#include <stdio.h>

enum { MESSAGE_BYTES = 64 };

static void test_defaults_are_resolved(void **state)
{
    assert_true(scree_context_threads(*state) >= 1);
    assert_int_not_equal(scree_context_instructions(*state), SCREE_INSTRUCTIONS_BEST);
    scree_context_destroy(NULL);
}

static void test_bad_options_are_refused(void **state)
{
    scree_context *context = *state;
    scree_context_options options = {.threads = SCREE_MAX_THREADS + 1};
    CHECK_REFUSED(scree_context_create(&options, &context, &error), SCREE_ERROR_LIMIT, "threads");
    assert_null(context);
    options = (scree_context_options){.hooks.allocate = test_allocator_hooks(NULL).allocate};
    CHECK_REFUSED(scree_context_create(&options, &context, &error), SCREE_ERROR_ARGUMENT, "release");
}

static scree_status create_threaded(scree_context *parent, void *argument, scree_error *error)
{
    (void)argument;
    scree_context *context;
    scree_status status =
        scree_context_create(&(scree_context_options){.threads = 3, .hooks = parent->hooks}, &context, error);
    scree_context_destroy(context);
    return status;
}

static void test_creation_survives_any_failed_allocation(void **state)
{
    (void)state;
    check_each_allocation_failing(create_threaded, NULL);
}

static void keep_message(void *user, const char *message) { snprintf(user, MESSAGE_BYTES, "%s", message); }

static void test_log_reaches_the_hook(void **state)
{
    context_log(*state, "goes nowhere");
    char message[MESSAGE_BYTES] = "";
    scree_context_options options = {.threads = 1, .hooks = {.user = message, .log = keep_message}};
    scree_context *context;
    CHECK_OK(scree_context_create(&options, &context, &error));
    context_log(context, "%d holes", 3);
    assert_string_equal(message, "3 holes");
    scree_context_destroy(context);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_defaults_are_resolved),
        cmocka_unit_test(test_bad_options_are_refused),
        cmocka_unit_test(test_creation_survives_any_failed_allocation),
        cmocka_unit_test(test_log_reaches_the_hook),
    };
    return cmocka_run_group_tests(tests, context_set_up, context_tear_down);
}
