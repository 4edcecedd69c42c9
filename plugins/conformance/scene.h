// What the cases are written in. Unless a case says otherwise, lengths are metres, Y is up
// and gravity is GRAVITY.
//
// Expected values come from physics and geometry, never from an engine. Tolerances allow
// g·dt·t/2 for integration, about 1 cm for each contact, and a step and 2 cm on an event's timing.
#ifndef CONFORMANCE_SCENE_H
#define CONFORMANCE_SCENE_H

#include "base/memory.h"

#include <swivel/body.h>
#include <swivel/event.h>
#include <swivel/plugins.h>
#include <swivel/shape.h>
#include <swivel/world.h>

#include <math.h>

#define TICK (1.0f / 60.0f)
#define PI 3.14159265f
#define GRAVITY 10.0f

/// How far from its exact place a body may rest on another.
#define CONTACT 0.015f

/// How far a fall of `seconds` may be from g·t²/2.
#define FALL(seconds) (GRAVITY * TICK * (seconds) / 2 + 0.005f)

typedef struct logged_event {
    int step;
    sw_event event;
} logged_event;

typedef struct scene {
    const char *provider;
    uint64_t capabilities;
    sw_world *world;
    int step;         ///< How many were taken.
    bool allows_loss; ///< Otherwise a body that goes out of bounds fails the case.
    bool rewound;     ///< The log spans a restore, so its enters and exits need not pair up.
    SWI_ARRAY(logged_event) log; ///< Every event so far.
    bool is_in_provider;         ///< Kept only by the cases that ask for profiling zones.
    _Atomic long bytes_in_use;
    char warning[256]; ///< The last that the world logged.
} scene;

typedef struct scene_case {
    const char *name;
    void (*play)(scene *s);
    uint64_t needs;
} scene_case;

#define CASE(function, needs)      \
    {                              \
#function, function, needs \
    }

typedef struct topic {
    const char *name;
    const scene_case *cases;
    size_t count;
} topic;

extern const topic motion_topic, collision_topic, event_topic, trigger_topic, layer_topic,
    query_topic, character_topic, tile_topic, state_topic, sequence_topic, shape_topic, sleep_topic,
    fast_body_topic, one_way_topic, joint_topic, extension_topic, body_topic, force_topic,
    veto_topic, lock_topic, spring_target_topic, winch_topic, motor_joint_topic,
    sleep_control_topic, material_topic, rounded_topic;

/// Plays a case, and then finishes its world.
void scene_play(const char *provider, const scene_case *which);

// ---- Building ----

/// Metres, Y up, and `gravity` downward.
sw_settings metric(float gravity);

/// Each finishes the world that the scene had, if any. A case that adds a body before it calls any
/// of them gets the world of start(s, GRAVITY).
void start(scene *s, float gravity);
void start_with(scene *s, sw_settings settings);
void start_from(scene *s, sw_settings settings, sw_world_def def);

/// Destroys the world, and checks that its enters and exits alternated and that nothing leaked.
void finish(scene *s);

/// A body with one shape.
typedef struct body_spec {
    uint32_t type, flags;
    bool turns; ///< Without it, a dynamic body has fixed rotation.
    sw_vec2 at, velocity;
    float angle, spin, mass, gravity_scale, damping, spin_damping;
    uint64_t data;
    sw_geometry shape; ///< Left out, it is a unit box.
    uint32_t shape_flags;
    float friction, restitution, density, surface_speed;
    float rolling_resistance;
    uint32_t friction_combine, restitution_combine;
    uint32_t layer;
    uint64_t mask;
} body_spec;

sw_body_id add_body(scene *s, body_spec spec);
sw_shape_id add_shape(scene *s, sw_body_id body, body_spec spec);

#define SPEC(...)                       \
    ((body_spec){.mass = SW_AUTO,       \
                 .gravity_scale = 1,    \
                                        \
                 .friction = 0.5f,      \
                 .density = 1,          \
                 .mask = SW_ALL_LAYERS, \
                 __VA_ARGS__})

/// Each takes the fields that differ from those of a unit box at the origin.
#define CRATE(s, ...) add_body(s, SPEC(.type = SW_BODY_DYNAMIC, __VA_ARGS__))
#define WALL(s, ...) add_body(s, SPEC(.type = SW_BODY_STATIC, __VA_ARGS__))
#define MOVER(s, ...) add_body(s, SPEC(.type = SW_BODY_KINEMATIC, __VA_ARGS__))
#define ZONE(s, ...) WALL(s, .shape_flags = SW_SHAPE_TRIGGER, __VA_ARGS__)
#define BALL(s, radius, ...) CRATE(s, .shape = sw_circle(radius), __VA_ARGS__)

/// 80 m wide, with its top at y = 0.
#define FLOOR(s, ...) WALL(s, .at = {0, -0.5f}, .shape = sw_box(80, 1), __VA_ARGS__)
sw_body_id add_floor(scene *s);

/// Unit cells from `at`, a row to a line and the first lowest: '#' is solid, '-' one-way and '~' a
/// trigger.
sw_body_id add_tiles(scene *s, sw_vec2 at, const char *rows);

/// Crates dropped in a loose heap on a floor. Returns the last.
sw_body_id add_heap(scene *s, int columns, int rows);

sw_geometry moved(sw_geometry geometry, float x, float y);

// ---- Changing ----

sw_body_def body_def(scene *s, sw_body_id body);
sw_shape_id shape_of(scene *s, sw_body_id body);
sw_shape_def shape_def(scene *s, sw_body_id body);
sw_settings settings_of(scene *s);

/// Sets one field of a body, its first shape or the world's settings.
#define SET_BODY(s, body, field, value)                 \
    do {                                                \
        sw_body_def changed_ = body_def(s, body);       \
        changed_.field = value;                         \
        MUST(sw_body_set((s)->world, body, &changed_)); \
    } while (0)

#define SET_SHAPE(s, body, field, value)                              \
    do {                                                              \
        sw_shape_def changed_ = shape_def(s, body);                   \
        changed_.field = value;                                       \
        MUST(sw_shape_set((s)->world, shape_of(s, body), &changed_)); \
    } while (0)

#define SET_WORLD(s, field, value)                          \
    do {                                                    \
        sw_settings changed_ = settings_of(s);              \
        changed_.field = value;                             \
        MUST(sw_world_set_settings((s)->world, &changed_)); \
    } while (0)

void set_enabled(scene *s, sw_body_id body, bool enabled);

// ---- Running and reading ----

void run(scene *s, int steps);
void step_by(scene *s, float dt);

/// Runs, and returns the box that the body's origin stayed in.
sw_aabb run_tracking(scene *s, sw_body_id body, int steps);

sw_body_state state(scene *s, sw_body_id body);
sw_vec2 position(scene *s, sw_body_id body);
sw_vec2 velocity(scene *s, sw_body_id body);

/// Matches every body.
#define ANY ((sw_body_id){0})

/// Of the logged events of these kinds, between these bodies in either order.
int count_events(const scene *s, uint32_t kinds, sw_body_id a, sw_body_id b);

/// The only such event, with its sides swapped if need be so that `a` is its body A.
logged_event only_event(const scene *s, uint32_t kind, sw_body_id a, sw_body_id b);

/// How many pairs have entered and not left. Fails unless each pair's events alternate.
size_t count_open_pairs(const scene *s);

/// Seeded, and uniform in [low, high).
float random_in(uint32_t *seed, float low, float high);

// ---- Expecting. Each ends the case with what was wanted and what came. ----

#define MUST(call) must_succeed(call, #call)
void must_succeed(sw_result result, const char *call);

void expect(const scene *s, bool holds, const char *wanted);
void expect_near(const scene *s, const char *what, float got, float wanted, float within);
void expect_between(const scene *s, const char *what, float got, float low, float high);
void expect_vec(const scene *s, const char *what, sw_vec2 got, float x, float y, float within);
void expect_count(const scene *s, const char *what, long got, long wanted);
void expect_at(scene *s, sw_body_id body, float x, float y, float within);
void expect_velocity(scene *s, sw_body_id body, float x, float y, float within);
void expect_awake(scene *s, sw_body_id body, bool awake);
void expect_events(const scene *s, uint32_t kind, sw_body_id a, sw_body_id b, int wanted);

/// There is exactly one such event, and it came in these steps.
sw_event expect_event_in(const scene *s, uint32_t kind, sw_body_id a, sw_body_id b, int first,
                         int last);

#endif
