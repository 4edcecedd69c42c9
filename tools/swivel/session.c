#define _POSIX_C_SOURCE 200809L
#include "session.h"

#include "command.h"
#include "conformance/mute.h"
#include "consent.h"
#include "embedded.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

const char *const bundled_scenes[] = {
    "pyramid", "pile", "swarm", "crowd", "ragdolls", "bridge", "bullets", "level", "boxes",
};
const size_t bundled_scene_count = SWI_LENGTH(bundled_scenes);

static bool is_file(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

/// Swivel's binary files start with "SW", as no JSON does.
static bool is_binary(const char *path)
{
    char start[2] = "";
    FILE *file = is_file(path) ? fopen(path, "rb") : NULL;
    if (!file) {
        return false;
    }
    bool matches = fread(start, 1, sizeof start, file) == sizeof start && !memcmp(start, "SW", 2);
    fclose(file);
    return matches;
}

static sw_result read_bundled(void *context, const char *path, const void **data, size_t *size)
{
    (void)context;
    const char *text = embedded_text(path, ".json");
    if (!text) {
        return sw_fail(SW_ERR_NOT_FOUND, "no such scene is bundled");
    }
    *data = text;
    *size = strlen(text);
    return SW_OK;
}

static sw_load_def load_def_for(const session_def *def)
{
    sw_load_def load = sw_load_def_default();
    load.flags = def->untrusted ? SW_LOAD_UNTRUSTED : 0;
    return load;
}

static sw_result load_physics(session *run, const session_def *def, const char *path)
{
    sw_load_def load = load_def_for(def);
    return sw_config_load(path, &load, &run->physics);
}

static sw_result load_physics_beside(session *run, const session_def *def)
{
    const char *scene = def->file;
    const char *slash = strrchr(scene, '/');
    char *path = run->physics_path;
    snprintf(path, PATH_SIZE, "%.*sphysics.json", slash ? (int)(slash - scene) + 1 : 0, scene);
    struct stat status;
    if (strcmp(path, scene) == 0 || stat(path, &status) != 0) {
        return SW_OK;
    }
    return load_physics(run, def, path);
}

static sw_result refuse_missing(const char *file)
{
    char names[256] = "";
    for (size_t i = 0; i < bundled_scene_count; i++) {
        append_text(names, sizeof names, "%s%s", i ? ", " : "", bundled_scenes[i]);
    }
    return sw_fail(SW_ERR_NOT_FOUND, "%s: there is no such file, and the bundled scenes are %s",
                   file, names);
}

static sw_result load_scene(session *run, const session_def *def)
{
    struct stat status;
    sw_load_def load = load_def_for(def);
    if (!is_file(def->file) && embedded_text(def->file, ".json")) {
        load.read = read_bundled;
    } else if (!strpbrk(def->file, "./") && stat(def->file, &status) != 0) {
        return refuse_missing(def->file);
    } else if (!def->physics) {
        SWI_TRY(load_physics_beside(run, def));
    }
    SWI_TRY(sw_scene_load(def->file, run->physics, &load, &run->scene));
    return sw_scene_get_info(run->scene, &run->scene_info, sizeof run->scene_info);
}

static sw_result add_options(const session *run, const char *provider, char out[PATH_SIZE])
{
    const sw_config *config = run->scene ? run->scene_info.config : run->physics;
    if (!provider) {
        SWI_TRY(consent_to_plugin(config));
    }
    if (config) {
        return sw_config_provider(config, provider, out, PATH_SIZE);
    }
    snprintf(out, PATH_SIZE, "%s", provider ? provider : "grid");
    return SW_OK;
}

static sw_result open_scene(session *run, const session_def *def, sw_world_def *world_def)
{
    SWI_TRY(load_scene(run, def));
    SWI_TRY(add_options(run, def->provider, run->provider));
    SWI_TRY(sw_ecs_create(NULL, &run->ecs));
    world_def->settings = sw_config_settings(run->scene_info.config);
    int output = mute_output();
    sw_result result = sw_physics_install(run->ecs, world_def);
    unmute_output(output);
    if (result != SW_OK && run->physics) {
        return sw_fail(result, "%s, with %s: %s", def->file,
                       def->physics ? def->physics : run->physics_path, sw_last_error());
    }
    if (result != SW_OK) {
        return sw_fail(result, "%s: physics: %s", def->file, sw_last_error());
    }
    run->world = sw_physics_world(run->ecs);
    SWI_TRY(sw_scene_spawn(run->scene, run->ecs, &run->instance));
    return sw_ecs_initialize(run->ecs);
}

static sw_result open_recording(session *run, const session_def *def, sw_world_def *world_def)
{
    SWI_TRY(add_options(run, def->provider, run->provider));
    int output = mute_output();
    sw_result result = sw_world_create(world_def, &run->world);
    unmute_output(output);
    SWI_TRY(result);
    return sw_replay_open(run->world, def->file, &run->replay);
}

static sw_result open_file(session *run, const session_def *def, sw_world_def *world_def)
{
    if (def->physics) {
        SWI_TRY(load_physics(run, def, def->physics));
    }
    if (is_binary(def->file)) {
        return open_recording(run, def, world_def);
    }
    return open_scene(run, def, world_def);
}

sw_result session_open(const session_def *def, session **out)
{
    const char *recorded_to = getenv("SWIVEL_RECORD");
    if (recorded_to && is_same_file(recorded_to, def->file)) {
        *out = NULL;
        return sw_fail(SW_ERR_INVALID, "%s: SWIVEL_RECORD would overwrite it; unset that variable",
                       def->file);
    }
    session *run = allocate(1, sizeof *run);
    sw_world_def world_def = sw_world_def_default();
    world_def.provider = run->provider;
    world_def.threads = def->threads;
    world_def.zone = def->zone;
    world_def.context = def->context;
    sw_result result = open_file(run, def, &world_def);
    if (result != SW_OK) {
        session_close(run);
        run = NULL;
    }
    *out = run;
    return result;
}

void session_close(session *run)
{
    if (!run) {
        return;
    }
    sw_replay_close(run->replay);
    sw_scene_instance_destroy(run->instance);
    if (run->ecs) {
        sw_ecs_destroy(run->ecs);
    } else {
        sw_world_destroy(run->world);
    }
    sw_scene_destroy(run->scene);
    sw_config_destroy(run->physics);
    free(run);
}

sw_result session_step(session *run)
{
    return run->ecs ? sw_ecs_tick(run->ecs) : sw_replay_step(run->replay);
}

sw_result session_switch(session *run, const char *provider)
{
    char with_options[PATH_SIZE];
    SWI_TRY(add_options(run, provider, with_options));
    int output = mute_output();
    sw_result result = run->ecs ? sw_physics_switch(run->ecs, with_options)
                                : sw_world_switch(run->world, with_options);
    unmute_output(output);
    SWI_TRY(result);
    memcpy(run->provider, with_options, strlen(with_options) + 1);
    return SW_OK;
}

session_info session_describe(const session *run)
{
    if (run->ecs) {
        const sw_time *time = sw_ecs_get(run->ecs, SW_SINGLETON, SW_TIME);
        return (session_info){.provider = run->provider,
                              .about = run->scene_info.about,
                              .steps = run->scene_info.steps,
                              .played = (uint32_t)time->tick,
                              .dt = time->step};
    }
    sw_replay_info replay = {0};
    sw_replay_get_info(run->replay, &replay, sizeof replay);
    return (session_info){.provider = run->provider,
                          .about = "",
                          .steps = replay.steps,
                          .played = replay.played,
                          .dt = replay.dt,
                          .is_recording = true,
                          .recorded_on = replay.provider,
                          .cut_short = replay.cut_short,
                          .damaged_at = replay.damaged_at,
                          .revision_order = replay.revision_order,
                          .diverged_at = replay.diverged_at,
                          .refused = replay.refused};
}
