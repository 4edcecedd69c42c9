#include "command.h"

#include <stdlib.h>
#include <string.h>

static void print_help(invocation call, const char *about, const option *options, size_t count)
{
    printf("Usage: swivel %s%s%s%s\n\n%s\n\nOptions:\n", call.name, call.operands[0] ? " " : "",
           call.operands, count ? " [OPTIONS]" : "", about);
    for (size_t i = 0; i < count; i++) {
        const option *each = &options[i];
        char form[64];
        snprintf(form, sizeof form, "%s %s", each->name, each->value ? each->value : "");
        printf("  %-20s %s\n", form, each->help);
    }
    printf("  %-20s %s\n", "-h, --help", "show this help");
}

static bool is_option(const char *word)
{
    return word[0] == '-' && word[1] != '\0';
}

/// If there is no such option, gives up, and suggests the one that starts most like `word`.
static const option *find_option(const char *command, const option *options, size_t count,
                                 const char *word)
{
    const char *nearest = NULL;
    size_t most_shared = 3; // The dashes and one letter say too little.
    for (size_t i = 0; i < count; i++) {
        const char *name = options[i].name;
        size_t shared = 0;
        while (name[shared] && name[shared] == word[shared]) {
            shared++;
        }
        if (!name[shared] && shared == strcspn(word, "=")) {
            return &options[i];
        }
        if (shared > most_shared) {
            most_shared = shared;
            nearest = name;
        }
    }
    if (nearest) {
        give_up(STATUS_USAGE, "unknown option %s; did you mean %s?", word, nearest);
    }
    give_up(STATUS_USAGE, "unknown option %s; see swivel %s --help", word, command);
}

static void add_word(word_list *list, char *word)
{
    if (list->count == MAX_WORDS) {
        give_up(STATUS_USAGE, "too many arguments; the limit is %d", MAX_WORDS);
    }
    list->items[list->count++] = word;
}

static void store(const option *into, char *value)
{
    if (into->list) {
        add_word(into->list, value);
    } else if (into->text) {
        *into->text = value;
    } else {
        bool is_digits = value[0] && value[strspn(value, "0123456789")] == '\0';
        unsigned long long number = strtoull(value, NULL, 10);
        if (!is_digits || number < into->low || number > into->high) {
            give_up(STATUS_USAGE, "%s is \"%s\"; it must be a whole number from %u to %u",
                    into->name, value, into->low, into->high);
        }
        *into->number = (uint32_t)number;
    }
}

/// Reads the option that starts at `word`, and returns its last word.
static char **read_option(const option *found, char **word)
{
    char *equals = strchr(*word, '=');
    if (found->flag) {
        if (equals) {
            give_up(STATUS_USAGE, "%s takes no value", found->name);
        }
        *found->flag = true;
        return word;
    }
    if (!equals && (!word[1] || strncmp(word[1], "--", 2) == 0)) {
        give_up(STATUS_USAGE, "%s needs a value, as in %s %s", found->name, found->name,
                found->value);
    }
    store(found, equals ? equals + 1 : *++word);
    while (found->greedy && word[1] && !is_option(word[1])) {
        store(found, *++word);
    }
    return word;
}

word_list parse_arguments(invocation call, const char *about, const option *options, size_t count)
{
    word_list operands = {0};
    bool only_operands = false;
    for (char **word = call.words; *word; word++) {
        if (only_operands || !is_option(*word)) {
            add_word(&operands, *word);
        } else if (strcmp(*word, "--") == 0) {
            only_operands = true;
        } else if (strcmp(*word, "--help") == 0 || strcmp(*word, "-h") == 0) {
            print_help(call, about, options, count);
            end_command(STATUS_DONE);
        } else {
            word = read_option(find_option(call.name, options, count, *word), word);
        }
    }
    size_t most = (call.operands[0] ? 1U : 0U) + (strchr(call.operands, ' ') ? 1U : 0U);
    if (operands.count < most && call.operands[0] != '[') {
        give_up(STATUS_USAGE, "%s needs %s; see swivel %s --help", call.name, call.operands,
                call.name);
    }
    if (operands.count > most && !strstr(call.operands, "...")) {
        give_up(STATUS_USAGE, "unexpected argument \"%s\"; see swivel %s --help",
                operands.items[most], call.name);
    }
    return operands;
}
