// The commands of `swivel`, and what they share: exit statuses, messages and arguments.
#ifndef TOOL_COMMAND_H
#define TOOL_COMMAND_H

#include "base/memory.h"

#include <stdio.h>

enum {
    STATUS_DONE = 0,
    STATUS_FAILED = 1, ///< A check or a provider failed, or two files differ.
    STATUS_USAGE = 2   ///< Bad input or usage.
};

/// A command, and the words that it was given.
typedef struct invocation {
    const char *name;
    /// As the help shows them: "" for none, "FILE" for one, "A B" for two, "[FILE]" for one at
    /// most, and "[FILE...]" for any number.
    const char *operands;
    char **words; ///< Those after its name, and then NULL.
} invocation;

/// Each returns a status.
int command_providers(invocation call);
int command_run(invocation call);
int command_compare(invocation call);
int command_diff(invocation call);
int command_check(invocation call);
int command_map(invocation call);
int command_view(invocation call);
int command_new(invocation call);

/// Prints "swivel: message" on standard error, and returns `status`.
int complain(int status, const char *format, ...) SW_PRINTF(2, 3);

/// The status that fits a failure of the library.
int status_of(sw_result result);

/// Complains with sw_last_error(), and returns status_of(result).
int complain_of(sw_result result);

/// Ends the command with `status`, or with a complaint if standard output could not be written.
_Noreturn void end_command(int status);

/// Complains, and ends the command. It closes nothing, so while a session is open or a file is half
/// written, only a lack of memory may call it.
_Noreturn void give_up(int status, const char *format, ...) SW_PRINTF(2, 3);

/// Gives up with sw_last_error(), unless `result` is SW_OK.
void give_up_on_error(sw_result result);

/// Ends the command, unless `result`, of a call that can only run out of memory, is SW_OK.
void exit_unless_allocated(sw_result result);

/// As calloc and strdup, but the command ends if memory runs out.
void *allocate(size_t count, size_t item_size);
char *copy_text(const char *text);

/// Adds to the end of `text`, as far as it has room.
void append_text(char *text, size_t size, const char *format, ...) SW_PRINTF(3, 4);

/// Text that a function can return.
typedef struct paragraph {
    char text[2048];
} paragraph;

/// Adds to the end of a paragraph.
#define SAY(to, ...) append_text((to).text, sizeof(to).text, __VA_ARGS__)

/// Calls `write` to fill a temporary file, and then renames that to `path`, so that a failure
/// leaves an old file whole. "-" is standard output. Reports any failure, and returns a status.
int write_file(const char *path, void (*write)(FILE *file, const void *context),
               const void *context);

/// Gives up if write_file() could not begin, so that long work is not wasted.
void check_writable(const char *path);

/// Whether two paths are the same text, or lead to one file that exists.
bool is_same_file(const char *a, const char *b);

enum {
    MAX_WORDS = 256
};

/// Arguments, which point into argv.
typedef struct word_list {
    char *items[MAX_WORDS];
    size_t count;
} word_list;

/// One option. Set exactly one of the four places for its value.
typedef struct option {
    const char *name;  ///< With its dashes.
    const char *value; ///< What the help calls its value; NULL for a flag.
    const char *help;
    bool *flag;
    const char **text;
    uint32_t *number; ///< From `low` to `high`.
    word_list *list;  ///< The option may be repeated.
    uint32_t low, high;
    bool greedy; ///< A list that also takes the words after it, up to the next option.
} option;

/// Stores the options, and returns the operands. Takes "--name value" and "--name=value", anywhere
/// among the operands. Ends the command after a mistake, and after --help, which shows `about`.
word_list parse_arguments(invocation call, const char *about, const option *options, size_t count);

#endif
