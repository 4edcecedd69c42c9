// A Box2D 2.4 world, and the tables between its objects and the core's ids.
#ifndef BOX2D2_BACKEND_H
#define BOX2D2_BACKEND_H

#include "common/base.h"
#include "common/carriers.h"
#include "common/physics.h"
#include "touches.h"

#include <box2d/box2d.h>

namespace box2d2
{

/// A dynamic or kinematic body. These are kept in a dense array, since every step reads them all.
struct mover {
    b2Body *handle;
    uint32_t id;
    bool was_awake;
    bool resting; ///< A kinematic body with no velocity.
    bool fast_rotation;
    bool must_sleep = false; ///< put_to_sleep() has named it since the last step.
};

struct body {
    b2Body *handle;
    uint32_t mover_index; ///< In `movers`, unless it is static.
    uint32_t dead_shapes; ///< How many of the backend's `dead_shapes` are its own.
    float mass, inertia;
    b2Vec2 center;
    float linear_damping, angular_damping;
    b2Vec2 force; ///< Applied in this step. Box2D has no getter for it, nor for the torque.
    float torque;
    sw_pose start; ///< If it is not static: where it was as the present substep began.
    swp_carriers carriers;
    bool is_bullet;
    bool never_sleeps;
    bool has_sleep_speed;
    // The rest is used only while some body has a sleep speed; see sleep.cpp.
    float sleep_speed;
    float reach;       ///< From its centre of mass to its furthest point; 0 until it is needed.
    float rest_time;   ///< How long it has been slow enough to sleep.
    uint32_t island;   ///< A body of its island, which leads in turn to the island's root.
    bool island_rests; ///< In a root.
};

enum {
    MAX_FIXTURES = 3 ///< A capsule is a box and two circles.
};

struct shape {
    b2Fixture *fixtures[MAX_FIXTURES];
    uint32_t body, carrier;
    uint32_t serial; ///< Its place in the order of creation.
    float skin;      ///< How far Box2D's surface lies outside the true one.
    float surface_speed;
    float radius; ///< The primitive's.
    float rolling_resistance;
    uint8_t friction_combine, restitution_combine;
    bool is_rounded; ///< A polygon with a radius.
    bool one_way;
    bool moves_one_way; ///< It is one-way, and not static.
    bool alive;
};

struct reaction {
    b2Vec2 force;
    float torque;
};

struct joint {
    b2Joint *handle;
    b2Joint *spring; ///< A second joint, for hinges and sliders, which have no spring of their own.
    b2Joint *motor;  ///< A second joint, for a winch.
    float reference_angle;  ///< The definition's, plus the whole turns between the bodies.
    float inverse_h;        ///< 1/h of the last step that it was awake in; 0 before its first.
    float last_motor_speed; ///< In the last step.
    reaction help;          ///< What swp_help_motor() added to that step's reaction.
    reaction mean; ///< With real substeps: Box2D's reaction, averaged over the parts of that step.
    sw_provider_joint def;
};

/// The rolling resistance between two bodies; see rolling.cpp.
struct roller {
    uint64_t key = 0; ///< The swi_pair_key() of their ids. Every static body counts as SW_NO_ID.
    b2FrictionJoint *handle = nullptr;
    float impulse =
        0; ///< The angular impulse that their contacts allow, from Box2D's present step.
    bool touched = false; ///< They have had such a contact in that step.
};

/// A pair that may have begun or ended in this step.
struct change {
    sw_provider_contact contact;
    sw_vec2 velocity; ///< B's relative to A's.
    bool touched;     ///< It touched at some time, as those two describe.
    bool is_late;     ///< If it ends, it does so after the first substep.
};

/// In place of a time in Box2D's profile; see is_sweeping().
constexpr float STAGE_NOT_RUN = -1;

/// Box2D's contact filter and contact listener.
class listener final : public b2ContactFilter, public b2ContactListener
{
  public:
    explicit listener(sw_backend *owner) : backend(owner)
    {
    }
    bool ShouldCollide(b2Fixture *a, b2Fixture *b) override;
    void BeginContact(b2Contact *contact) override;
    void EndContact(b2Contact *contact) override;
    void PreSolve(b2Contact *contact, const b2Manifold *old) override;
    void PostSolve(b2Contact *contact, const b2ContactImpulse *impulse) override;

  private:
    sw_backend *backend;
};

} // namespace box2d2

struct sw_backend {
    swp_base base{};
    box2d2::listener listener{this};
    b2World world{b2Vec2(0, 0)};
    b2Body *ground = nullptr;         ///< Body A of the joints that have none; see ground_of().
    SWI_ARRAY(box2d2::body) bodies{}; ///< By the core's id, as are the shapes and joints.
    SWI_ARRAY(box2d2::shape) shapes{};
    SWI_ARRAY(box2d2::joint) joints{};
    SWI_ARRAY(box2d2::mover) movers{};
    SWI_ARRAY(box2d2::change) changes{};
    swi_ids dead_shapes{}; ///< Destroyed, but with fixtures still in the world. Has room for all.
    box2d2::pair_table<box2d2::touch> touches{};
    box2d2::pair_table<box2d2::roller> rollers{};
    b2Profile times{};
    double velocity_iterations = 0, position_iterations = 0;
    bool warm_starting = true;
    bool has_had_bullets = false, has_world_joints = false;
    int part = 0, parts = 1;       ///< Box2D is taking this one of the step's parts; see step.cpp.
    bool skip_warm_start = false;  ///< The last impulses are a bad guess for the next step.
    bool pairs_missing = false;    ///< Some pairs that may collide have no b2Contact yet.
    bool has_new_sleepers = false; ///< Some mover has `must_sleep`.
    bool has_new_rounded_pairs = false; ///< Some contacts may not be rounded_contacts yet.
    uint32_t rounded_shapes = 0, rolling_shapes = 0, bodies_with_sleep_speed = 0;
    uint32_t steps = 0, shapes_made = 0;
    uint32_t new_materials = 0; ///< Since the last step.
    uint32_t damped_bodies = 0, moving_one_way_shapes = 0;
    float h = 0; ///< The length of Box2D's last step.
    float top_speed = 0;
    float top_spins[2] = {};     ///< No body exceeds these. Spins are by `fast_rotation`.
    float top_gravity_scale = 1; ///< No body's is larger in size.
};

namespace box2d2
{

inline body &body_at(const sw_backend *backend, uint32_t id)
{
    assert(id < backend->bodies.count);
    return backend->bodies.items[id];
}

inline mover &mover_at(const sw_backend *backend, uint32_t index)
{
    assert(index < backend->movers.count);
    return backend->movers.items[index];
}

inline shape &shape_at(const sw_backend *backend, uint32_t id)
{
    assert(id < backend->shapes.count);
    return backend->shapes.items[id];
}

inline joint &joint_at(const sw_backend *backend, uint32_t id)
{
    assert(id < backend->joints.count);
    return backend->joints.items[id];
}

inline b2Body *body_a(const sw_backend *backend, const joint &record)
{
    return record.def.body_a == SW_NO_ID ? backend->ground
                                         : body_at(backend, record.def.body_a).handle;
}

inline b2Body *body_b(const sw_backend *backend, const joint &record)
{
    return body_at(backend, record.def.body_b).handle;
}

inline b2Vec2 to_b2(sw_vec2 v)
{
    return {v.x, v.y};
}

inline sw_vec2 from_b2(b2Vec2 v)
{
    return sw_v2(v.x, v.y);
}

inline sw_pose from_b2(const b2Transform &pose)
{
    return {from_b2(pose.p), {pose.q.c, pose.q.s}};
}

inline sw_pose pose_of(const b2Body *handle)
{
    return from_b2(handle->GetTransform());
}

inline b2Body *ground_of(sw_backend *backend)
{
    if (!backend->ground) {
        b2BodyDef def;
        backend->ground = backend->world.CreateBody(&def);
    }
    return backend->ground;
}

/// False unless both fixtures are the core's. A fixture's user data is its shape's id plus 1, so
/// one that the game adds through a native handle, with user data 0, gives SW_NO_ID.
inline bool find_pair(b2Fixture *a, b2Fixture *b, sw_provider_pair &out)
{
    out.shape_a = static_cast<uint32_t>(a->GetUserData().pointer - 1);
    out.shape_b = static_cast<uint32_t>(b->GetUserData().pointer - 1);
    return out.shape_a != SW_NO_ID && out.shape_b != SW_NO_ID;
}

inline bool find_pair(b2Contact *contact, sw_provider_pair &out)
{
    return find_pair(contact->GetFixtureA(), contact->GetFixtureB(), out);
}

/// Whether Box2D is taking a real substep, and not the first.
inline bool is_later_substep(const sw_backend *backend)
{
    return backend->base.real_substeps && backend->part > 0;
}

/// The angle, plus the whole turns that bring it nearest to `near`.
inline float unwrap_angle(float angle, float near)
{
    return angle + 2 * b2_pi * roundf((near - angle) / (2 * b2_pi));
}

/// Must come before Box2D updates contacts; see is_sweeping().
inline void begin_collision_pass(sw_backend *backend)
{
    const_cast<b2Profile &>(backend->world.GetProfile()).solve = STAGE_NOT_RUN;
}

/// Runs Box2D's broad phase, which it otherwise does only as part of a step.
inline void find_new_pairs(sw_backend *backend)
{
    const_cast<b2ContactManager &>(backend->world.GetContactManager()).FindNewContacts();
}

/// Gives Box2D the body's mass data, and then `velocity`, since Box2D changes the velocity when the
/// centre of mass moves.
inline void apply_mass(const body &record, b2Vec2 velocity)
{
    // Box2D takes the inertia about the origin, I + m·|center|², subtracts the second term again,
    // and aborts unless the rest is positive. A float keeps I if it is at least this share of that
    // term.
    constexpr float MIN_INERTIA_SHARE = 1e-6f;
    float offset_part = record.mass * b2Dot(record.center, record.center);
    float inertia = swg_max(record.inertia, MIN_INERTIA_SHARE * offset_part);
    b2MassData data;
    data.mass = record.mass;
    data.center = record.center;
    data.I = record.inertia > 0 ? offset_part + inertia : 0;
    record.handle->SetMassData(&data);
    record.handle->SetLinearVelocity(velocity);
}

// body.cpp
sw_result create_body(sw_backend *backend, uint32_t id, const sw_provider_body *def);
sw_result update_body(sw_backend *backend, uint32_t id, uint32_t fields,
                      const sw_provider_body *def);
void destroy_body(sw_backend *backend, uint32_t id);
/// Raises `top_speed` and `top_spins` to cover this body.
void note_speed(sw_backend *backend, const mover &entry);
void tune_damping(const sw_backend *backend);

// shape.cpp
sw_result create_shape(sw_backend *backend, uint32_t id, const sw_provider_shape *def);
void set_material(sw_backend *backend, uint32_t id, const sw_material *material);
void finish_materials(sw_backend *backend);
void refilter(sw_backend *backend, uint32_t id, bool nearby);
void destroy_shape(sw_backend *backend, uint32_t id);
/// Takes the fixtures of destroyed shapes out of the world. It must run before an id is used again.
void remove_dead_shapes(sw_backend *backend);

// grooves.cpp
/// If a circle's contact lies over a flat side of a static shape, gives it that side's normal.
void square_to_side(const sw_backend *backend, b2Contact *contact, sw_provider_pair pair);

// rounded.cpp
/// Finds new contacts, and gives those of rounded polygons the right corners. It must come before
/// Box2D updates contacts.
void round_new_contacts(sw_backend *backend);

// rolling.cpp
void note_rolling(sw_backend *backend, b2Contact *contact, const b2ContactImpulse *impulse);
/// After each of Box2D's steps.
void update_rollers(sw_backend *backend);
/// Before Box2D destroys the body, and its joints with it.
void forget_rollers(sw_backend *backend, const body &record);

// sleep.cpp
extern const sw_sleep_extension sleep_extension;
void set_sleep_traits(sw_backend *backend, body &record, const sw_provider_body *def);
/// Before a step: does what put_to_sleep() asked for.
void settle_new_sleepers(sw_backend *backend);
/// After a step, if any body has a sleep speed.
void sleep_resting_islands(sw_backend *backend, float dt);

// contact.cpp
void mix_materials(const sw_backend *backend, b2Contact *contact);
void forget_changes(sw_backend *backend, uint32_t shape_id);
/// Between the first substep and the second.
void mark_late_changes(sw_backend *backend);
void report_pairs(sw_backend *backend);
void read_contacts(const sw_backend *backend, sw_span pairs, sw_buffer out);

// joint.cpp
extern const sw_joints_extension joints_extension;
void prepare_joints(sw_backend *backend, float dt);
/// After each part of a step.
void restore_world_joints(const sw_backend *backend);

// reaction.cpp
void note_step_length(const sw_backend *backend, joint &record);
/// After each part of a step with real substeps.
void average_reactions(sw_backend *backend);
void read_reaction(const sw_backend *backend, uint32_t id, float *force, float *torque);

// step.cpp
sw_result step(sw_backend *backend, float dt, sw_span forces, sw_provider_report *report);

} // namespace box2d2

#endif
