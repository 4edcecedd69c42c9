#include "common/motor.h"

#include "geometry/geometry.h"

#include <assert.h>

// An engine needs no help if one pass of its solver makes at least this share of a change in speed.
#define SUFFICIENT_SHARE 0.4f

// Help comes on top of the engine's own motor, so it is given only to a motor that has this many
// times the force to spare that the change needs.
#define STRENGTH_MARGIN 2.0f

typedef struct joint_rows {
    swp_row motor, rigid[2];
} joint_rows;

static swp_row row_along(sw_vec2 axis, sw_vec2 arm_a, sw_vec2 arm_b)
{
    return (swp_row){axis, swg_cross(arm_a, axis), swg_cross(arm_b, axis)};
}

// From the centre of mass to the anchor.
static sw_vec2 arm_of(const swp_joined_body *body, sw_vec2 anchor)
{
    return swg_rotate(body->pose.rotation, swg_sub(anchor, body->center));
}

static joint_rows rows_of(const sw_provider_joint *def, const swp_joined_body *a,
                          const swp_joined_body *b)
{
    const swp_row angle = {{0, 0}, 1, 1};
    sw_vec2 arm_b = arm_of(b, def->anchor_b);
    if (def->type == SW_JOINT_REVOLUTE) {
        sw_vec2 arm_a = arm_of(a, def->anchor_a);
        return (joint_rows){
            angle, {row_along(sw_v2(1, 0), arm_a, arm_b), row_along(sw_v2(0, 1), arm_a, arm_b)}};
    }
    // A slider's axis turns with A, so A's arm reaches all the way to B's anchor.
    sw_vec2 arm_a = swg_sub(swg_to_world(b->pose, def->anchor_b), swg_to_world(a->pose, a->center));
    sw_vec2 axis = swg_rotate(a->pose.rotation, def->axis);
    return (joint_rows){row_along(axis, arm_a, arm_b),
                        {angle, row_along(swg_perp(axis), arm_a, arm_b)}};
}

// The speed that one row gains from a unit impulse on the other.
static float coupling(const swp_joined_body *a, const swp_joined_body *b, swp_row row,
                      swp_row other)
{
    return (swp_inverse(a->mass) + swp_inverse(b->mass)) * swg_dot(row.axis, other.axis) +
           swp_inverse(a->inertia) * row.angular_a * other.angular_a +
           swp_inverse(b->inertia) * row.angular_b * other.angular_b;
}

// One step of Gram-Schmidt: `row`, less as much of `other` as leaves no coupling between them.
static swp_row decouple(const swp_joined_body *a, const swp_joined_body *b, swp_row row,
                        swp_row other)
{
    float share = coupling(a, b, row, other) * swp_inverse(coupling(a, b, other, other));
    return (swp_row){swg_add_scaled(row.axis, other.axis, -share),
                     row.angular_a - share * other.angular_a,
                     row.angular_b - share * other.angular_b};
}

swp_row swp_motor_row(const sw_provider_joint *def, const swp_joined_body *a,
                      const swp_joined_body *b)
{
    assert(def->type == SW_JOINT_REVOLUTE || def->type == SW_JOINT_PRISMATIC);
    joint_rows rows = rows_of(def, a, b);
    return decouple(a, b, decouple(a, b, rows.motor, rows.rigid[0]),
                    decouple(a, b, rows.rigid[1], rows.rigid[0]));
}

static void push(swp_joined_body *body, sw_vec2 axis, float angular, float impulse)
{
    body->velocity = swg_add_scaled(body->velocity, axis, impulse * swp_inverse(body->mass));
    body->spin += angular * impulse * swp_inverse(body->inertia);
}

// The joint's angle or travel.
static float position_of(const sw_provider_joint *def, const swp_joined_body *a,
                         const swp_joined_body *b)
{
    if (def->type == SW_JOINT_REVOLUTE) {
        sw_rot zero = swg_rot_add(a->pose.rotation, swg_rot(def->reference_angle));
        return swg_angle(swg_rot_between(zero, b->pose.rotation));
    }
    sw_vec2 gap =
        swg_sub(swg_to_world(b->pose, def->anchor_b), swg_to_world(a->pose, def->anchor_a));
    return swg_dot(gap, swg_rotate(a->pose.rotation, def->axis));
}

swp_impulse swp_help_motor(const sw_provider_joint *def, float old_speed, float old_force, float dt,
                           swp_joined_body *a, swp_joined_body *b)
{
    assert(swp_motor_may_need_help(def, old_speed));
    swp_row plain = rows_of(def, a, b).motor;
    swp_row row = swp_motor_row(def, a, b);
    float inverse_mass = coupling(a, b, row, row);
    if (!(inverse_mass > 0 && inverse_mass < SUFFICIENT_SHARE * coupling(a, b, plain, plain))) {
        return (swp_impulse){0};
    }
    float speed = swg_dot(row.axis, swg_sub(b->velocity, a->velocity)) + row.angular_b * b->spin -
                  row.angular_a * a->spin;
    // No more than the motor's speed has changed by: a joint that is jammed must not be hammered.
    float asked = def->motor_speed - old_speed;
    float change = swg_clamp(def->motor_speed - speed, swg_min(asked, 0), swg_max(asked, 0));
    float spare_force = def->max_force - fabsf(old_force);
    if (STRENGTH_MARGIN * fabsf(change) > spare_force * dt * inverse_mass) {
        change = 0;
    }
    // The limit stops what the motor cannot.
    float position = position_of(def, a, b);
    float new_speed = swg_clamp(speed + change, swg_min(def->lower - position, 0) / dt,
                                swg_max(def->upper - position, 0) / dt);
    float impulse = (new_speed - speed) / inverse_mass;
    push(a, row.axis, row.angular_a, -impulse);
    push(b, row.axis, row.angular_b, impulse);
    float torque_share = row.angular_b - swg_cross(arm_of(b, def->anchor_b), row.axis);
    return (swp_impulse){swg_scale(row.axis, impulse), torque_share * impulse};
}

static sw_vec2 velocity_at(const swp_joined_body *body, sw_vec2 arm)
{
    return swg_add_scaled(body->velocity, swg_perp(arm), body->spin);
}

// The solver sets the first derivative of the length, and the second adds h/2 of itself to the mean
// speed. For unit direction u, arms r and spins w, that is
//
//   (speed across u)² / length + u·(wA²·rA - wB²·rB)
float swp_winch_speed(const sw_provider_joint *def, const swp_joined_body *a,
                      const swp_joined_body *b, float h)
{
    assert(swp_is_winch(def));
    sw_vec2 span =
        swg_sub(swg_to_world(b->pose, def->anchor_b), swg_to_world(a->pose, def->anchor_a));
    sw_vec2 along = swg_normalize(span);
    sw_vec2 arm_a = arm_of(a, def->anchor_a), arm_b = arm_of(b, def->anchor_b);
    float across = swg_cross(along, swg_sub(velocity_at(b, arm_b), velocity_at(a, arm_a)));
    // The series holds only while the direction turns by less than a radian in `h`.
    float radius = swg_max(swg_length(span), fabsf(across) * h);
    float outward = across * across * swp_inverse(radius) +
                    a->spin * a->spin * swg_dot(along, arm_a) -
                    b->spin * b->spin * swg_dot(along, arm_b);
    return def->motor_speed - 0.5f * h * outward;
}

// A's point moves on a circle and B moves straight, so B must follow the chord, not the tangent.
sw_vec2 swp_drive_velocity(const sw_provider_joint *def, const swp_joined_body *a,
                           const swp_joined_body *b, float h)
{
    assert(def->type == SW_JOINT_MOTOR_JOINT);
    sw_vec2 arm = swg_sub(swg_to_local(a->pose, b->pose.position), a->center);
    return swg_add_scaled(def->motor_velocity, arm, -0.5f * h * a->spin * a->spin);
}
