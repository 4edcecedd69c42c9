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

/// The part of a body that every step reads.
struct mover {
    b2Body *handle;
    uint32_t id;
    bool was_awake;
    bool resting; ///< A kinematic body with no velocity.
};

struct body {
    b2Body *handle;
    uint32_t place; ///< Among the movers, unless it is static.
    uint32_t dead_shapes;
    float mass, inertia;
    b2Vec2 center;
    float linear_damping, angular_damping;
    b2Vec2 force; ///< This step's; Box2D does not tell.
    float torque;
    swp_carriers carriers;
};

enum {
    MAX_FIXTURES = 3 ///< A capsule is a box and two circles.
};

struct shape {
    b2Fixture *fixtures[MAX_FIXTURES];
    uint32_t body, carrier;
    uint32_t serial; ///< Counts creations.
    float skin;      ///< How far Box2D's surface lies outside the true one.
    float surface_speed;
    bool one_way;
    bool alive;
};

struct joint {
    b2Joint *handle;
    b2Joint *spring; ///< A second joint, for hinges and sliders, which have no spring of their own.
    float reference_angle; ///< With the whole turns that lie between the bodies' angles.
    float inverse_h;       ///< Of the last step that it was awake in.
    sw_provider_joint def;
};

/// A pair that may have begun or ended in this step.
struct change {
    sw_provider_contact contact;
    bool met; ///< It touched at some time, as `contact` describes.
};

/// Answers Box2D's questions about contacts, and notes what it says of them.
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
    b2Body *ground = nullptr; ///< The other body of target joints.
    swp_array bodies{}, movers{}, shapes{}, joints{}, changes{};
    swp_array dead_shapes{}; ///< Of ids, whose fixtures are still in the world.
    box2d2::touch_table touches;
    b2Profile times{};
    double velocity_iterations = 0, position_iterations = 0;
    bool warm_starting = true;
    bool last_part = true;      ///< Of a split step.
    bool cold = false;          ///< The last impulses would be a wild guess for the next step.
    bool pairs_missing = false; ///< Some that are now allowed have no contact.
    uint32_t steps = 0, shapes_made = 0;
    uint32_t damped_bodies = 0, one_way_shapes = 0;
    float h = 0;                       ///< The length of Box2D's last step.
    float top_speed = 0, top_spin = 0; ///< No body exceeds these.
    float top_gravity_scale = 1;
};

namespace box2d2
{

inline body &body_at(const sw_backend *backend, uint32_t id)
{
    return *SWP_AT(body, backend->bodies, id);
}

inline mover &mover_at(const sw_backend *backend, uint32_t place)
{
    return *SWP_AT(mover, backend->movers, place);
}

inline shape &shape_at(const sw_backend *backend, uint32_t id)
{
    return *SWP_AT(shape, backend->shapes, id);
}

inline joint &joint_at(const sw_backend *backend, uint32_t id)
{
    return *SWP_AT(joint, backend->joints, id);
}

inline b2Vec2 to_b2(sw_vec2 v)
{
    return {v.x, v.y};
}

inline sw_vec2 from_b2(b2Vec2 v)
{
    return sw_v2(v.x, v.y);
}

/// The angle, plus the whole turns that bring it nearest to `near`.
inline float wind(float angle, float near)
{
    return angle + 2 * b2_pi * roundf((near - angle) / (2 * b2_pi));
}

inline void find_new_pairs(sw_backend *backend)
{
    const_cast<b2ContactManager &>(backend->world.GetContactManager()).FindNewContacts();
}

// body.cpp
sw_result create_body(sw_backend *backend, uint32_t id, const sw_provider_body *def);
sw_result update_body(sw_backend *backend, uint32_t id, uint32_t fields,
                      const sw_provider_body *def);
void destroy_body(sw_backend *backend, uint32_t id);
void apply_mass(const body &record, b2Vec2 velocity);
void note_speed(sw_backend *backend, const b2Body *handle);
void tune_damping(const sw_backend *backend);

// shape.cpp
sw_result create_shape(sw_backend *backend, uint32_t id, const sw_provider_shape *def);
void set_material(sw_backend *backend, uint32_t id, const sw_material *material);
void refilter(sw_backend *backend, uint32_t id, bool nearby);
void destroy_shape(sw_backend *backend, uint32_t id);
void bury_shapes(sw_backend *backend);

// contact.cpp
void mix_materials(const sw_backend *backend, b2Contact *contact);
void forget_changes(sw_backend *backend, uint32_t shape_id);
void report_pairs(sw_backend *backend);
void read_contacts(const sw_backend *backend, sw_span pairs, sw_buffer out);

// joint.cpp
extern const sw_joints_extension joints_extension;
void prepare_joints(sw_backend *backend, float dt);

// step.cpp
sw_result step(sw_backend *backend, float dt, sw_span forces, sw_provider_report *report);

} // namespace box2d2

#endif
