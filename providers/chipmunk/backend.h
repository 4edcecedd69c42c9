// A Chipmunk space. Each record holds its Chipmunk object, so user data stays free for the game.
#ifndef CHIPMUNK_BACKEND_H
#define CHIPMUNK_BACKEND_H

#include "common/base.h"
#include "common/physics.h"

#include <chipmunk/chipmunk_private.h>

/// The collision type of every shape that the core made.
#define CORE_SHAPE ((cpCollisionType)0x53574956)

typedef struct body {
    cpBody native;
    sw_backend *backend;
    uint32_t id, type, flags;
    float gravity_scale, linear_damping, angular_damping;
    float core;      ///< The least radius that fits in any of its shapes.
    float reach;     ///< No point of a shape is further from its origin.
    float lever;     ///< No pivot is further from its origin.
    float rest_time; ///< For which a kinematic body has stood still.
    uint32_t place;  ///< In this step's report.
    bool queued;     ///< To be added, woken or parked.
    bool checked;    ///< For sleepers on its dead shapes.
    bool dead;
    cpTransform before; ///< Its transform at the last collision pass.
} body;

/// A cpCircleShape, cpSegmentShape or cpPolyShape follows it in memory.
typedef struct shape {
    _Alignas(cpShape) float core; ///< The radius that fits in it.
    float skin;                   ///< How far Chipmunk's surface lies outside the true one.
    float surface_speed;
    uint32_t id;
    bool is_edge, one_way, dead;
} shape;

struct sw_backend {
    swp_base base;
    cpSpace *space;
    swp_array bodies, shapes, joints; ///< Of pointers, by id.
    swp_array primitives; ///< Of sw_primitive, by shape id: apart, since few steps need them.
                          // What waits for the next step. Each has room for all that it could get.
    swp_array queued_bodies, dead_bodies, new_shapes, dead_shapes;
    swp_array begun; ///< Of this step's arbiters.
    swp_array fast;  ///< Of this step's bodies that need a sweep.
    uint32_t body_count, shape_count;
    uint32_t new_static_shapes; ///< Since their tree was last balanced.
    uint32_t random;
    uintptr_t filter_age; ///< Counts refilters, from 1.
    double iterations, slop, joint_bias;
    int accelerated; ///< How many bodies this step has, so far.
    bool drowsy;     ///< Some body has rested long enough to sleep.
    float dt;
    float continuous_ms;
};

static inline body *body_at(const sw_backend *backend, uint32_t id)
{
    return *SWP_AT(body *, backend->bodies, id);
}

static inline shape *shape_at(const sw_backend *backend, uint32_t id)
{
    return *SWP_AT(shape *, backend->shapes, id);
}

static inline const sw_primitive *primitive_of(const sw_backend *backend, const shape *record)
{
    return SWP_AT(sw_primitive, backend->primitives, record->id);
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

/// Chipmunk moves bodies before it solves. The core's get this in place of its position function,
/// and are moved after the step.
void chipmunk_stay(cpBody *native, cpFloat dt);

/// NULL for a body that the game added through a native handle.
static inline body *body_of(cpBody *native)
{
    return native->position_func == chipmunk_stay ? (body *)native : NULL;
}

static inline bool is_sleeping(const cpBody *native)
{
    return native->sleeping.root != NULL;
}

/// Adds to an array of pointers that is known to have room.
static inline void append(swp_array *array, void *item)
{
    *SWP_AT(void *, *array, array->count++) = item;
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

/// With its position measured from `origin`.
static inline sw_pose pose_of(cpTransform transform, cpVect origin)
{
    return (sw_pose){from_cp(cpvsub(cpv(transform.tx, transform.ty), origin)),
                     {(float)transform.a, (float)transform.b}};
}

/// Sets the transform from the centre of mass and this rotation. Chipmunk's setters would wake it.
static inline void place_body(cpBody *native, cpVect rotation)
{
    cpVect origin = cpvsub(native->p, cpvrotate(native->cog, rotation));
    native->transform =
        (cpTransform){rotation.x, rotation.y, -rotation.y, rotation.x, origin.x, origin.y};
}

// body.c
sw_result chipmunk_create_body(sw_backend *backend, uint32_t id, const sw_provider_body *def);
sw_result chipmunk_update_body(sw_backend *backend, uint32_t id, uint32_t fields,
                               const sw_provider_body *def);
void chipmunk_destroy_body(sw_backend *backend, uint32_t id);
void chipmunk_lengthen_lever(body *record, float lever);

// shape.c
sw_result chipmunk_create_shape(sw_backend *backend, uint32_t id, const sw_provider_shape *def);
void chipmunk_set_material(sw_backend *backend, uint32_t id, const sw_material *material);
void chipmunk_destroy_shape(sw_backend *backend, uint32_t id);
void chipmunk_free_shape(shape *record);

// batch.c
void chipmunk_queue(body *record);
void chipmunk_apply_batch(sw_backend *backend);
void chipmunk_free_space(sw_backend *backend);

// contact.c
void chipmunk_handle_contacts(sw_backend *backend);
void chipmunk_report_pairs(sw_backend *backend);
void chipmunk_read_contacts(const sw_backend *backend, sw_span pairs, sw_buffer out);

// joint.c
extern const sw_joints_extension chipmunk_joints;
cpConstraint *chipmunk_native_joint(const sw_backend *backend, uint32_t id);
void chipmunk_free_joints(sw_backend *backend);

// step.c
void chipmunk_accelerate(cpBody *native, cpVect gravity, cpFloat damping, cpFloat dt);
sw_result chipmunk_step(sw_backend *backend, float dt, sw_span forces, sw_provider_report *report);

// sweep.c
/// Cuts the body's last move short at what it would have passed. Nothing else moved further than
/// `farthest`.
void chipmunk_sweep(body *record, cpFloat farthest);

// quiet.c
/// Has Chipmunk print its banner, once in a process, to nowhere.
void chipmunk_skip_banner(void);

#endif
