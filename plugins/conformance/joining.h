// What the cases about joints are written in.
#ifndef CONFORMANCE_JOINING_H
#define CONFORMANCE_JOINING_H

#include "scene.h"

#include <swivel/joint.h>

#define BOB sw_box(0.2f, 0.2f)

/// Joins `body` to a new static pin at `at`. The pin's anchor is its origin.
static inline sw_joint_def pinned(scene *s, uint32_t type, sw_vec2 at, sw_body_id body)
{
    sw_joint_def def = sw_joint_def_default(type);
    def.body_a = WALL(s, .at = at, .shape = sw_box(0.1f, 0.1f));
    def.body_b = body;
    if (type != SW_JOINT_DISTANCE) {
        def.anchor_b = sw_v2(at.x - position(s, body).x, at.y - position(s, body).y);
    }
    return def;
}

static inline sw_joint_id join(scene *s, sw_joint_def def)
{
    sw_joint_id joint;
    MUST(sw_joint_create(s->world, &def, &joint));
    return joint;
}

static inline sw_joint_def limited(sw_joint_def def, float lower, float upper)
{
    def.flags |= SW_JOINT_LIMIT;
    def.lower = lower;
    def.upper = upper;
    return def;
}

static inline sw_joint_def driven(sw_joint_def def, float speed, float max_force)
{
    def.flags |= SW_JOINT_MOTOR;
    def.motor_speed = speed;
    def.max_force = max_force;
    return def;
}

static inline sw_joint_def sprung(sw_joint_def def, float hertz, float damping_ratio)
{
    def.flags |= SW_JOINT_SPRING;
    def.hertz = hertz;
    def.damping_ratio = damping_ratio;
    return def;
}

static inline sw_joint_state joint_state(scene *s, sw_joint_id joint)
{
    sw_joint_state found;
    MUST(sw_joint_get_state(s->world, joint, &found, sizeof found));
    return found;
}

/// How far a weight sags on a spring: g/ω².
static inline float sag(float hertz)
{
    return GRAVITY / (4 * PI * PI * hertz * hertz);
}

static const sw_vec2 origin = {0, 0};

#endif
