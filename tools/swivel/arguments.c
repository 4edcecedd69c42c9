#include "command.h"

#include <stdlib.h>
#include <string.h>

static void print_help(const char *command, const usage *rules)
{
    printf("Usage: swivel %s%s%s%s\n\n%s\n\nOptions:\n", command, rules->operands[0] ? " " : "",
           rules->operands, rules->option_count ? " [OPTIONS]" : "", rules->about);
    for (size_t i = 0; i < rules->option_count; i++) {
        const option *each = &rules->options[i];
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

static const option *find_option(const usage *rules, const char *word)
{
    size_t length = strcspn(word, "=");
    for (size_t i = 0; i < rules->option_count; i++) {
        const char *name = rules->options[i].name;
        if (strlen(name) == length && strncmp(name, word, length) == 0) {
            return &rules->options[i];
        }
    }
    return NULL;
}

static int refuse_option(const char *command, const usage *rules, const char *word)
{
    const char *nearest = NULL;
    size_t most_shared = 3; // The dashes and one letter say too little.
    for (size_t i = 0; i < rules->option_count; i++) {
        const char *name = rules->options[i].name;
        size_t shared = 0;
        while (name[shared] && name[shared] == word[shared]) {
            shared++;
        }
        if (shared > most_shared) {
            most_shared = shared;
            nearest = name;
        }
    }
    if (nearest) {
        return complain(STATUS_USAGE, "unknown option %s; did you mean %s?", word, nearest);
    }
    return complain(STATUS_USAGE, "unknown option %s; see swivel %s --help", word, command);
}

static int add_word(word_list *list, char *word)
{
    if (list->count == MAX_WORDS) {
        return complain(STATUS_USAGE, "too many arguments; the limit is %d", MAX_WORDS);
    }
    list->items[list->count++] = word;
    return STATUS_DONE;
}

static int store(const option *into, char *value)
{
    if (into->list) {
        return add_word(into->list, value);
    }
    if (into->text) {
        *into->text = value;
        return STATUS_DONE;
    }
    bool is_digits = value[0] && value[strspn(value, "0123456789")] == '\0';
    unsigned long long number = strtoull(value, NULL, 10);
    if (!is_digits || number < into->low || number > into->high) {
        return complain(STATUS_USAGE, "%s is \"%s\"; it must be a whole number from %u to %u",
                        into->name, value, into->low, into->high);
    }
    *into->number = (uint32_t)number;
    return STATUS_DONE;
}

/// Reads the option at argv[*at], and leaves `*at` on its last word.
static int read_option(int argc, char **argv, int *at, const usage *rules)
{
    const option *found = find_option(rules, argv[*at]);
    if (!found) {
        return refuse_option(argv[0], rules, argv[*at]);
    }
    char *equals = strchr(argv[*at], '=');
    if (found->flag) {
        *found->flag = true;
        return equals ? complain(STATUS_USAGE, "%s takes no value", found->name) : STATUS_DONE;
    }
    if (!equals && (*at + 1 == argc || strncmp(argv[*at + 1], "--", 2) == 0)) {
        return complain(STATUS_USAGE, "%s needs a value, as in %s %s", found->name, found->name,
                        found->value);
    }
    int status = store(found, equals ? equals + 1 : argv[++*at]);
    while (status == STATUS_DONE && found->greedy && *at + 1 < argc && !is_option(argv[*at + 1])) {
        status = store(found, argv[++*at]);
    }
    return status;
}

bool parse_arguments(int argc, char **argv, const usage *rules, word_list *operands, int *status)
{
    bool only_operands = false;
    operands->count = 0;
    *status = STATUS_DONE;
    for (int at = 1; at < argc && *status == STATUS_DONE; at++) {
        if (only_operands || !is_option(argv[at])) {
            *status = add_word(operands, argv[at]);
        } else if (strcmp(argv[at], "--") == 0) {
            only_operands = true;
        } else if (strcmp(argv[at], "--help") == 0 || strcmp(argv[at], "-h") == 0) {
            print_help(argv[0], rules);
            return false;
        } else {
            *status = read_option(argc, argv, &at, rules);
        }
    }
    if (*status == STATUS_DONE && operands->count < rules->min_operands) {
        *status = complain(STATUS_USAGE, "%s needs %s; see swivel %s --help", argv[0],
                           rules->operands, argv[0]);
    }
    if (*status == STATUS_DONE && operands->count > rules->max_operands) {
        *status = complain(STATUS_USAGE, "unexpected argument \"%s\"; see swivel %s --help",
                           operands->items[rules->max_operands], argv[0]);
    }
    return *status == STATUS_DONE;
}
