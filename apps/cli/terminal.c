#include "terminal.h"

#include "failure.h"
#include "stopwatch.h"
#include "text.h"

#include <math.h>
#include <signal.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define ERASE_LINE "\r\033[K"

static atomic_int interrupting_signal;
static bool on_terminal;
static bool stepping;
static char progress_line[80]; /* What the terminal shows now. */

static struct {
    char name[32];
    stopwatch start;
    double first_fraction, fraction;
} current_stage;

static void note_signal(int number) { interrupting_signal = number; }

static bool interrupted(void *user)
{
    (void)user;
    return interrupting_signal != 0;
}

static void catch_signal(int number)
{
    /* Reset, so that a second Ctrl-C stops at once. */
    struct sigaction action = {.sa_handler = note_signal, .sa_flags = SA_RESETHAND};
    struct sigaction inherited;
    sigaction(number, NULL, &inherited);
    if (inherited.sa_handler != SIG_IGN) sigaction(number, &action, NULL);
}

/* At the stage's mean pace so far. Negative until there is enough to go by. */
static double seconds_left(const char *stage, double fraction)
{
    if (strncmp(stage, current_stage.name, sizeof current_stage.name - 1) != 0 || fraction < current_stage.fraction) {
        snprintf(current_stage.name, sizeof current_stage.name, "%s", stage);
        current_stage.start = stopwatch_start();
        current_stage.first_fraction = fraction;
    }
    current_stage.fraction = fraction;
    double seconds = stopwatch_ms(current_stage.start) / 1000, done = fraction - current_stage.first_fraction;
    return seconds >= 1 && done >= 0.002 ? seconds * (1 - fraction) / done : -1;
}

static void show_progress(const char *stage, double fraction)
{
    static const char bar[] = "########################";
    const int width = sizeof bar - 1;
    if (!on_terminal) return;

    fraction = fmin(fmax(fraction, 0), 1);
    char line[sizeof progress_line];
    double left = seconds_left(stage, fraction);
    int length = snprintf(line, sizeof line, "[%-*.*s] %3d%% %s", width, (int)(fraction * width), bar,
                          (int)(fraction * 100), current_stage.name);
    if (left > 0) snprintf(line + length, sizeof line - (size_t)length, ", %.16s left", phrase_duration(left).text);
    if (strcmp(line, progress_line) == 0) return;
    memcpy(progress_line, line, sizeof line);
    fprintf(stderr, ERASE_LINE "%s", line);
}

static void library_progress(void *user, const char *stage, double fraction)
{
    (void)user;
    if (!stepping) show_progress(stage, fraction);
}

static void library_log(void *user, const char *message)
{
    (void)user;
    terminal_say("scree: %s", message);
}

scree_hooks terminal_open(void)
{
    on_terminal = isatty(STDERR_FILENO);
    catch_signal(SIGINT);
    catch_signal(SIGTERM);
    catch_signal(SIGHUP);
    /* A file size limit then fails the write, which is cleaned up, instead of ending the process. */
    signal(SIGXFSZ, SIG_IGN);
    return (scree_hooks){.log = library_log, .progress = library_progress, .cancelled = interrupted};
}

void terminal_close(void)
{
    terminal_clear_progress();
    if (interrupting_signal) raise(interrupting_signal);
}

void terminal_say(const char *format, ...)
{
    terminal_clear_progress();
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fputc('\n', stderr);
}

scree_status terminal_step(const char *stage, size_t done, size_t total, scree_error *error)
{
    stepping = total > 1;
    if (stepping) show_progress(stage, (double)done / (double)total);
    return interrupted(NULL) ? FAIL(error, SCREE_ERROR_CANCELLED, "cancelled") : SCREE_OK;
}

void terminal_clear_progress(void)
{
    if (progress_line[0]) fputs(ERASE_LINE, stderr);
    progress_line[0] = '\0';
}
