// A Box2D 3.1 world, and the tables between its ids and the core's.
#ifndef BOX2D3_BACKEND_H
#define BOX2D3_BACKEND_H

#include "common/base.h"
#include "common/carriers.h"
#include "common/motor.h"
#include "common/physics.h"

#include <box2d/box2d.h>

typedef struct step_length {
    float dt, substep;
} step_length;

typedef struct body {
    b2BodyId handle;
    uint32_t type;
    bool reshaped; ///< It is in `reshaped_bodies`.
    bool is_bullet;
    uint32_t sleeper;       ///< Its index in `sleepers` plus 1, or 0.
    b2Vec2 start;           ///< With `tracks_start`: where the next step begins, or this one began.
    uint32_t moving_joints; ///< How many joints it has to bodies that are not static.
    b2MassData mass;
    float linear_damping, angular_damping;
    step_length fell_asleep_in; ///< Zero if it never has.
    swp_carriers carriers;
} body;

typedef struct shape {
    b2ShapeId handle;
    uint32_t body;
    uint32_t carrier; ///< Its slot in the body's carriers.
    float skin;       ///< How far Box2D's surface lies outside the true one.
    float restitution;
    uint8_t restitution_combine;
    bool is_edge;
} shape;

typedef struct joint {
    b2JointId handle;
    b2JointId turner; ///< A second joint, which turns a motor joint's body; see drive.c.
    sw_provider_joint def;
    float last_motor_speed; ///< In the last step.
    float narrowed_by;      ///< How far its limits have moved inward since the last step.
    bool is_due;            ///< It waits to be made in Box2D, and has no handle yet.
    bool changed;           ///< It is in `changed_joints`.
} joint;

/// An awake body that islands.c has put to sleep for a moment.
typedef struct suspended_body {
    b2BodyId handle;
    b2Vec2 velocity;
    float spin;
} suspended_body;

/// A body that is to be asleep after this step, unless an awake one holds it; see sleep.c.
typedef struct sleeper {
    uint32_t body;
    b2Transform pose; ///< Before the step.
    bool is_asked;  ///< It was awake, and put_to_sleep() named it. The others were at rest already.
    bool is_seen;   ///< The search of its island has come to it.
    bool is_asleep; ///< It was put back, and the core hears nothing of it.
} sleeper;

/// What spin.c has changed for one step, as it was before.
typedef struct hidden_spin {
    b2BodyId body;
    b2ShapeId shape;
    float spin; ///< The part that Box2D does not see.
    float sleep_speed;
    b2SurfaceMaterial surface;
} hidden_spin;

typedef struct slowed_motor {
    b2JointId handle;
    float speed;
} slowed_motor;

/// An entry of a table from the index in a Box2D id to the core's id. Such a table leaves Box2D's
/// user data free for the game, and has no entry for what the game makes through native handles.
typedef struct id_entry {
    uint32_t id;
    uint16_t generation;
    bool in_use : 1;
    bool resting : 1; ///< A kinematic body with no velocity.
    bool fast_rotation : 1;
    /// It has no inertia and no spin, and the game has no handle by which to give it either.
    bool is_spinless : 1;
    bool is_one_way : 1;   ///< Of a shape: the core has a say in its contacts.
    bool tracks_start : 1; ///< It is or was a bullet, or has had moving joints.
} id_entry;

typedef SWI_ARRAY(id_entry) id_table;

typedef struct task {
    b2TaskCallback *run;
    void *context;
    struct task *first;       ///< Of its group; see run_task().
    _Atomic uint32_t started; ///< In the first of a group: how many of the group have.
} task;

enum {
    MAX_TASKS = 128 ///< A step starts one for each worker, and fewer than ten others.
};

struct sw_backend {
    swp_base base;
    b2WorldId world;
    body ground;            ///< Body A of the joints that have none. It is created on first use.
    SWI_ARRAY(body) bodies; ///< By the core's id, as are the shapes and joints.
    SWI_ARRAY(shape) shapes;
    SWI_ARRAY(joint) joints;
    id_table body_ids, shape_ids;
    swi_ids reshaped_bodies; ///< Whose extents Box2D must compute again. Has room for every body.
    SWI_ARRAY(b2ChainId) dead_chains; ///< To be destroyed before the next step.
    swi_ids changed_joints; ///< New or updated since the last step. Has room for every joint.
    SWI_ARRAY(suspended_body) suspended;
    SWI_ARRAY(sleeper) sleepers; ///< Empty unless put_to_sleep() came before this step.
    swi_ids
        spinners; ///< Whose spin may have to be hidden in the next step. Has room for every body.
    SWI_ARRAY(hidden_spin) hidden_spins;
    SWI_ARRAY(slowed_motor) slowed_motors;
    uint32_t due_joints;
    uint32_t damped_bodies;
    uint32_t adjusted_joints; ///< Those that are adjusted before each step.
    uint32_t static_shapes;
    uint32_t new_static_shapes; ///< Since the static tree was last rebuilt.
    bool has_had_tracking;      ///< Some body has had `tracks_start`.
    bool gave_handles;          ///< The game may change bodies by itself.
    bool has_had_rolling;       ///< Some shape has had rolling resistance.
    float sleep_speed;
    float dt, substep; ///< What springs and damping are tuned for; 0 before the first step.
    uint32_t task_count;
    task tasks[MAX_TASKS];
};

static inline body *body_at(const sw_backend *backend, uint32_t id)
{
    assert(id < backend->bodies.count);
    return &backend->bodies.items[id];
}

static inline shape *shape_at(const sw_backend *backend, uint32_t id)
{
    assert(id < backend->shapes.count);
    return &backend->shapes.items[id];
}

static inline joint *joint_at(const sw_backend *backend, uint32_t id)
{
    assert(id < backend->joints.count);
    return &backend->joints.items[id];
}

static inline const body *body_a_of(const sw_backend *backend, const sw_provider_joint *def)
{
    return def->body_a == SW_NO_ID ? &backend->ground : body_at(backend, def->body_a);
}

/// NULL for what the core did not make, or has destroyed.
static inline const id_entry *find_entry(const id_table *table, int32_t index, uint16_t generation)
{
    if ((uint32_t)index >= table->count) {
        return NULL;
    }
    const id_entry *found = &table->items[index];
    return found->in_use && found->generation == generation ? found : NULL;
}

static inline id_entry *body_entry(const sw_backend *backend, const body *record)
{
    assert(find_entry(&backend->body_ids, record->handle.index1, record->handle.generation));
    return &backend->body_ids.items[record->handle.index1];
}

static inline void track_start(sw_backend *backend, const body *record)
{
    body_entry(backend, record)->tracks_start = backend->has_had_tracking = true;
}

/// False unless both shapes are the core's.
static inline bool find_pair(const sw_backend *backend, b2ShapeId a, b2ShapeId b,
                             sw_provider_pair *out)
{
    const id_entry *first = find_entry(&backend->shape_ids, a.index1, a.generation);
    const id_entry *second = find_entry(&backend->shape_ids, b.index1, b.generation);
    if (!first || !second) {
        return false;
    }
    *out = (sw_provider_pair){first->id, second->id};
    return true;
}

static inline b2Vec2 to_b2(sw_vec2 v)
{
    return (b2Vec2){v.x, v.y};
}

static inline sw_vec2 from_b2(b2Vec2 v)
{
    return sw_v2(v.x, v.y);
}

// body.c
sw_result box2d3_create_body(sw_backend *backend, uint32_t id, const sw_provider_body *def);
sw_result box2d3_update_body(sw_backend *backend, uint32_t id, uint32_t fields,
                             const sw_provider_body *def);
void box2d3_destroy_body(sw_backend *backend, uint32_t id);
void box2d3_mark_reshaped(sw_backend *backend, uint32_t id);
void box2d3_update_extents(sw_backend *backend);
void box2d3_tune_damping(sw_backend *backend);
swp_joined_body box2d3_joined_body(const body *record);

// shape.c
sw_result box2d3_create_shape(sw_backend *backend, uint32_t id, const sw_provider_shape *def);
void box2d3_set_material(sw_backend *backend, uint32_t id, const sw_material *material);
void box2d3_refilter(sw_backend *backend, uint32_t id, bool nearby);
void box2d3_destroy_shape(sw_backend *backend, uint32_t id);
void box2d3_finish_shape_changes(sw_backend *backend);

// bounce.c
/// Whether a shape with this restitution needs Box2D's pre-solve callback. Below it, a bounce loses
/// more than Box2D adds.
static inline bool is_very_elastic(float restitution)
{
    return restitution > 0.9f;
}
void box2d3_merge_bounce(const sw_backend *backend, sw_provider_pair pair, b2Manifold *manifold);

// contact.c
bool box2d3_filter(b2ShapeId a, b2ShapeId b, void *context);
bool box2d3_pre_solve(b2ShapeId a, b2ShapeId b, b2Manifold *manifold, void *context);
void box2d3_report_pairs(sw_backend *backend);
void box2d3_read_contacts(const sw_backend *backend, sw_span pairs, sw_buffer out);

// joint.c
extern const sw_joints_extension box2d3_joints;
void box2d3_make_due_joints(sw_backend *backend);
void box2d3_help_motors(sw_backend *backend);
void box2d3_tune_springs(sw_backend *backend);
void box2d3_adjust_joints(const sw_backend *backend);

// drive.c
void box2d3_create_drive(const sw_backend *backend, joint *record);
void box2d3_tune_drive(const joint *record);
/// These two come before each step in which the joint is awake.
void box2d3_steer_drive(const sw_backend *backend, const joint *record);
void box2d3_steer_winch(const sw_backend *backend, const joint *record);

// reaction.c
void box2d3_read_reaction(const sw_backend *backend, uint32_t id, float *force, float *torque);

// sleep.c
sw_result box2d3_put_to_sleep(sw_backend *backend, sw_span bodies);
/// After a step that has sleepers, once its bodies are reported.
void box2d3_settle_sleepers(sw_backend *backend);

// spin.c
/// In radians a step. A body that turns less is not listed in `spinners`.
#define LEAST_LISTED_TURN 0.05f
/// These two come just before and just after Box2D's step.
void box2d3_hide_spins(sw_backend *backend);
void box2d3_restore_spins(sw_backend *backend);

// islands.c
/// Puts every body to sleep until box2d3_resume_bodies(). False, with nothing done, if it cannot.
bool box2d3_suspend_bodies(sw_backend *backend);
void box2d3_resume_bodies(sw_backend *backend);

// step.c
void box2d3_use_host_tasks(sw_backend *backend, b2WorldDef *def);
sw_result box2d3_step(sw_backend *backend, float dt, sw_span forces, sw_provider_report *report);

#endif
