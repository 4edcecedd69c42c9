// Keeps plugins that crash or hang as they load out of the command's own process.
#ifndef TOOL_SCREEN_H
#define TOOL_SCREEN_H

#include "compare/trial.h"

enum {
    DEFAULT_TIME_LIMIT = 15 ///< Seconds.
};

typedef struct casualty {
    char *path, *cause;
} casualty;

typedef LIST(casualty) casualty_list;

/// Loads a provider in a child process, or with NULL all that a search finds.
trial_facts probe_provider(const char *provider, uint32_t time_limit);

/// Tries each plugin on SWIVEL_PLUGIN_PATH. Later searches find only those that loaded.
casualty_list screen_plugins(uint32_t time_limit);

void complain_of_casualties(const casualty_list *list);
void free_casualties(casualty_list *list);

/// Swivel's own folder cannot be left out of a search. Complains if that would be fatal.
bool search_is_safe(uint32_t time_limit);

#endif
