#include "arguments.h"

#include "failure.h"
#include "flags.h"
#include "suggestion.h"

#include <stdio.h>
#include <string.h>

scree_status arguments_find_command(const char *name, const command **out, scree_error *error)
{
    suggestion search = {.word = name};
    for (const command *const *verb = commands; *verb; verb++) {
        if (strcmp((*verb)->name, name) == 0) {
            *out = *verb;
            return SCREE_OK;
        }
        suggestion_consider(&search, (*verb)->name);
    }
    suggestion_consider(&search, "--help");
    suggestion_consider(&search, "--version");
    return FAIL_USAGE(error, "unknown command '%s'%s", name, suggestion_phrase(&search).text);
}

static bool ends_flags(const char *word) { return strcmp(word, "--") == 0; }

bool arguments_ask_for_help(char *const *words)
{
    for (; *words && !ends_flags(*words); words++)
        if (strcmp(*words, "--help") == 0 || strcmp(*words, "-h") == 0) return true;
    return false;
}

static scree_status find_flag(const command *verb, const char *name, const flag **out, scree_error *error)
{
    suggestion search = {.word = name};
    bool known_elsewhere = false;
    for (const flag *row = flags; row->name; row++) {
        bool matches = strcmp(row->name, name) == 0 || (row->short_name && strcmp(row->short_name, name) == 0);
        if (!(row->group & verb->flag_groups)) {
            known_elsewhere |= matches;
        } else if (matches) {
            *out = row;
            return SCREE_OK;
        } else {
            suggestion_consider(&search, row->name);
        }
    }
    if (known_elsewhere) return FAIL_USAGE(error, "%s does not take %s", verb->name, name);
    return FAIL_USAGE(error, "unknown flag '%s'%s", name, suggestion_phrase(&search).text);
}

static scree_status store_value(const flag *row, const char *name, const char *value, void *field, scree_error *error)
{
    const value_kind *kind = row->kind;
    if (value && kind->read(kind, value, field)) return SCREE_OK;

    phrase choices = kind->choices ? phrase_choices(kind->choices) : (phrase){""};
    const char *expected = kind->choices ? choices.text : kind->expected;
    if (!value) return FAIL_USAGE(error, "%s needs a value: %s", name, expected);
    return FAIL_USAGE(error, "%s takes %s, not '%s'", name, expected, value);
}

/* Reads the flag at **cursor, and moves the cursor onto its value when that is a word of its own. */
static scree_status read_flag(const command *verb, char *const **cursor, request *asked, scree_error *error)
{
    const char *word = **cursor;
    const char *equals = strchrnul(word, '=');
    const char *value = *equals ? equals + 1 : NULL;
    phrase name;
    snprintf(name.text, sizeof name.text, "%.*s", (int)(equals - word), word);

    const flag *row = NULL;
    TRY(find_flag(verb, name.text, &row, error));
    void *field = (char *)asked + row->field;
    if (!row->kind) {
        *(bool *)field = true;
        return value ? FAIL_USAGE(error, "%s takes no value", name.text) : SCREE_OK;
    }

    /* One dash may start a value, as in -Z or -1,0,2; two mean that the value was forgotten. */
    const char *next = (*cursor)[1];
    if (!value && next && strncmp(next, "--", 2) != 0) value = *++*cursor;
    return store_value(row, name.text, value, field, error);
}

scree_status arguments_read(const command *verb, char *const *words, request *asked, scree_error *error)
{
    const char **operand = verb->operand_is_demo ? &asked->demo : &asked->input;
    bool flags_ended = false;
    for (; *words; words++) {
        const char *word = *words;
        if (!flags_ended && ends_flags(word))
            flags_ended = true;
        else if (!flags_ended && word[0] == '-' && word[1] != '\0')
            TRY(read_flag(verb, &words, asked, error));
        else if (!verb->operands[0])
            return FAIL_USAGE(error, "unexpected '%s': %s takes only flags", word, verb->name);
        else if (*operand)
            return FAIL_USAGE(error, "unexpected '%s': %s already has '%s'", word, verb->name, *operand);
        else
            *operand = word;
    }
    if (verb->operands[0] && !verb->operand_is_demo && !asked->input)
        return FAIL_USAGE(error, "%s needs a file to read", verb->name);
    return SCREE_OK;
}
