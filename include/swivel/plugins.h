// Finding providers, and asking what they can do.
//
// Wherever a provider is named, a path to a plugin will do, and options may follow:
// "chipmunk:iterations=20". The name "box2d" means the newest Box2D provider found.
#ifndef SWIVEL_PLUGINS_H
#define SWIVEL_PLUGINS_H

#include <swivel/base.h>

SW_BEGIN_DECLS

/// What a provider can do beyond unrotated boxes. Sets of them are held in a uint64_t.
enum {
    SW_CAP_ROTATION = 1 << 0,
    SW_CAP_CIRCLE = 1 << 1,
    SW_CAP_CAPSULE = 1 << 2, ///< Segments too.
    SW_CAP_POLYGON = 1 << 3,
    SW_CAP_CHAIN = 1 << 4,
    SW_CAP_SURFACES = 1 << 5, ///< Exact planes and rings; without it they become chains.
    SW_CAP_SLEEP = 1 << 6,
    SW_CAP_TIME_TO_SLEEP = 1 << 7, ///< A time other than 0.5 s.
    SW_CAP_CONTINUOUS = 1 << 8,    ///< A fast body stops at the surface of a static shape.
    SW_CAP_ONE_WAY = 1 << 9,
    SW_CAP_SURFACE_SPEED = 1 << 10,
    SW_CAP_DISTANCE_JOINT = 1 << 11,
    SW_CAP_REVOLUTE_JOINT = 1 << 12,
    SW_CAP_PRISMATIC_JOINT = 1 << 13,
    SW_CAP_WHEEL_JOINT = 1 << 14,
    SW_CAP_WELD_JOINT = 1 << 15,
    SW_CAP_TARGET_JOINT = 1 << 16,
    SW_CAP_THREADS = 1 << 17,
    SW_CAP_DETERMINISTIC = 1 << 18, ///< The same bits on every machine and thread count.
    SW_CAP_SNAPSHOT = 1 << 19,
    SW_CAP_DETAIL = 1 << 20,
    SW_CAP_MID_STEP = 1 << 21,
    SW_CAP_NATIVE = 1 << 22,
    SW_CAP_FAST_ROTATION = 1 << 23, ///< Balls and wheels may turn more than 45° in a step.
    SW_CAP_ROUNDED = 1 << 24,       ///< Polygons with a radius.
    SW_CAP_COMBINE_RULES = 1 << 25, ///< Other rules for a pair's friction and restitution.
    SW_CAP_ROLLING_RESISTANCE = 1 << 26,
    SW_CAP_SLEEP_CONTROL = 1 << 27, ///< Putting bodies to sleep, and a sleep speed for each.
    SW_CAP_MOTOR_JOINT = 1 << 28,
    SW_CAP_WINCH = 1 << 29, ///< A motor on a distance joint.
    SW_CAP_SPRING_TARGET = 1 << 30,
};

/// Hinges and wheels that hold a body to the world itself, with which the core locks an axis. It is
/// too large for an enum.
#define SW_CAP_WORLD_JOINT (UINT64_C(1) << 31)

enum {
    SW_OPTION_BOOL = 0,
    SW_OPTION_INTEGER = 1,
    SW_OPTION_NUMBER = 2
};

/// One of a provider's own tuning values. Lengths are in metres.
typedef struct sw_option {
    const char *name;
    const char *help;
    double fallback, min, max;
    uint32_t type; ///< An SW_OPTION_ value.
    uint32_t reserved;
} sw_option;

/// Strings and spans last as long as the process.
typedef struct sw_provider_info {
    uint64_t capabilities;
    const char *name;    ///< NULL for a refused file.
    const char *engine;  ///< The engine and its version.
    const char *notes;   ///< What is emulated, and how the engine was built; may be empty.
    const char *path;    ///< Empty for a registered provider.
    const char *refusal; ///< Why the file cannot be used, or NULL.
    sw_span options;     ///< Of sw_option.
    uint32_t max_worlds; ///< At once, in one process; 0 is no limit.
    uint32_t max_bodies; ///< In one world; 0 is Swivel's own limit.
} sw_provider_info;

struct IPhysicsProvider;

/// A plugin's one exported function. Returns NULL if it cannot serve that ABI.
typedef const struct IPhysicsProvider *sw_provider_entry_fn(uint32_t host_abi_major);

/// Adds a folder to search, ahead of SWIVEL_PLUGIN_PATH and Swivel's own. [any-thread]
SW_API sw_result sw_provider_add_folder(const char *folder);

/// Adds a provider that is linked into the program. [any-thread]
SW_API sw_result sw_provider_register(sw_provider_entry_fn *entry);

/// Loads a provider if need be, checks its options, and describes it. [any-thread]
SW_API sw_result sw_provider_find(const char *provider, sw_provider_info *out, size_t out_size);

/// Fills `out` with an sw_provider_info for each provider that has all of `required`, by name,
/// and then, if `required` is 0, for each refused file. `*count` is the full number. [any-thread]
SW_API sw_result sw_provider_list(uint64_t required, sw_buffer out, uint32_t *count);

/// The name of one capability, such as "wheel-joint", or NULL if there is none. [any-thread]
SW_API const char *sw_capability_name(uint64_t capability);

SW_END_DECLS
#endif
