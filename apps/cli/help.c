#include "help.h"

#include "flags.h"
#include "text.h"

enum { HELP_COLUMN = 31 };

void help_print_overview(FILE *stream)
{
    fputs("Scree draws scenes of any size at a cost that follows the pixels on screen.\n\n"
          "Usage: scree COMMAND [ARGUMENTS]\n"
          "       scree COMMAND --help\n"
          "       scree --version\n\n"
          "Commands:\n",
          stream);
    for (const command *const *verb = commands; *verb; verb++)
        fprintf(stream, "  %-9s%s\n", (*verb)->name, (*verb)->summary);
    fputs("\nExamples:\n", stream);
    for (const command *const *verb = commands; *verb; verb++)
        fprintf(stream, "  scree %s %s\n", (*verb)->name, (*verb)->examples[0]);
    fputs("\nExit status: 0 on success, 1 for bad input or a failure, 2 for wrong usage.\n", stream);
}

static void print_flag(const flag *row)
{
    int width = printf("  ");
    if (row->short_name) width += printf("%s, ", row->short_name);
    width += printf("%s %s", row->name, row->kind ? row->placeholder : "");
    printf("%*s%s\n", HELP_COLUMN - width, "", row->help);
    if (row->kind && row->kind->choices && row->kind->choices[1])
        printf("%*s(%s)\n", HELP_COLUMN, "", phrase_choices(row->kind->choices).text);
}

void help_print_command(const command *verb)
{
    printf("Usage: scree %s %s [FLAGS]\n\n%s.\n%s\n", verb->name, verb->operands, verb->summary, verb->details);
    unsigned titled = 0;
    for (const flag *row = flags; row->name; row++) {
        if (!(row->group & verb->flag_groups)) continue;
        if (!(row->group & titled)) printf("\n%s:\n", flag_group_title(row->group));
        titled |= row->group;
        print_flag(row);
    }
    puts("\nExamples:");
    for (int i = 0; i < MAX_EXAMPLES && verb->examples[i]; i++)
        printf("  scree %s %s\n", verb->name, verb->examples[i]);
}
