// Newton's law of restitution along the normal and Coulomb's friction across it, by the rules of
// sw_material. See Erin Catto, "Iterative Dynamics with Temporal Coherence" (2005) for the method.
//
// A provider solves an impact together with a body's joints. That is not possible here, so a body
// responds as a free one, and the provider's next step passes the blow on. The exception is a body
// on a mount, which would else seem far too light: a flipper with a strong motor does not give way.
#include "continuous/collision.h"

#include "geometry/material.h"
#include "world/body.h"
#include "world/joint.h"

// In radians, or in metres. A mount this near its limit is resting on it.
#define LIMIT_MARGIN 0.02f
// A swing has ended if what is left of it is less than this share of its last step.
#define ARRIVED_SHARE 0.2f

enum {
    ITERATIONS = 4 // Friction and the normal impulse affect each other through the spin.
};

// Of several, the one with the lowest id, since a restore does not keep the order of the list.
uint32_t swi_mount_of(const sw_world *world, uint32_t body)
{
    uint32_t mount = SWI_NONE;
    SWI_EACH_JOINT (world, body, id) {
        const swi_joint *joint = swi_joint_at(world, id);
        bool is_rigid = joint->type == SW_JOINT_REVOLUTE || joint->type == SW_JOINT_PRISMATIC ||
                        joint->type == SW_JOINT_WELD;
        if (is_rigid && !swi_joint_is_lock(joint) && id < mount &&
            swi_joint_is_simulated(world, id) &&
            !swi_is_dynamic(world, swi_tie_other(&joint->tie, body))) {
            mount = id;
        }
    }
    return mount;
}

// How a body responds to an impulse. A mounted one moves only by multiples of `freedom`.
typedef struct mobility {
    sw_vec2 arm;          ///< From its centre of mass to the impact.
    sw_vec2 inverse_mass; ///< Along X and along Y; zero if that is locked.
    float inverse_inertia;

    bool is_mounted;
    swi_twist freedom;        ///< Its velocity when the joint's angle or travel grows at rate 1.
    float inverse_joint_mass; ///< For that motion.
    float room[2];            ///< To its lower and upper limits, in radians or metres.
    float strength;           ///< The impulse that its motor can give in a step.
} mobility;

static float inverse(float value)
{
    return value > 0 ? 1 / value : 0;
}

static void mount_on(const sw_world *world, const swi_collider *it, uint32_t id, mobility *out)
{
    const swi_joint *joint = swi_joint_at(world, id);
    const swi_mass mass = swi_body_mass(world, it->body);
    bool is_b = joint->tie.bodies[1] == it->body;
    float sign = is_b ? 1 : -1;
    sw_joint_state state = swi_joint_measure(world, id);
    float place = state.angle, unit = 1;
    out->is_mounted = true;
    if (joint->type == SW_JOINT_REVOLUTE && mass.inertia > 0) {
        sw_vec2 anchor = swg_to_world(it->pose, is_b ? joint->anchor_b : joint->anchor_a);
        sw_vec2 lever = swg_sub(it->center, anchor);
        out->freedom = (swi_twist){swg_scale(swg_perp(lever), sign), sign};
        out->inverse_joint_mass = inverse(mass.inertia + mass.mass * swg_dot(lever, lever));
    } else if (joint->type == SW_JOINT_PRISMATIC) {
        sw_rot frame = swi_body_pose(world, joint->tie.bodies[0]).rotation;
        out->freedom.linear = swg_scale(swg_rotate(frame, swg_normalize(joint->axis)), sign);
        out->inverse_joint_mass = inverse(mass.mass);
        place = state.travel;
        unit = world->meter;
    }
    bool has_limit = joint->flags & SW_JOINT_LIMIT;
    out->room[0] = has_limit ? (place - joint->lower) / unit : INFINITY;
    out->room[1] = has_limit ? (joint->upper - place) / unit : INFINITY;
    out->strength = joint->flags & SW_JOINT_MOTOR ? joint->max_force * world->dt : 0;
}

static mobility mobility_of(const sw_world *world, const swi_collider *it, sw_vec2 point)
{
    swi_mass mass = swi_body_mass(world, it->body);
    sw_vec2 inverse_mass = {inverse(mass.mass), inverse(mass.mass)};
    mobility out = {swg_sub(point, it->center), swi_unlocked_part(world, it->body, inverse_mass),
                    .inverse_inertia = inverse(mass.inertia)};
    uint32_t mount = mass.mass > 0 ? swi_mount_of(world, it->body) : SWI_NONE;
    if (mount != SWI_NONE) {
        mount_on(world, it, mount, &out);
    }
    return out;
}

float swi_time_to_limit(const sw_world *world, uint32_t body)
{
    uint32_t id = swi_is_dynamic(world, body) ? swi_mount_of(world, body) : SWI_NONE;
    if (id == SWI_NONE || !swi_joint_has_limited_motor(swi_joint_at(world, id))) {
        return 1;
    }
    const swi_joint *joint = swi_joint_at(world, id);
    swg_sweep path = swi_step_sweep(world, body);
    swi_collider it = {body, .center = swg_to_world(path.to, path.center), .pose = path.to};
    mobility mount = mobility_of(world, &it, it.center);
    bool turns = swi_joint_traits_of(joint->type)->motor_turns;
    float moved = turns ? swg_angle(swg_rot_between(path.from.rotation, path.to.rotation)) *
                              mount.freedom.angular
                        : swg_dot(swi_sweep_travel(&path), mount.freedom.linear);
    float metric = fabsf(moved) / (turns ? 1 : world->meter);
    if (moved * joint->motor_speed <= 0 || metric <= LIMIT_MARGIN ||
        mount.room[moved > 0] > ARRIVED_SHARE * metric) {
        return 1;
    }
    // It came no faster than its motor could have braked it from.
    float speed = fabsf(moved) / world->dt;
    float full = swg_min(fabsf(joint->motor_speed), turns ? SW_MAX_TURN / world->dt : INFINITY);
    full = swg_min(full, speed + mount.strength * mount.inverse_joint_mass);
    return full > speed ? speed / full : 1;
}

// The part of an impulse that acts along a mount's freedom.
static float along_freedom(const mobility *body, sw_vec2 impulse)
{
    return swg_dot(body->freedom.linear, impulse) +
           body->freedom.angular * swg_cross(body->arm, impulse);
}

static swi_twist response(const mobility *body, sw_vec2 impulse)
{
    if (!body->is_mounted) {
        return (swi_twist){{impulse.x * body->inverse_mass.x, impulse.y * body->inverse_mass.y},
                           swg_cross(body->arm, impulse) * body->inverse_inertia};
    }
    float rate = along_freedom(body, impulse) * body->inverse_joint_mass;
    return (swi_twist){swg_scale(body->freedom.linear, rate), body->freedom.angular * rate};
}

// The change in B's velocity less A's, at the point, from an impulse on B and its opposite on A.
static sw_vec2 relative_response(const mobility bodies[2], sw_vec2 impulse)
{
    const sw_vec2 zero = {0, 0};
    return swg_add(swi_velocity_at(response(&bodies[0], impulse), zero, bodies[0].arm),
                   swi_velocity_at(response(&bodies[1], impulse), zero, bodies[1].arm));
}

// A mount that withstands the whole blow makes its body immovable. `change` is the change in the
// speed along the normal, which points toward the other body.
static void lock_if_strong(mobility *body, const mobility *other, sw_vec2 normal, float change)
{
    const mobility alone[2] = {{.is_mounted = false}, *other};
    float blow = change * inverse(swg_dot(relative_response(alone, normal), normal));
    float load = -blow * along_freedom(body, normal);
    if (body->is_mounted && load != 0 &&
        (fabsf(load) <= body->strength || body->room[load > 0] <= LIMIT_MARGIN)) {
        body->inverse_joint_mass = 0;
    }
}

// Returns the impulse on B. `excess` is the relative velocity less the one that is wanted.
static sw_vec2 solve(const mobility bodies[2], sw_vec2 normal, sw_vec2 excess, float friction)
{
    sw_vec2 tangent = swg_perp(normal);
    sw_vec2 per_push = relative_response(bodies, normal),
            per_drag = relative_response(bodies, tangent);
    float normal_mass = inverse(swg_dot(per_push, normal));
    float tangent_mass = inverse(swg_dot(per_drag, tangent));
    float push = -swg_dot(excess, normal) * normal_mass, drag = 0;
    for (int i = 0; i < ITERATIONS && friction > 0; i++) {
        drag = -swg_dot(swg_add_scaled(excess, per_push, push), tangent) * tangent_mass;
        drag = swg_clamp(drag, -friction * push, friction * push);
        push = swg_max(-swg_dot(swg_add_scaled(excess, per_drag, drag), normal) * normal_mass, 0);
    }
    return swg_add_scaled(swg_scale(normal, push), tangent, drag);
}

swi_impact swi_collide(const sw_world *world, swi_collider *a, swi_collider *b, sw_vec2 point,
                       sw_vec2 normal)
{
    swi_impact impact = {point, normal,
                         swg_sub(swi_velocity_at(b->velocity, b->center, point),
                                 swi_velocity_at(a->velocity, a->center, point)),
                         0};
    a->change = b->change = (swi_twist){0};
    float approach = -swg_dot(impact.relative_velocity, normal);
    if (!(approach > 0)) {
        return impact;
    }
    const swi_shape *of_a = swi_shape_at(world, a->shape), *of_b = swi_shape_at(world, b->shape);
    float restitution = swg_pair_restitution(of_a->material.restitution, of_a->restitution_combine,
                                             of_b->material.restitution, of_b->restitution_combine);
    float friction = swg_pair_friction(of_a->material.friction, of_a->friction_combine,
                                       of_b->material.friction, of_b->friction_combine);
    bool bounces = approach > world->settings.restitution_threshold;
    float rebound = bounces ? approach * restitution : 0;
    sw_vec2 wanted = swg_add_scaled(swg_scale(normal, rebound), swg_perp(normal),
                                    of_a->material.surface_speed + of_b->material.surface_speed);

    mobility bodies[2] = {mobility_of(world, a, point), mobility_of(world, b, point)};
    lock_if_strong(&bodies[0], &bodies[1], normal, approach + rebound);
    lock_if_strong(&bodies[1], &bodies[0], swg_neg(normal), approach + rebound);
    sw_vec2 impulse = solve(bodies, normal, swg_sub(impact.relative_velocity, wanted), friction);
    a->change = response(&bodies[0], swg_neg(impulse));
    b->change = response(&bodies[1], impulse);
    impact.impulse = swg_dot(impulse, normal);
    return impact;
}
