// Worlds: creation, settings and stepping.
#ifndef SWIVEL_WORLD_H
#define SWIVEL_WORLD_H

#include <swivel/base.h>

SW_BEGIN_DECLS

enum {
    SW_WORLD_SLEEP = 1 << 0,       ///< Resting bodies may sleep, where the provider can.
    SW_WORLD_CONTINUOUS = 1 << 1,  ///< No body crosses a static shape, and bullets meet all.
    SW_WORLD_STAY_EVENTS = 1 << 2, ///< Stay events for every pair.
};

/// Start from sw_settings_default().
typedef struct sw_settings {
    uint32_t struct_size;
    uint32_t flags;              ///< SW_WORLD_ flags; default sleep and continuous.
    float units_per_meter;       ///< Fixed once the world exists.
    sw_vec2 gravity;             ///< Default 9.8 m/s² toward +Y.
    sw_vec2 up;                  ///< Default zero: against the first gravity, else (0, -1).
    uint32_t substeps;           ///< Solver effort, 1 to 64; default 4.
    float time_to_sleep;         ///< Default 0.5 s.
    float restitution_threshold; ///< Slower impacts do not bounce; default 1 m/s.
    float hit_threshold;         ///< Slower impacts raise no hit event; default 1 m/s.
    float max_speed;             ///< Default 400 m/s.
    /// A step is refused when new and teleported shapes make more overlaps than this, plus 16 for
    /// each shape. Default 1,000,000.
    uint32_t overlap_budget;
} sw_settings;

/// Writes the defaults for a scale into at most `size` bytes. [any-thread]
SW_API void sw_settings_init(sw_settings *settings, size_t size, float units_per_meter);

/// The defaults, with every length at the given scale. A world without settings uses 100.
static inline sw_settings sw_settings_default(float units_per_meter)
{
    sw_settings settings;
    sw_settings_init(&settings, sizeof settings, units_per_meter);
    return settings;
}

/// Tells an outside profiler that a part of a step begins or ends. `name` is a string literal.
typedef void sw_zone_fn(void *context, const char *name, bool begins);

/// Start from sw_world_def_default(). What the pointers refer to is copied.
typedef struct sw_world_def {
    uint32_t struct_size;
    uint32_t threads;              ///< Above 1, and with no `tasks`: start a pool of this size.
    uint64_t required;             ///< SW_CAP_ flags; creation fails, naming those missing.
    const char *provider;          ///< A name or path, with options; NULL is "grid".
    const sw_settings *settings;   ///< NULL is sw_settings_default(100).
    const sw_allocator *allocator; ///< NULL is the C library's. Third-party engines use their own.
    const sw_task_runner *tasks;
    sw_log_fn *log;
    sw_zone_fn *zone;
    void *context; ///< For `log` and `zone`.
    /// 1 ignores a radius on a geometry that has none, such as a box. Default 0, which refuses it;
    /// but a NULL definition, or one from a program built against Swivel 1.0, means 1.
    uint32_t lenient;
    uint32_t reserved;
} sw_world_def;

/// Writes defaults into at most `size` bytes. [any-thread]
SW_API void sw_world_def_init(sw_world_def *def, size_t size);

static inline sw_world_def sw_world_def_default(void)
{
    sw_world_def def;
    sw_world_def_init(&def, sizeof def);
    return def;
}

/// `def` may be NULL. On failure `*out` is NULL. [any-thread]
SW_API sw_result sw_world_create(const sw_world_def *def, sw_world **out);

/// Frees the world and all in it, raising no events. NULL is allowed. Refused in a listener, and
/// for a world that an ECS owns. [writes]
SW_API sw_result sw_world_destroy(sw_world *world);

/// Advances by `dt`: 0 does nothing; otherwise 1e-6 to 1 s, taken in equal parts of at most 0.1 s.
/// Then calls the listeners. Refused in a listener, and for a world that an ECS owns. [writes]
SW_API sw_result sw_world_step(sw_world *world, float dt);

/// Fills `*out`, which comes from sw_settings_default(). [reads]
SW_API sw_result sw_world_get_settings(const sw_world *world, sw_settings *out);

/// Applies what differs. A change of gravity wakes every body. [writes]
SW_API sw_result sw_world_set_settings(sw_world *world, const sw_settings *settings);

/// Makes room for this many of each in all, so that creating them moves no table. [writes]
SW_API sw_result sw_world_reserve(sw_world *world, uint32_t bodies, uint32_t shapes,
                                  uint32_t joints);

/// Makes the point `origin` the new (0, 0), by subtracting it from every position in the world.
/// Wakes nothing and raises no events. Refused in a listener, and for a world that an ECS owns.
/// [writes]
SW_API sw_result sw_world_shift_origin(sw_world *world, sw_vec2 origin);

/// Pulls with `strength`·radius²/d² outside `radius`, falling linearly to 0 inside.
typedef struct sw_gravity_source {
    sw_vec2 position;
    float radius;
    float strength; ///< The acceleration at `radius`; negative repels.
} sw_gravity_source;

/// Replaces the radial sources with a span of sw_gravity_source. They add to the world's gravity,
/// and follow each body's gravity scale. A change wakes every body. [writes]
SW_API sw_result sw_world_set_gravity_sources(sw_world *world, sw_span sources);

/// The sw_gravity_source list, valid until it is next set. [reads]
SW_API sw_span sw_world_gravity_sources(const sw_world *world);

/// A body that was awake in the last step.
typedef struct sw_moved_body {
    sw_body_id body;
    uint64_t user_data;
    sw_pose previous, pose; ///< At the start and the end of the step.
    sw_vec2 velocity;
    float angular_velocity;
    uint32_t asleep; ///< 1 if it fell asleep in this step.
} sw_moved_body;

/// The last step's sw_moved_body list, unchanged until the next step. [reads]
SW_API sw_span sw_world_moved_bodies(const sw_world *world);

/// Counters, and where the last step's time went. A time that is not known is negative.
typedef struct sw_profile {
    uint64_t steps;    ///< Taken so far.
    float step_ms;     ///< All of it, listeners aside.
    float provider_ms; ///< The provider's step.
    float sync_ms;     ///< Sending changes and reading poses.
    float events_ms;   ///< Pairs, triggers and characters.
    float broad_phase_ms, narrow_phase_ms, solve_ms, continuous_ms; ///< Parts of `provider_ms`.
    uint32_t bodies, awake, shapes, joints;
    uint32_t contacts; ///< Touching pairs.
    uint32_t dropped;  ///< Bodies, cells, pairs and contacts that level of detail left out.
    float cell_size;   ///< Of the provider's spatial grid, or 0.
    uint32_t reserved;
} sw_profile;

/// [reads]
SW_API sw_result sw_world_get_profile(const sw_world *world, sw_profile *out, size_t out_size);

/// The provider's resolved name, which lasts as long as the process; NULL for no world. [reads]
SW_API const char *sw_world_provider(const sw_world *world);

/// An engine's own handles, for what Swivel lacks; the manual gives each provider's types. Swivel
/// does not see changes made through them. A body's handle lasts until it is disabled or changes
/// type. These need SW_CAP_NATIVE, and write exactly `out_size` bytes. [writes]
SW_API sw_result sw_world_get_native(sw_world *world, void *out, size_t out_size);
SW_API sw_result sw_body_get_native(sw_world *world, sw_body_id body, void *out, size_t out_size);
SW_API sw_result sw_joint_get_native(sw_world *world, sw_joint_id joint, void *out,
                                     size_t out_size);

SW_END_DECLS
#endif
