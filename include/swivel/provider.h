// IPhysicsProvider: all that a physics backend implements. A plugin needs no Swivel library.
//
// The core owns meaning and a provider owns motion. A provider gets metres, checked input, finished
// mass data and dense ids that the core chooses and reuses. It implements no rule and calls no game
// code. Every change arrives just before a step, in this order: joints, shapes and bodies are
// destroyed; bodies are created and updated; then shapes; then joints.
//
// Calls on one backend come one at a time, from any thread, except those that take it as const,
// which may run together. The default floating-point mode is set, in tasks too. Nothing may unwind
// across this interface, print or abort. A call that fails leaves the backend as it was.
//
// Structs only grow at their end, and the host may be older or newer than the plugin. Step through
// spans by their stride, and touch no field past a struct's `struct_size` or stride: every host has
// those of release 1.0. An extension's slots write only the fields that its revision began with.
#ifndef SWIVEL_PROVIDER_H
#define SWIVEL_PROVIDER_H

#include <swivel/body.h>
#include <swivel/detail.h>
#include <swivel/joint.h>
#include <swivel/plugins.h>
#include <swivel/shape.h>
#include <swivel/world.h>

SW_BEGIN_DECLS

#define SW_PROVIDER_ABI_MAJOR 1U

/// The id of nothing.
#define SW_NO_ID UINT32_MAX

/// No body turns further than this in one step, unless it has SW_PROVIDER_FAST_ROTATION.
#define SW_MAX_TURN 0.785398163f

/// A provider's world. Each provider defines this struct, or casts its own to it.
typedef struct sw_backend sw_backend;

enum {
    SW_PRIMITIVE_CIRCLE = 0,  ///< One point and a radius.
    SW_PRIMITIVE_BOX = 1,     ///< A polygon along the body's axes: points[0] is min, points[2] max.
    SW_PRIMITIVE_CAPSULE = 2, ///< Two points and a radius; radius 0 is a two-sided segment.
    SW_PRIMITIVE_POLYGON = 3, ///< Convex. It may be a sliver: use it as given, and never re-hull.
    SW_PRIMITIVE_EDGE = 4,    ///< One edge of a chain: two points, solid only from normals[0].
    SW_PRIMITIVE_PLANE = 5,   ///< Through points[0], free toward normals[0].
    SW_PRIMITIVE_RING = 6,    ///< Free within `radius` of points[0].
};

enum {
    SW_PRIMITIVE_MAX_POINTS = 8
};

/// One part of a shape, in its body's frame. Frozen.
typedef struct sw_primitive {
    uint32_t kind;
    uint32_t count; ///< Of points, which run toward positive angles.
    float radius;   ///< A polygon has one only with SW_CAP_ROUNDED, and a box never.
    sw_vec2 points[SW_PRIMITIVE_MAX_POINTS];
    sw_vec2 normals[SW_PRIMITIVE_MAX_POINTS]; ///< Outward, of the side from point i to the next.
    sw_vec2 ghosts[2];                        ///< The chain's points before and after an edge.
} sw_primitive;

typedef struct sw_provider_settings {
    uint32_t struct_size;
    uint32_t flags; ///< SW_WORLD_SLEEP and SW_WORLD_CONTINUOUS, if the provider claims them.
    sw_vec2 gravity;
    uint32_t substeps;
    float time_to_sleep;
    float restitution_threshold;
    float max_speed;
} sw_provider_settings;

/// The parts of an sw_provider_body that an update carries. The other fields are unspecified.
enum {
    SW_FIELD_POSE = 1 << 0,     ///< Wakes nothing, and ends only the pairs that it parts.
    SW_FIELD_VELOCITY = 1 << 1, ///< Comes with SW_FIELD_WAKE.
    SW_FIELD_MASS = 1 << 2,     ///< Mass, inertia and centre. Keeps the pose and the velocity.
    SW_FIELD_TRAITS = 1 << 3,   ///< Flags, gravity scale, damping and sleep speed.
    SW_FIELD_WAKE = 1 << 4,     ///< Wakes the body, and restarts its time to sleep if it slept.
};

enum {
    /// In a body's flags, only if the provider claims SW_CAP_FAST_ROTATION: SW_MAX_TURN does not
    /// apply. Its spin is still at most 1e6 rad/s. The core sets it for a body that is round, or
    /// that asks for it.
    SW_PROVIDER_FAST_ROTATION = 1 << 16,
};

/// Created awake. A body that is disabled or changes type is destroyed, and later created again.
typedef struct sw_provider_body {
    uint32_t struct_size;
    uint32_t type; ///< An SW_BODY_ type. A kinematic body keeps its velocity, however small.
    /// SW_BODY_BULLET, SW_BODY_NEVER_SLEEP and SW_PROVIDER_FAST_ROTATION. The core sweeps a bullet
    /// itself, from where it was to where the step leaves it. So move it straight, and do not
    /// bounce it partway through a step.
    uint32_t flags;
    sw_pose pose;     ///< Of the origin.
    sw_vec2 velocity; ///< Of the centre of mass.
    float angular_velocity;
    float mass;     ///< Positive for a dynamic body, which may have no shapes; otherwise 0.
    float inertia;  ///< About the centre; 0 means that nothing turns it.
    sw_vec2 center; ///< Of mass, in the body's frame.
    float gravity_scale;
    float linear_damping, angular_damping; ///< Speed decays as exp(-damping·t).
    /// With SW_CAP_SLEEP_CONTROL: it rests while none of its points is faster than this. Negative
    /// is the provider's own speed. Older hosts lack it: test `struct_size`.
    float sleep_speed;
} sw_provider_body;

/// Always solid. Two shapes of one body never meet, and a pair needs a dynamic body.
typedef struct sw_provider_shape {
    uint32_t struct_size;
    uint32_t body;
    uint32_t flags;       ///< SW_SHAPE_ONE_WAY: ask keep_contact(). Static shapes have it too.
    sw_material material; ///< Mixed as sw_material says; surface speeds add. Ignore the density.
    sw_primitive primitive;
    /// As in sw_shape_def, and zero without their capabilities. The radius for rolling is the
    /// primitive's, but 0 for a ring. A shape is created again when one of these changes. Older
    /// hosts lack them: test `struct_size`.
    float rolling_resistance;
    uint32_t friction_combine, restitution_combine;
} sw_provider_shape;

/// Acts on a dynamic body for one step. It neither wakes a body nor keeps it awake.
typedef struct sw_provider_force {
    uint32_t body;
    sw_vec2 force; ///< At the centre of mass.
    float torque;
    sw_vec2 kick; ///< Added to the velocity before anything moves.
} sw_provider_force;

typedef struct sw_provider_motion {
    sw_pose pose;
    sw_vec2 velocity;
    float angular_velocity;
    uint32_t body;
    uint32_t asleep; ///< 1 if it fell asleep in this step.
} sw_provider_motion;

/// Two shapes, in either order.
typedef struct sw_provider_pair {
    uint32_t shape_a, shape_b;
} sw_provider_pair;

/// As the step's collision pass found it.
typedef struct sw_provider_contact {
    uint32_t shape_a, shape_b;
    sw_vec2 point;    ///< In world space; the mean, if there are two.
    sw_vec2 normal;   ///< From A to B.
    float separation; ///< The least, between the true surfaces; negative is overlap.
    float impulse;    ///< Along the normal, over all points and the whole step.
} sw_provider_contact;

enum {
    /// The provider ends a pair as soon as it parts at all. The core then keeps it until the gap is
    /// 2 cm, so that a rocking box raises no events.
    SW_REPORT_EARLY_ENDS = 1 << 0,
};

/// What a step did. The spans are the provider's, valid until its next call that is not const.
///
/// A pair begins no later than the step in which it first takes an impulse, and may begin across a
/// gap of up to 2 cm: the core holds it back until it really touches. It ends by the step after it
/// parts by more than that, or is vetoed. For each pair, begins and ends alternate; both may come
/// in one step. Sleep ends no pair, and no end is reported for a destroyed shape.
typedef struct sw_provider_report {
    uint32_t struct_size;
    uint32_t flags;
    sw_span moved; ///< Of sw_provider_motion, once for each body that was awake. A kinematic body
                   ///< at rest may be left out.
    sw_span began; ///< Of sw_provider_contact.
    sw_span ended; ///< Of sw_provider_pair.
    /// Of sw_vec2, for a provider whose pairs may begin partway through a step: for each of
    /// `began`, the velocity of B relative to A at the point, as they met. If it is empty, the core
    /// uses the velocities from before the step. Older hosts lack it: test `struct_size`.
    sw_span began_velocities;
} sw_provider_report;

/// What the core lends to a backend. It outlives the backend.
typedef struct sw_host {
    uint32_t struct_size;
    uint32_t reserved;
    void *context; ///< The first argument of the functions below.
    const sw_allocator *allocator;
    const sw_task_runner *tasks; ///< Never NULL; it may have one worker.
    sw_log_fn *log;              ///< Never NULL.
    /// Explains the failure that the calling slot is about to return, and returns `code`.
    sw_result (*fail)(void *context, sw_result code, const char *message);
    /// A steady clock in seconds, for the profile alone.
    double (*now)(void *context);
    /// Whether two shapes interact. Pure and thread-safe during a step; the answer may be kept
    /// until either shape is refiltered.
    bool (*may_collide)(void *context, uint32_t shape_a, uint32_t shape_b);
    /// Whether a contact with a shape that has SW_SHAPE_ONE_WAY holds, given its normal from A to
    /// B. The core drops those that a one-way shape lets pass, and those with a static shape's
    /// hidden side. Ask in every step, and in sweeps. A vetoed contact is not touching. Pure and
    /// thread-safe during a step.
    bool (*keep_contact)(void *context, uint32_t shape_a, uint32_t shape_b, sw_vec2 normal);
    /// The same, for a provider that finds contacts again in later substeps. The poses are those of
    /// the shapes' bodies at the start of the substep. Older hosts lack it: test `struct_size`.
    bool (*keep_contact_at)(void *context, uint32_t shape_a, uint32_t shape_b, sw_vec2 normal,
                            sw_pose pose_a, sw_pose pose_b);
} sw_host;

/// Every slot but the last is required; optional features are extensions.
typedef struct IPhysicsProvider {
    uint32_t struct_size;
    uint32_t abi_major;
    uint64_t capabilities; ///< SW_CAP_ flags. Claim only what `swivel check` confirms.
    const char *name;      ///< Letters, digits, '-' and '_'.
    const char *engine;    ///< The engine and its version.
    const char *notes;     ///< What is emulated, and how the engine was built; may be NULL.
    sw_span options;       ///< Of sw_option; at most 32.
    uint32_t revision;     ///< Raise it whenever results change.
    uint32_t max_worlds;   ///< 0 is no limit.
    uint32_t max_bodies;   ///< 0 is no limit.
    uint32_t reserved;

    /// `options` has a checked value for each of the table's. configure() follows. Different
    /// backends may be created, used and destroyed on different threads at once.
    sw_result (*create_world)(const sw_host *host, const double *options, sw_backend **out);
    /// Frees all that is still in it.
    void (*destroy_world)(sw_backend *backend);
    void (*configure)(sw_backend *backend, const sw_provider_settings *settings);

    sw_result (*create_body)(sw_backend *backend, uint32_t id, const sw_provider_body *body);
    sw_result (*update_body)(sw_backend *backend, uint32_t id, uint32_t fields,
                             const sw_provider_body *body);
    /// Its shapes and joints are gone already.
    void (*destroy_body)(sw_backend *backend, uint32_t id);

    sw_result (*create_shape)(sw_backend *backend, uint32_t id, const sw_provider_shape *shape);
    /// Takes effect on present contacts too.
    void (*set_material)(sw_backend *backend, uint32_t id, const sw_material *material);
    /// may_collide() may now answer otherwise for this shape; the core wakes what that affects.
    /// Unless `nearby`, no answer changed for a shape within 0.5 m of it.
    void (*refilter)(sw_backend *backend, uint32_t id, bool nearby);
    void (*destroy_shape)(sw_backend *backend, uint32_t id);

    /// Advances by `dt`, from 1e-6 to 0.1 s: velocities first, then positions. `forces` is a span
    /// of sw_provider_force, in which a body may appear more than once. `*report` comes zeroed,
    /// with its size set.
    sw_result (*step)(sw_backend *backend, float dt, sw_span forces, sw_provider_report *report);

    /// For each sw_provider_pair that has begun and not ended, writes its sw_provider_contact, in
    /// either order of shapes, to the same place in `out`. Leaves the place alone for any other.
    void (*read_contacts)(const sw_backend *backend, sw_span pairs, sw_buffer out);

    /// The static table for an id such as SW_JOINTS_ID, or NULL. A provider without extensions may
    /// leave this slot NULL, or end its table before it. [any-thread]
    const void *(*get_extension)(const char *id);
} IPhysicsProvider;

#ifndef SW_PROVIDER_ENTRY_NAME
/// Define it to another name, to link several providers into one program.
#define SW_PROVIDER_ENTRY_NAME sw_provider_entry
#endif

/// A plugin defines this function, and exports nothing else.
SW_EXPORT const IPhysicsProvider *SW_PROVIDER_ENTRY_NAME(uint32_t host_abi_major);

// ---- Extensions ----

/// As sw_joint_def, checked and in metres. At least one body is dynamic. Joined bodies collide if
/// may_collide() says so, and the core breaks joints.
typedef struct sw_provider_joint {
    uint32_t struct_size;
    uint32_t type;
    uint32_t flags; ///< SW_JOINT_LIMIT, SW_JOINT_MOTOR and SW_JOINT_SPRING.
    /// A is SW_NO_ID for a target joint, which is always a spring. With SW_CAP_WORLD_JOINT it may
    /// be so for a hinge or a wheel without flags, and A's frame is then the world's.
    uint32_t body_a, body_b;
    sw_vec2 anchor_a, anchor_b;
    sw_vec2 axis; ///< Of length 1.
    sw_vec2 target;
    float reference_angle; ///< B's angle less A's when the joint's is zero, in [-pi, pi].
    float length;
    float lower, upper;
    float motor_speed, max_force;
    float hertz, damping_ratio; ///< Hertz is above 0; use at most a quarter of the step rate.
    /// With SW_CAP_SPRING_TARGET, for a hinge, slider or wheel. Older hosts lack this and what
    /// follows: test `struct_size`.
    float spring_target;
    /// A motor joint has no flags, and its anchors are not used. It drives the velocity of B's
    /// origin, relative to the point of A that is there, toward this, which is in A's frame. Its
    /// `max_force` bounds the length of that force, and `max_torque` the torque for `motor_speed`.
    sw_vec2 motor_velocity;
    float max_torque;
} sw_provider_joint;

/// Required by each joint capability.
#define SW_JOINTS_ID "sw.joints/1"
typedef struct sw_joints_extension {
    uint32_t struct_size;
    uint32_t reserved;
    sw_result (*create_joint)(sw_backend *backend, uint32_t id, const sw_provider_joint *joint);
    /// The type, bodies, anchors, axis and reference angle are as they were.
    sw_result (*update_joint)(sw_backend *backend, uint32_t id, const sw_provider_joint *joint);
    void (*destroy_joint)(sw_backend *backend, uint32_t id);
    /// The size of the reaction in the last step that it was awake, in N and N·m.
    void (*read_reaction)(const sw_backend *backend, uint32_t id, float *force, float *torque);
} sw_joints_extension;

/// Required by SW_CAP_SNAPSHOT.
#define SW_SNAPSHOT_ID "sw.snapshot/1"
typedef struct sw_snapshot_extension {
    uint32_t struct_size;
    uint32_t reserved;
    /// Returns the size of all that affects later results, and writes it if it fits. The bytes hold
    /// no addresses, and `buffer` may be unaligned.
    size_t (*save)(const sw_backend *backend, void *buffer, size_t capacity);
    /// Replaces the backend's state, settings and options included. The bytes are untrusted:
    /// refuse bad ones with SW_ERR_FORMAT.
    sw_result (*restore)(sw_backend *backend, const void *bytes, size_t size);
} sw_snapshot_extension;

/// Required by SW_CAP_SLEEP_CONTROL.
#define SW_SLEEP_ID "sw.sleep/1"
typedef struct sw_sleep_extension {
    uint32_t struct_size;
    uint32_t reserved;
    /// Puts a span of dynamic bodies' ids to sleep, with no velocity, wherever they are. It comes
    /// after all other changes, and only while sleep is on. The bodies may be new, or asleep
    /// already. One that is joined to an awake body, or touches one, stays awake. Of those that
    /// sleep, the next step reports only the ones that it wakes.
    sw_result (*put_to_sleep)(sw_backend *backend, sw_span bodies);
} sw_sleep_extension;

/// Required by SW_CAP_DETAIL.
#define SW_DETAIL_ID "sw.detail/1"
typedef struct sw_detail_extension {
    uint32_t struct_size;
    uint32_t reserved;
    /// Copies it. Directions have length 1 or 0.
    void (*set_detail)(sw_backend *backend, const sw_detail *detail);
} sw_detail_extension;

typedef void sw_provider_hook_fn(void *context, uint32_t substep, float dt);

/// Required by SW_CAP_MID_STEP. All but set_hook() are called from inside the hook.
#define SW_MID_STEP_ID "sw.mid-step/1"
typedef struct sw_mid_step_extension {
    uint32_t struct_size;
    uint32_t reserved;
    void (*set_hook)(sw_backend *backend, sw_provider_hook_fn *hook, void *context);
    uint32_t (*contact_count)(sw_backend *backend);
    void (*get_contact)(sw_backend *backend, uint32_t index, sw_provider_contact *out);
    void (*get_velocity)(sw_backend *backend, uint32_t body, sw_vec2 *velocity, float *angular);
    void (*set_velocity)(sw_backend *backend, uint32_t body, sw_vec2 velocity, float angular);
} sw_mid_step_extension;

/// Optional.
#define SW_PROFILE_ID "sw.profile/1"
typedef struct sw_profile_extension {
    uint32_t struct_size;
    uint32_t reserved;
    /// Sets those that it knows of the four parts of `provider_ms`, `dropped` and `cell_size`.
    void (*read_profile)(const sw_backend *backend, sw_profile *profile);
} sw_profile_extension;

enum {
    SW_NATIVE_WORLD = 0,
    SW_NATIVE_BODY = 1,
    SW_NATIVE_JOINT = 2
};

/// Required by SW_CAP_NATIVE.
#define SW_NATIVE_ID "sw.native/1"
typedef struct sw_native_extension {
    uint32_t struct_size;
    uint32_t reserved;
    /// Returns the size of the engine's handle, and writes it if that is `size`.
    size_t (*get_native)(sw_backend *backend, uint32_t kind, uint32_t id, void *out, size_t size);
} sw_native_extension;

SW_END_DECLS
#endif
