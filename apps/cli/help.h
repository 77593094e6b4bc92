/* Help, printed from the tables of commands and flags. */
#ifndef SCREE_CLI_HELP_H
#define SCREE_CLI_HELP_H

#include "commands/commands.h"

#include <stdio.h>

void help_print_overview(FILE *stream);
void help_print_command(const command *verb);

#endif
