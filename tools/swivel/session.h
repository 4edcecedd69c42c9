// A scene or a recording, running on one provider. Failures set sw_last_error().
#ifndef TOOL_SESSION_H
#define TOOL_SESSION_H

#include <swivel/scene.h>
#include <swivel/state.h>

enum {
    PATH_SIZE = 4096
};

/// The scenes inside the command. Wherever a file is taken, one of their names will do.
extern const char *const bundled_scenes[];
extern const size_t bundled_scene_count;

/// Only `file` is needed; leave the rest zero for the defaults.
typedef struct session_def {
    const char *file;     ///< A scene, a recording or a bundled scene's name.
    const char *provider; ///< Default: the file's choice.
    const char *physics;  ///< Default: the physics.json beside the scene, if there is one.
    bool untrusted;       ///< Refuses files that name a plugin by its path.
    uint32_t threads;
    sw_zone_fn *zone;
    void *context; ///< For `zone`.
} session_def;

typedef struct session_info {
    const char *provider; ///< With its options, those from files included.
    const char *about;    ///< The scene's own description; may be empty.
    uint32_t steps; ///< In the file. A scene may be stepped past them, but a recording may not.
    uint32_t played;
    float dt; ///< Of the last step, or before any, of the first.
    bool is_recording;
    // The rest is for recordings, as in sw_replay_info.
    const char *recorded_on;
    bool cut_short;
    uint32_t damaged_at, diverged_at, refused;
    int32_t revision_order;
} session_info;

/// Only the calls below change its members. Those of a scene are NULL for a recording.
typedef struct session {
    char provider[PATH_SIZE];
    /// The same for as long as the session is open. Draw it, query it, add joints to it; but step
    /// and switch it only through the session.
    sw_world *world;
    // Either a scene,
    sw_scene *scene;
    sw_scene_info scene_info;
    sw_ecs *ecs;
    sw_scene_instance *instance;
    // or a recording.
    sw_replay *replay;
    // Either may have settings from a file.
    sw_config *physics;
    char physics_path[PATH_SIZE];
} session;

/// On failure `*out` is NULL.
sw_result session_open(const session_def *def, session **out);

/// NULL is allowed.
void session_close(session *run);

/// Runs the next step's actions, and the step.
sw_result session_step(session *run);

/// If it fails, the session goes on as before.
sw_result session_switch(session *run, const char *provider);

session_info session_describe(const session *run);

#endif
