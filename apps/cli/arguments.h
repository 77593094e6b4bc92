/* Turns the words of a command line into a request. Every failure here is wrong usage. */
#ifndef SCREE_CLI_ARGUMENTS_H
#define SCREE_CLI_ARGUMENTS_H

#include "commands/commands.h"

scree_status arguments_find_command(const char *name, const command **out, scree_error *error);

/* `words` follow the command's name and end with NULL. */
bool arguments_ask_for_help(char *const *words);
scree_status arguments_read(const command *verb, char *const *words, request *asked, scree_error *error);

#endif
