/* Messages and progress on standard error, and Ctrl-C. */
#ifndef SCREE_CLI_TERMINAL_H
#define SCREE_CLI_TERMINAL_H

#include "scree/context.h"

/* From here on a signal asks the work to stop, so that it can remove what it was writing. */
scree_hooks terminal_open(void);

/* Ends the process by the signal that interrupted it, if one did, as shells expect. */
void terminal_close(void);

/* Prints one line, in place of any progress bar. */
__attribute__((format(printf, 1, 2))) void terminal_say(const char *format, ...);

/* Shows progress through the tool's own loop, in place of the library's progress within each step. Fails once the
 * user has interrupted. */
scree_status terminal_step(const char *stage, size_t done, size_t total, scree_error *error);

void terminal_clear_progress(void);

#endif
