// A Box2D 3.1 world, and the tables between its ids and the core's.
#ifndef BOX2D3_BACKEND_H
#define BOX2D3_BACKEND_H

#include "common/base.h"
#include "common/carriers.h"
#include "common/physics.h"

#include <box2d/box2d.h>

enum {
    STATIC_CATEGORY = 1,
    MOVING_CATEGORY = 2
};

/// A dynamic body's newest thin shape.
typedef struct speck {
    uint32_t shape;
    float core;
    b2Vec2 middle; ///< In the body's frame.
    b2Vec2 last;   ///< Where that was, in the world, after the last step.
} speck;

typedef struct body {
    b2BodyId handle;
    uint32_t type;
    bool stale; ///< Its shapes changed, so Box2D must measure it again.
    b2MassData mass;
    float linear_damping, angular_damping;
    swp_carriers carriers;
    speck speck;
} body;

typedef struct shape {
    b2ShapeId handle;
    uint32_t body;
    uint32_t carrier;
    float skin; ///< How far Box2D's surface lies outside the true one.
    bool is_edge;
} shape;

typedef struct joint {
    b2JointId handle;
    sw_provider_joint def;
} joint;

/// Leads from the index in a Box2D id to the core's id. User data stays free for the game, and what
/// the game makes through native handles is never mistaken for the core's.
typedef struct owner {
    uint32_t id;
    uint16_t generation;
    bool known : 1;
    bool resting : 1; ///< A kinematic body with no velocity.
    bool has_speck : 1;
} owner;

typedef struct task {
    b2TaskCallback *run;
    void *context;
} task;

enum {
    MAX_TASKS = 128 ///< A step starts one for each worker, and fewer than ten others.
};

struct sw_backend {
    swp_base base;
    b2WorldId world;
    b2BodyId ground; ///< The other body of target joints.
    swp_array bodies, shapes, joints;
    swp_array body_owners, shape_owners;
    swp_array stale_bodies; ///< Of ids.
    swp_array dead_chains;  ///< Of b2ChainId.
    uint32_t damped_bodies;
    uint32_t tended_joints; ///< Ropes, sliders and wheels, which need a look before each step.
    uint32_t static_shapes, new_static_shapes;
    float sleep_speed;
    float dt, substep; ///< That springs and damping are tuned for; 0 before the first step.
    uint32_t task_count;
    task tasks[MAX_TASKS];
};

static inline body *body_at(const sw_backend *backend, uint32_t id)
{
    return SWP_AT(body, backend->bodies, id);
}

static inline shape *shape_at(const sw_backend *backend, uint32_t id)
{
    return SWP_AT(shape, backend->shapes, id);
}

static inline joint *joint_at(const sw_backend *backend, uint32_t id)
{
    return SWP_AT(joint, backend->joints, id);
}

/// NULL for what the core did not make, or has destroyed.
static inline const owner *find_owner(const swp_array *owners, int32_t index, uint16_t generation)
{
    if ((uint32_t)index >= owners->count) {
        return NULL;
    }
    const owner *found = SWP_AT(owner, *owners, index);
    return found->known && found->generation == generation ? found : NULL;
}

static inline bool find_pair(const sw_backend *backend, b2ShapeId a, b2ShapeId b,
                             sw_provider_pair *out)
{
    const owner *first = find_owner(&backend->shape_owners, a.index1, a.generation);
    const owner *second = find_owner(&backend->shape_owners, b.index1, b.generation);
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
void box2d3_mark_stale(sw_backend *backend, uint32_t id);
void box2d3_measure_bodies(sw_backend *backend);
void box2d3_tune_damping(sw_backend *backend);

// shape.c
sw_result box2d3_create_shape(sw_backend *backend, uint32_t id, const sw_provider_shape *def);
void box2d3_set_material(sw_backend *backend, uint32_t id, const sw_material *material);
void box2d3_refilter(sw_backend *backend, uint32_t id, bool nearby);
void box2d3_destroy_shape(sw_backend *backend, uint32_t id);
void box2d3_settle_shapes(sw_backend *backend);

// speck.c
void box2d3_watch_speck(const sw_backend *backend, uint32_t id, const sw_primitive *primitive);
void box2d3_forget_speck(const sw_backend *backend, uint32_t id);
/// Takes the pose that the step gave, and returns the one that the body has.
b2Transform box2d3_follow_speck(const sw_backend *backend, body *record, b2Transform pose);

// contact.c
bool box2d3_filter(b2ShapeId a, b2ShapeId b, void *context);
bool box2d3_pre_solve(b2ShapeId a, b2ShapeId b, b2Manifold *manifold, void *context);
void box2d3_report_pairs(sw_backend *backend);
void box2d3_read_contacts(const sw_backend *backend, sw_span pairs, sw_buffer out);

// joint.c
extern const sw_joints_extension box2d3_joints;
void box2d3_tune_springs(sw_backend *backend);
void box2d3_tend_joints(const sw_backend *backend);

// step.c
void box2d3_lend_tasks(sw_backend *backend, b2WorldDef *def);
sw_result box2d3_step(sw_backend *backend, float dt, sw_span forces, sw_provider_report *report);

#endif
