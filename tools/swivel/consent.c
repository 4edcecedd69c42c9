#define _POSIX_C_SOURCE 200809L
#include "consent.h"

#include "command.h"

#include <string.h>
#include <strings.h>
#include <unistd.h>

/// Where a person who types on standard input would see a question, or NULL.
static FILE *find_terminal(void)
{
    if (!isatty(STDIN_FILENO)) {
        return NULL;
    }
    return isatty(STDERR_FILENO) ? stderr : isatty(STDOUT_FILENO) ? stdout : NULL;
}

/// Whoever made the file chose its names, so they must not be able to redraw the question. Every
/// byte outside printable ASCII is shown by its number.
static void print_name(FILE *to, const char *name)
{
    for (const unsigned char *at = (const unsigned char *)name; *at; at++) {
        if (*at >= ' ' && *at <= '~') {
            fputc(*at, to);
        } else {
            fprintf(to, "\\x%02X", *at);
        }
    }
}

static bool is_answer_yes(FILE *terminal)
{
    char answer[64] = "";
    fflush(terminal);
    if (!fgets(answer, sizeof answer, stdin)) {
        fputc('\n', terminal);
        return false;
    }
    answer[strcspn(answer, "\r\n")] = '\0';
    return strcasecmp(answer, "y") == 0 || strcasecmp(answer, "yes") == 0;
}

sw_result consent_to_plugin(const sw_config *config)
{
    const char *file;
    const char *plugin = sw_config_plugin(config, &file);
    if (!plugin) {
        return SW_OK;
    }
    FILE *terminal = find_terminal();
    if (!terminal) {
        complain(STATUS_DONE,
                 "warning: %s names the plugin \"%s\", which now runs as code; --untrusted refuses "
                 "such files, and --provider chooses for them",
                 file, plugin);
        return SW_OK;
    }
    fputs("swivel: ", terminal);
    print_name(terminal, file);
    fputs(" names the plugin \"", terminal);
    print_name(terminal, plugin);
    fputs("\".\nA plugin is a program, and can do anything that you can. Run it? [y/N] ", terminal);
    if (is_answer_yes(terminal)) {
        return SW_OK;
    }
    return sw_fail(SW_ERR_INVALID, "%s: its plugin was not loaded; --provider grid runs without it",
                   file);
}
