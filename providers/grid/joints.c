#include "joints.h"

#include <string.h>

static bool has_joint(const grid_state *state, uint32_t id)
{
    return id < state->joints.count && state->joints.items[id].def.struct_size;
}

// Puts one end of a joint first in its body's list. A joint end is 2·id + side, so end / 2 is the
// joint and end % 2 the side.
static void attach(grid_state *state, uint32_t id, uint32_t side)
{
    grid_joint *joint = &state->joints.items[id];
    uint32_t body = grid_joint_body(joint, side);
    joint->previous[side] = joint->next[side] = SW_NO_ID;
    if (body == SW_NO_ID) {
        return;
    }
    uint32_t *first = &state->cold_bodies.items[body].first_joint;
    if (*first != SW_NO_ID) {
        state->joints.items[*first / 2].previous[*first % 2] = 2 * id + side;
    }
    joint->next[side] = *first;
    *first = 2 * id + side;
}

static void detach(grid_state *state, const grid_joint *joint, uint32_t side)
{
    uint32_t body = grid_joint_body(joint, side);
    uint32_t previous = joint->previous[side];
    uint32_t next = joint->next[side];
    if (body == SW_NO_ID) {
        return;
    }
    if (previous == SW_NO_ID && next == SW_NO_ID) {
        state->bodies.items[body].flags &= ~(uint32_t)GRID_BODY_LOOKS_AHEAD;
    }
    if (previous == SW_NO_ID) {
        state->cold_bodies.items[body].first_joint = next;
    } else {
        state->joints.items[previous / 2].next[previous % 2] = next;
    }
    if (next != SW_NO_ID) {
        state->joints.items[next / 2].previous[next % 2] = previous;
    }
}

static sw_result refuse_id(const grid_world *world)
{
    return world->host->fail(world->host->context, SW_ERR_STATE,
                             "a joint does not match the restored snapshot");
}

// An older host's definition is shorter.
static sw_provider_joint read_def(const sw_provider_joint *given)
{
    sw_provider_joint def = {0};
    memcpy(&def, given, grid_min(given->struct_size, sizeof def));
    def.struct_size = sizeof def;
    if (def.type == SW_JOINT_MOTOR_JOINT) {
        def.anchor_a = def.anchor_b = sw_v2(0, 0);
        def.axis = sw_v2(1, 0);
    }
    return def;
}

static sw_result create_joint(grid_world *world, uint32_t id, const sw_provider_joint *def)
{
    assert(def->type <= SW_JOINT_MOTOR_JOINT && def->body_a != def->body_b);
    grid_state *state = &world->state;
    if (has_joint(state, id) || !grid_has_body(state, def->body_b) ||
        (def->body_a != SW_NO_ID && !grid_has_body(state, def->body_a))) {
        return refuse_id(world);
    }
    if (SWI_RESERVE_AMPLE(world->heap, state->joints, (size_t)id + 1) != SW_OK) {
        return grid_out_of_memory(world);
    }
    while (state->joints.count <= id) {
        SWI_PUSH(state->joints, (grid_joint){0});
    }
    // Its load is not known yet, and a soft first step could not be taken back.
    state->joints.items[id] = (grid_joint){.def = read_def(def), .strain = 1};
    attach(state, id, 0);
    attach(state, id, 1);
    state->scalars.joint_count++;
    return SW_OK;
}

static sw_result update_joint(grid_world *world, uint32_t id, const sw_provider_joint *def)
{
    if (!has_joint(&world->state, id)) {
        return refuse_id(world);
    }
    grid_joint *joint = &world->state.joints.items[id];
    if (joint->def.body_a != def->body_a || joint->def.body_b != def->body_b) {
        return refuse_id(world);
    }
    sw_provider_joint next = read_def(def);
    // Impulses of rows that may no longer exist must not warm-start the next step.
    if (joint->def.flags != next.flags) {
        joint->spring = joint->motor = joint->lower = joint->upper = 0;
        if (def->type == SW_JOINT_DISTANCE) {
            joint->rigid[0] = 0;
        }
    }
    // The direct solver turns a motor joint's axis, and its impulses are stored along that.
    next.axis = joint->def.axis;
    joint->def = next;
    return SW_OK;
}

void grid_destroy_joint(grid_world *world, uint32_t id)
{
    grid_state *state = &world->state;
    if (has_joint(state, id)) {
        grid_joint *joint = &state->joints.items[id];
        detach(state, joint, 0);
        detach(state, joint, 1);
        *joint = (grid_joint){0};
        assert(state->scalars.joint_count > 0);
        state->scalars.joint_count--;
    }
}

void grid_reset_loans(grid_state *state, uint32_t body)
{
    for (uint32_t end = state->cold_bodies.items[body].first_joint; end != SW_NO_ID;) {
        grid_joint *joint = &state->joints.items[end / 2];
        joint->spins[end % 2].speed = state->bodies.items[body].angular_velocity;
        joint->sway.speed = 0;
        end = joint->next[end % 2];
    }
}

// A joint without a body A, which is a target or a lock, has no other body for this one to be torn
// from. A motor joint keeps no position.
void grid_warn_joined(const grid_state *state, uint32_t body)
{
    for (uint32_t end = state->cold_bodies.items[body].first_joint; end != SW_NO_ID;) {
        const grid_joint *joint = &state->joints.items[end / 2];
        if (joint->def.body_a != SW_NO_ID && joint->def.type != SW_JOINT_MOTOR_JOINT) {
            state->bodies.items[body].flags |= GRID_BODY_LOOKS_AHEAD;
            return;
        }
        end = joint->next[end % 2];
    }
}

static void read_reaction(const grid_world *world, uint32_t id, float *force, float *torque)
{
    bool known = has_joint(&world->state, id);
    *force = known ? world->state.joints.items[id].force : 0;
    *torque = known ? world->state.joints.items[id].torque : 0;
}

const sw_joints_extension grid_joints_extension = {
    sizeof grid_joints_extension, 0, create_joint, update_joint, grid_destroy_joint, read_reaction};
