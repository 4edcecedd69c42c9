#include "command.h"

#include <string.h>

static const struct command {
    const char *name, *operands, *summary;
    int (*run)(invocation call);
} commands[] = {
    {"providers", "", "list the providers found, and what each can do", command_providers},
    {"run", "SCENE", "run a scene or a recording on one provider", command_run},
    {"compare", "[FILE...]", "measure scenes or recordings on every provider", command_compare},
    {"diff", "A B", "find where two snapshots, saves or recordings differ", command_diff},
    {"view", "[FILE]", "show providers side by side in a window", command_view},
    {"check", "PROVIDER", "run the conformance suite on a provider", command_check},
    {"map", "FILE", "show what a Tiled map holds, and its collision", command_map},
    {"new", "DIR", "start a provider project from the template", command_new},
};

static void print_help(FILE *to)
{
    fputs("Usage: swivel COMMAND [ARGUMENTS]\n\n"
          "Runs, compares and checks 2D physics providers.\n\nCommands:\n",
          to);
    for (size_t i = 0; i < SWI_LENGTH(commands); i++) {
        char form[64];
        snprintf(form, sizeof form, "%s %s", commands[i].name, commands[i].operands);
        fprintf(to, "  %-20s %s\n", form, commands[i].summary);
    }
    fputs("\nswivel COMMAND --help gives a command's options, and swivel --version the version.\n"
          "Exit status: 0 done, 1 a check or a provider failed, or files differ, 2 bad input or "
          "usage.\n",
          to);
}

static int dispatch(int argc, char **argv)
{
    if (argc == 0) {
        print_help(stderr);
        return STATUS_USAGE;
    }
    if (strcmp(argv[0], "help") == 0 && argc > 1) {
        return dispatch(2, (char *[]){argv[1], "--help", NULL});
    }
    if (strcmp(argv[0], "--help") == 0 || strcmp(argv[0], "-h") == 0 ||
        strcmp(argv[0], "help") == 0) {
        print_help(stdout);
        return STATUS_DONE;
    }
    if (strcmp(argv[0], "--version") == 0) {
        printf("swivel %s\n", sw_version());
        return STATUS_DONE;
    }
    for (size_t i = 0; i < SWI_LENGTH(commands); i++) {
        if (strcmp(argv[0], commands[i].name) == 0) {
            return commands[i].run((invocation){argv[0], commands[i].operands, argv + 1});
        }
    }
    return complain(STATUS_USAGE, "unknown command \"%s\"; see swivel --help", argv[0]);
}

int main(int argc, char **argv)
{
    end_command(dispatch(argc > 0 ? argc - 1 : 0, argv + 1));
}
