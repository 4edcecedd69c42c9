#define _GNU_SOURCE
#include "screen.h"

#include <swivel/plugins.h>

#include <dirent.h>
#include <stdlib.h>
#include <string.h>

#define PLUGIN_PATH "SWIVEL_PLUGIN_PATH"

typedef LIST(char *) path_list;

static void ignore_progress(void *context, uint32_t step)
{
    (void)context;
    (void)step;
}

trial_facts probe_provider(const char *provider, uint32_t time_limit)
{
    trial_def def = {.kind = TRIAL_FIND, .session.provider = provider, .time_limit = time_limit};
    trial found;
    trial_run_apart(&def, ignore_progress, NULL, &found);
    trial_free(&found);
    return found.facts;
}

static int is_plugin(const struct dirent *file)
{
    const char *suffix = strrchr(file->d_name, '.');
    return file->d_name[0] != '.' && suffix && strcmp(suffix, ".so") == 0;
}

/// True if every plugin in it loads. Otherwise those that do are added to `stranded`.
static bool screen_folder(const char *folder, uint32_t time_limit, casualty_list *casualties,
                          path_list *stranded)
{
    size_t casualties_before = casualties->count;
    size_t stranded_before = stranded->count;
    struct dirent **files = NULL;
    int count = scandir(folder, &files, is_plugin, alphasort);
    for (int i = 0; i < count; i++) {
        size_t size = strlen(folder) + strlen(files[i]->d_name) + 2;
        char *path = allocate(size, 1);
        snprintf(path, size, "%s/%s", folder, files[i]->d_name);
        free(files[i]);
        trial_facts facts = probe_provider(path, time_limit);
        if (facts.ending == ENDED_WELL) {
            APPEND(*stranded, path);
        } else {
            APPEND(*casualties, (casualty){path, copy_text(facts.message)});
        }
    }
    free((void *)files);
    bool is_sound = casualties->count == casualties_before;
    while (is_sound && stranded->count > stranded_before) {
        free(stranded->items[--stranded->count]);
    }
    return is_sound;
}

/// A search finds what has been loaded by its path, though only after every folder.
static void load_stranded(const char *path)
{
    sw_provider_info own;
    sw_provider_info found;
    if (sw_provider_find(path, &own, sizeof own) != SW_OK) {
        complain(STATUS_DONE, "refused %s", sw_last_error());
    } else if (probe_provider(own.name, DEFAULT_TIME_LIMIT).ending == ENDED_WELL &&
               sw_provider_find(own.name, &found, sizeof found) == SW_OK &&
               strcmp(found.path, own.path) != 0) {
        complain(STATUS_DONE, "\"%s\" means %s here; to use %s, give its path", own.name,
                 found.path, path);
    }
}

casualty_list screen_plugins(uint32_t time_limit)
{
    casualty_list casualties = {0};
    const char *given = getenv(PLUGIN_PATH);
    if (!given) {
        return casualties;
    }
    path_list stranded = {0};
    size_t size = strlen(given) + 2;
    char *sound = allocate(size, 1);
    char *folders = copy_text(given);
    sound[0] = '\0';
    for (char *rest = folders; rest;) {
        const char *folder = strsep(&rest, ":");
        if (screen_folder(folder, time_limit, &casualties, &stranded)) {
            append_text(sound, size, "%s:", folder);
        }
    }
    setenv(PLUGIN_PATH, sound, 1);
    for (size_t i = 0; i < stranded.count; i++) {
        load_stranded(stranded.items[i]);
        free(stranded.items[i]);
    }
    free((void *)stranded.items);
    free(folders);
    free(sound);
    return casualties;
}

void complain_of_casualties(const casualty_list *list)
{
    for (size_t i = 0; i < list->count; i++) {
        complain(STATUS_DONE, "%s: %s", list->items[i].path, list->items[i].cause);
    }
}

void free_casualties(casualty_list *list)
{
    for (size_t i = 0; i < list->count; i++) {
        free(list->items[i].path);
        free(list->items[i].cause);
    }
    free(list->items);
    *list = (casualty_list){0};
}

bool search_is_safe(uint32_t time_limit)
{
    trial_facts facts = probe_provider(NULL, time_limit);
    if (facts.ending != ENDED_WELL) {
        complain(STATUS_FAILED,
                 "a plugin in Swivel's own folder, lib/swivel, failed: %s. Try each with swivel "
                 "check, and remove it",
                 facts.message);
    }
    return facts.ending == ENDED_WELL;
}
