#include "arguments.h"
#include "failure.h"
#include "help.h"
#include "resources.h"
#include "terminal.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { EXIT_USAGE = 2 };

static int report_failure(const scree_error *error)
{
    terminal_say("scree: %s", error->message);
    if (error->status == SCREE_ERROR_MEMORY) terminal_say("The cap is --memory, or else half of what is free.");
    return EXIT_FAILURE;
}

static int report_usage(const command *verb, const scree_error *error)
{
    report_failure(error);
    terminal_say("Try 'scree %s%s--help'.", verb ? verb->name : "", verb ? " " : "");
    return EXIT_USAGE;
}

static scree_status run_in_context(const command *verb, const request *asked, scree_error *error)
{
    scree_context_options options = resources_options(asked);
    options.hooks = terminal_open();

    scree_context *context;
    TRY(scree_context_create(&options, &context, error));
    scree_status status = verb->run(context, asked, error);
    scree_context_destroy(context);
    return status;
}

static int run_command(const command *verb, char *const *words)
{
    request asked = {0};
    scree_error error;
    scree_status status = arguments_read(verb, words, &asked, &error);
    if (status == SCREE_OK && verb->prepare) status = verb->prepare(&asked, &error);
    if (status == SCREE_OK) status = resources_check(&asked, &error);
    if (status == SCREE_ERROR_ARGUMENT) return report_usage(verb, &error);

    if (status == SCREE_OK) status = run_in_context(verb, &asked, &error);
    terminal_close();
    return status == SCREE_OK ? EXIT_SUCCESS : report_failure(&error);
}

/* `words` follow the program's name and end with NULL. */
static int run(char *const *words)
{
    if (!words[0]) {
        help_print_overview(stderr);
        return EXIT_USAGE;
    }
    if (strcmp(words[0], "--version") == 0) {
        printf("scree %s\n", scree_version());
        return EXIT_SUCCESS;
    }
    bool help_first = strcmp(words[0], "help") == 0 || arguments_ask_for_help((char *[]){words[0], NULL});
    if (help_first && !words[1]) {
        help_print_overview(stdout);
        return EXIT_SUCCESS;
    }

    const command *verb = NULL;
    scree_error error;
    if (arguments_find_command(words[help_first], &verb, &error) != SCREE_OK) return report_usage(NULL, &error);
    if (!help_first && !arguments_ask_for_help(words + 1)) return run_command(verb, words + 1);
    help_print_command(verb);
    return EXIT_SUCCESS;
}

int main(int argc, char **argv)
{
    int exit_status = run(argv + (argc > 0));
    if (fflush(stdout) == 0 && !ferror(stdout)) return exit_status;
    terminal_say("scree: standard output: %s", strerror(errno));
    return EXIT_FAILURE;
}
