// A Chipmunk space. Each record embeds its Chipmunk object, so that a pointer to the one leads to
// the other and Chipmunk's user data stays free for the game.
#ifndef CHIPMUNK_BACKEND_H
#define CHIPMUNK_BACKEND_H

#include "base/map.h"
#include "common/base.h"
#include "common/physics.h"

#include <chipmunk/chipmunk_private.h>
#include <float.h>

/// The collision type of every shape that the core made: "SWIV" in ASCII.
#define CORE_SHAPE ((cpCollisionType)0x53574956)

typedef struct body {
    cpBody native;
    sw_backend *backend;
    uint32_t id, type, flags;
    float gravity_scale, linear_damping, angular_damping;
    float inner_radius; ///< The least of its shapes' inner radii.
    float outer_radius; ///< No point of a shape is further from its origin.
    float pivot_radius; ///< No pivot joint's anchor is further from its origin.
    float sleep_speed;  ///< Negative for the space's.
    /// How long it has rested, if it is kinematic or has its own sleep speed. Infinite once a
    /// kinematic body is due to park.
    float rest_time;
    uint32_t cornered_shapes; ///< How many of its shapes are not circles.
    uint32_t report_index;    ///< In this step's list of moved bodies.
    bool queued;              ///< It is in `queued_bodies`.
    bool contacts_searched;   ///< In this batch, for sleeping bodies that touch its dead shapes.
    bool lost_constraints;    ///< In this batch, and its list still holds them.
    bool drowsy;              ///< It was put to sleep, which happens in the next step; see sleep.c.
    bool dead;                ///< Destroyed by the core, but still in the space.
    cpTransform previous;     ///< Its transform at the last collision pass.
} body;

/// A cpCircleShape, cpSegmentShape or cpPolyShape follows it in memory.
typedef struct shape {
    _Alignas(cpShape) float inner_radius; ///< Of the largest circle around its inner point.
    float skin;                           ///< How far Chipmunk's surface lies outside the true one.
    float friction, surface_speed, rolling_resistance;
    uint32_t id;
    uint8_t friction_combine, restitution_combine;
    bool is_edge, one_way, dead;
} shape;

typedef SWI_ARRAY(body *) body_list;
typedef SWI_ARRAY(shape *) shape_list;
typedef SWI_ARRAY(cpConstraint *) constraint_list;

typedef struct island_member {
    cpBody *body;
    cpBody *root; ///< The body that stands for its island.
} island_member;

typedef struct begun_pair {
    const cpArbiter *arbiter;
    cpVect velocity; ///< B's relative to A's, before the solver.
} begun_pair;

/// The rolling resistance of one pair of shapes.
typedef struct rolling_row {
    const cpArbiter *arbiter;
    cpBody *a, *b;
    uint64_t key;    ///< The pair's swi_pair_key().
    cpFloat lever;   ///< The resistance times the radius.
    cpFloat mass;    ///< The effective inertia.
    cpFloat impulse; ///< Angular, on B.
} rolling_row;

typedef SWI_ARRAY(rolling_row) rolling_rows;

typedef struct rolling {
    cpConstraint native;         ///< Solves the rows.
    rolling_rows rows, old_rows; ///< Of this substep, and of the one before.
    swi_map old_indices;         ///< From a key to its index in `old_rows`.
    uint32_t shape_count;        ///< Of the shapes that have a resistance.
} rolling;

struct sw_backend {
    swp_base base;
    cpSpace *space;
    body_list bodies; ///< By the core's id, as are the next three; NULL for an id not in use.
    shape_list shapes;
    SWI_ARRAY(struct joint *) joints;
    SWI_ARRAY(sw_primitive) primitives; ///< Kept apart from the shapes, since few steps need them.

    // The batch that batch.c applies before the next step. Room in these lists is reserved when a
    // body, shape or joint is created, since destroying one cannot fail.
    body_list queued_bodies; ///< To be added, woken, parked or unparked.
    body_list dead_bodies;
    shape_list new_shapes, dead_shapes;
    constraint_list new_constraints, dead_constraints;

    SWI_ARRAY(island_member) visited; ///< By the search for islands that may sleep.
    SWI_ARRAY(struct shift_rows)
    shifts;                           ///< Of the awake joints that have them in this substep.
    uint32_t resize_steps;            ///< For how many more steps some joint is being resized.
    uint32_t world_joint_count;       ///< Of the hinges and wheels that have no body A.
    SWI_ARRAY(begun_pair) begun;      ///< The pairs that began in this substep.
    body_list fast;                   ///< The bodies that need a sweep in this substep.
    uint32_t body_count, shape_count; ///< With the dead ones that are not yet freed.
    uint32_t constraint_count;        ///< The same.
    uint32_t new_static_shapes;       ///< Since their tree was last balanced.
    uint32_t random;                  ///< The state of the generator that shuffles a batch.
    uintptr_t filter_version;         ///< Starts at 1, and rises with each refilter.
    double iterations, slop, joint_bias;
    int integrated_count;    ///< How many velocities this substep has integrated; for prefetching.
    bool any_ready_to_sleep; ///< Some body has rested long enough to sleep.
    bool any_drowsy;         ///< Some body may be.
    bool lent_handles; ///< The game has had a native handle, so its code may run inside a step.
    bool misplaces_circle_contacts; ///< See fix_circle_on_polygon() in contact.c.
    float continuous_ms;
    rolling rolling;

    // A step of `dt` is `substeps` of Chipmunk's, each of `h`. Without real substeps there is one.
    float dt, h;
    uint32_t steps; ///< How many have started.
    uint32_t substep, substeps;
    SWI_ARRAY(float) impulses; ///< If there are several: each pair's normal impulse over them all.
    swi_map impulse_indices;   ///< From a pair's swi_pair_key() to its index in `impulses`.
};

static inline body *body_at(const sw_backend *backend, uint32_t id)
{
    assert(id < backend->bodies.count);
    return backend->bodies.items[id];
}

static inline shape *shape_at(const sw_backend *backend, uint32_t id)
{
    assert(id < backend->shapes.count);
    return backend->shapes.items[id];
}

static inline const sw_primitive *primitive_of(const sw_backend *backend, const shape *record)
{
    assert(record->id < backend->primitives.count);
    return &backend->primitives.items[record->id];
}

static inline cpShape *native_shape(shape *record)
{
    return (cpShape *)(record + 1);
}

/// NULL for a shape that the game added through a native handle.
static inline shape *shape_of(const cpShape *native)
{
    return native->type == CORE_SHAPE ? (shape *)native - 1 : NULL;
}

/// A position function that does nothing. Chipmunk moves bodies before it solves and Swivel after,
/// so the core's bodies get this one, and step.c moves them.
void chipmunk_skip_position(cpBody *native, cpFloat dt);

/// NULL for a body that the game added through a native handle.
static inline body *body_of(cpBody *native)
{
    return native->position_func == chipmunk_skip_position ? (body *)native : NULL;
}

static inline bool is_sleeping(const cpBody *native)
{
    return native->sleeping.root != NULL;
}

/// Whether turning leaves its outline where it is.
static inline bool is_ball(const body *record)
{
    return (record->flags & SW_PROVIDER_FAST_ROTATION) && record->cornered_shapes == 0;
}

/// Has the next batch add, wake, park or unpark the body.
static inline void chipmunk_queue(body *record)
{
    if (!record->queued) {
        record->queued = true;
        SWI_PUSH(record->backend->queued_bodies, record);
    }
}

/// A body that the game added wakes at once.
static inline void chipmunk_queue_if_asleep(cpBody *native)
{
    if (!is_sleeping(native)) {
        return;
    }
    if (body_of(native)) {
        chipmunk_queue(body_of(native));
    } else {
        cpBodyActivate(native);
    }
}

/// Never 0: a moving body's time at rest is 0, and that must not be enough to sleep.
static inline cpFloat time_to_sleep(const sw_backend *backend)
{
    const sw_provider_settings *settings = &backend->base.settings;
    return settings->flags & SW_WORLD_SLEEP ? cpfmax(settings->time_to_sleep, DBL_MIN) : INFINITY;
}

/// The generator is the linear congruential one of Numerical Recipes. Its state is the backend's,
/// so that a run repeats.
static inline uint32_t random_below(sw_backend *backend, uint32_t limit)
{
    backend->random = backend->random * 1664525U + 1013904223U;
    return (uint32_t)((uint64_t)backend->random * limit >> 32);
}

static inline cpVect to_cp(sw_vec2 v)
{
    return cpv(v.x, v.y);
}

static inline sw_vec2 from_cp(cpVect v)
{
    return sw_v2((float)v.x, (float)v.y);
}

static inline cpVect rotation_of(cpTransform transform)
{
    return cpv(transform.a, transform.b);
}

/// Its position is measured from `origin`, so that the floats stay precise far from the world's
/// origin.
static inline sw_pose pose_of(cpTransform transform, cpVect origin)
{
    return (sw_pose){from_cp(cpvsub(cpv(transform.tx, transform.ty), origin)),
                     {(float)transform.a, (float)transform.b}};
}

/// Sets the transform from the centre of mass and this rotation, without waking the body as
/// Chipmunk's setters would.
static inline void place_body(cpBody *native, cpVect rotation)
{
    cpVect origin = cpvsub(native->p, cpvrotate(native->cog, rotation));
    native->transform =
        (cpTransform){rotation.x, rotation.y, -rotation.y, rotation.x, origin.x, origin.y};
}

/// Over its points, in one substep.
static inline cpFloat normal_impulse(const cpArbiter *arbiter)
{
    cpFloat impulse = 0;
    for (int i = 0; i < arbiter->count; i++) {
        impulse += arbiter->contacts[i].jnAcc;
    }
    return impulse;
}

// body.c
sw_result chipmunk_create_body(sw_backend *backend, uint32_t id, const sw_provider_body *def);
sw_result chipmunk_update_body(sw_backend *backend, uint32_t id, uint32_t fields,
                               const sw_provider_body *def);
void chipmunk_destroy_body(sw_backend *backend, uint32_t id);
/// Tells a body of a pivot joint's anchor at this distance from its origin.
void chipmunk_note_pivot(body *record, float lever);

// shape.c
sw_result chipmunk_create_shape(sw_backend *backend, uint32_t id, const sw_provider_shape *def);
void chipmunk_set_material(sw_backend *backend, uint32_t id, const sw_material *material);
void chipmunk_destroy_shape(sw_backend *backend, uint32_t id);
void chipmunk_free_shape(shape *record);

// batch.c
void chipmunk_apply_batch(sw_backend *backend);
void chipmunk_free_space(sw_backend *backend);

// contact.c
/// Asks the core whether a contact holds. The bodies were at these transforms when the substep
/// began.
bool chipmunk_keep_contact(const sw_backend *backend, const shape *a, const shape *b,
                           sw_vec2 normal, const cpTransform *from_a, const cpTransform *from_b);
void chipmunk_handle_contacts(sw_backend *backend);
/// After each substep, once its bodies have moved.
void chipmunk_collect_pairs(sw_backend *backend);
void chipmunk_report_pairs(sw_backend *backend);
void chipmunk_read_contacts(const sw_backend *backend, sw_span pairs, sw_buffer out);

// joint.c
extern const sw_joints_extension chipmunk_joints;
cpConstraint *chipmunk_native_joint(const sw_backend *backend, uint32_t id);
void chipmunk_free_joints(sw_backend *backend);

// rolling.c
void chipmunk_init_rolling(sw_backend *backend);
void chipmunk_free_rolling(sw_backend *backend);

// sleep.c
typedef struct waking {
    int islands, awake_bodies;
} waking;
/// Between these two, any number of bodies can be woken in linear time. None may fall asleep or
/// leave the space's list of awake bodies.
waking chipmunk_begin_waking(cpSpace *space);
void chipmunk_end_waking(cpSpace *space, waking before);
/// Returns whether any body fell asleep.
bool chipmunk_let_sleep(sw_backend *backend);
/// After a step's first solve, before anything moves. `awake_before` bodies were awake before it.
void chipmunk_settle_drowsy_bodies(sw_backend *backend, int awake_before);
/// Counts the time at rest of a dynamic body that has its own sleep speed, before its bias
/// velocities are cleared.
void chipmunk_time_rest(body *record);

// step.c
void chipmunk_integrate_velocity(cpBody *native, cpVect gravity, cpFloat damping, cpFloat dt);
sw_result chipmunk_step(sw_backend *backend, float dt, sw_span forces, sw_provider_report *report);

/// Moves the body back to the first impact along its last move, if there is one. It may slide on
/// from there.
void chipmunk_sweep(body *record);

#endif
