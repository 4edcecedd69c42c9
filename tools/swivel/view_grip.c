// Dragging a body with the mouse. It is done by impulses, not by a joint: those work on every
// provider, and take no handle that a recording would expect to get later.
#include "view.h"

#include <swivel/body.h>
#include <swivel/query.h>

#include <math.h>

#define CLOSING_RATE 15.0f // The share of the distance left that it covers, per second.
#define FIRMNESS 0.6f      // The share of a wrong velocity that one step puts right.
#define SPIN_DAMPING 4.0f

static bool read_state(const sw_world *world, sw_body_id body, sw_body_state *out)
{
    return sw_body_exists(world, body) &&
           sw_body_get_state(world, body, out, sizeof *out) == SW_OK && out->mass > 0;
}

static sw_vec2 turned(sw_rot turn, sw_vec2 v)
{
    return sw_v2(turn.c * v.x - turn.s * v.y, turn.s * v.x + turn.c * v.y);
}

view_grip view_grab(const sw_world *world, sw_vec2 point, float reach)
{
    sw_hit hits[16];
    uint32_t count = 0;
    sw_body_state state;
    sw_query_point(world, point, NULL, SW_BUFFER(hits, 15), &count);
    count = count < 15 ? count : 15;
    if (sw_query_closest(world, point, reach, NULL, &hits[count], sizeof *hits) == SW_OK) {
        count++;
    }
    for (uint32_t i = 0; i < count; i++) {
        if (read_state(world, hits[i].body, &state)) {
            sw_rot back = {state.pose.rotation.c, -state.pose.rotation.s};
            sw_vec2 arm = {point.x - state.pose.position.x, point.y - state.pose.position.y};
            return (view_grip){{SW_PORTABLE(hits[i].body)}, turned(back, arm), point, 0};
        }
    }
    return (view_grip){0};
}

static sw_vec2 held_point(const view_grip *grip, const sw_body_state *state)
{
    sw_vec2 arm = turned(state->pose.rotation, grip->anchor);
    return sw_v2(state->pose.position.x + arm.x, state->pose.position.y + arm.y);
}

bool view_grip_point(const view_grip *grip, const sw_world *world, sw_vec2 *out)
{
    sw_body_state state;
    if (!read_state(world, grip->body, &state)) {
        return false;
    }
    *out = held_point(grip, &state);
    return true;
}

void view_pull(const view_grip *grip, sw_world *world, float dt)
{
    sw_body_state state;
    if (!read_state(world, grip->body, &state)) {
        return;
    }
    sw_vec2 point = held_point(grip, &state);
    sw_vec2 arm = turned(state.pose.rotation,
                         sw_v2(grip->anchor.x - state.center.x, grip->anchor.y - state.center.y));
    float rate = fminf(CLOSING_RATE, 0.5f / dt);
    float spin = state.angular_velocity;
    sw_vec2 lacking = {rate * (grip->target.x - point.x) - (state.velocity.x - spin * arm.y),
                       rate * (grip->target.y - point.y) - (state.velocity.y + spin * arm.x)};

    // Across the arm the body also turns, so it takes less of an impulse that way.
    float reach = arm.x * arm.x + arm.y * arm.y;
    float across = arm.x * lacking.y - arm.y * lacking.x;
    float eased = state.inertia > 0 ? across / (state.inertia / state.mass + reach) : 0;
    sw_vec2 impulse = {FIRMNESS * state.mass * (lacking.x + eased * arm.y),
                       FIRMNESS * state.mass * (lacking.y - eased * arm.x)};
    sw_body_apply_impulse(world, grip->body, impulse, &point);
    sw_body_apply_angular_impulse(world, grip->body,
                                  -state.inertia * spin * fminf(SPIN_DAMPING * dt, 1));
}
