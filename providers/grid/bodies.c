// Creating, updating and destroying bodies.
#include "joints.h"
#include "provider.h"
#include "shapes.h"
#include "sleep.h"

static void set_mass(grid_body *body, const sw_provider_body *def)
{
    bool dynamic = body->flags & GRID_BODY_DYNAMIC;
    body->inverse_mass = dynamic && def->mass > 0 ? 1 / def->mass : 0;
    body->inverse_inertia = dynamic && def->inertia > 0 ? 1 / def->inertia : 0;
    body->center = def->center;
}

static void set_flags_and_damping(grid_state *state, grid_body *body, const sw_provider_body *def)
{
    body->flags &= ~(uint32_t)(GRID_BODY_BULLET | GRID_BODY_NEVER_SLEEP | GRID_BODY_DAMPED |
                               GRID_BODY_FAST_ROTATION);
    body->flags |= def->flags & SW_PROVIDER_FAST_ROTATION ? GRID_BODY_FAST_ROTATION : 0U;
    if (!(body->flags & GRID_BODY_DYNAMIC)) {
        return;
    }
    body->flags |= (def->flags & SW_BODY_BULLET ? GRID_BODY_BULLET : 0U) |
                   (def->flags & SW_BODY_NEVER_SLEEP ? GRID_BODY_NEVER_SLEEP : 0U) |
                   (def->linear_damping > 0 || def->angular_damping > 0 ? GRID_BODY_DAMPED : 0U);
    body->gravity_scale = def->gravity_scale;
    state->scalars.damped |= (body->flags & GRID_BODY_DAMPED) != 0;
    grid_body_cold *cold = grid_cold_of(state, body);
    cold->linear_damping = def->linear_damping;
    cold->angular_damping = def->angular_damping;
}

static sw_result set_sleep_speed(grid_world *world, uint32_t id, const sw_provider_body *def)
{
    bool is_given = GRID_HAS_FIELD(sw_provider_body, def, sleep_speed) && def->sleep_speed >= 0;
    return grid_set_rare_value(world->heap, &world->state.sleep_speeds, id,
                               is_given ? def->sleep_speed : GRID_SLEEP_SPEED, GRID_SLEEP_SPEED);
}

sw_result grid_create_body(grid_world *world, uint32_t id, const sw_provider_body *def)
{
    assert(def->type == SW_BODY_STATIC || def->type == SW_BODY_KINEMATIC ||
           def->type == SW_BODY_DYNAMIC);
    grid_state *state = &world->state;
    if (grid_has_body(state, id)) {
        return grid_refuse_id(world);
    }
    if (SWI_RESERVE_AMPLE(world->heap, state->bodies, (size_t)id + 1) != SW_OK ||
        SWI_RESERVE_AMPLE(world->heap, state->cold_bodies, (size_t)id + 1) != SW_OK ||
        SWI_RESERVE_AMPLE(world->heap, state->remainders, (size_t)id + 1) != SW_OK ||
        SWI_RESERVE_AMPLE(world->heap, state->awake, (size_t)id + 1) != SW_OK ||
        set_sleep_speed(world, id, def) != SW_OK) {
        return grid_out_of_memory(world);
    }
    while (state->bodies.count <= id) {
        SWI_PUSH(state->bodies, (grid_body){0});
        SWI_PUSH(state->cold_bodies, (grid_body_cold){0});
        SWI_PUSH(state->remainders, sw_v2(0, 0));
    }
    grid_body *body = &state->bodies.items[id];
    *body = (grid_body){.pose = def->pose, .flags = GRID_BODY_ALIVE};
    state->remainders.items[id] = sw_v2(0, 0);
    state->cold_bodies.items[id] = (grid_body_cold){.island_next = id,
                                                    .first_shape = SW_NO_ID,
                                                    .first_joint = SW_NO_ID,
                                                    .first_parked = SW_NO_ID};
    if (def->type != SW_BODY_STATIC) {
        body->flags |= GRID_BODY_AWAKE |
                       (def->type == SW_BODY_DYNAMIC ? GRID_BODY_DYNAMIC : GRID_BODY_KINEMATIC);
        body->velocity = def->velocity;
        body->angular_velocity = def->angular_velocity;
        grid_cold_of(state, body)->awake_index = state->awake.count;
        SWI_PUSH(state->awake, id);
    }
    set_mass(body, def);
    set_flags_and_damping(state, body, def);
    return SW_OK;
}

sw_result grid_update_body(grid_world *world, uint32_t id, uint32_t fields,
                           const sw_provider_body *def)
{
    grid_state *state = &world->state;
    if (!grid_has_body(state, id)) {
        return grid_refuse_id(world);
    }
    if ((fields & SW_FIELD_TRAITS) && set_sleep_speed(world, id, def) != SW_OK) {
        return grid_out_of_memory(world);
    }
    grid_body *body = &state->bodies.items[id];
    if ((fields & SW_FIELD_WAKE) && !(body->flags & GRID_BODY_AWAKE)) {
        grid_wake(state, id);
    }
    if ((fields & SW_FIELD_VELOCITY) && (body->flags & GRID_BODY_AWAKE)) {
        body->velocity = def->velocity;
        body->angular_velocity = def->angular_velocity;
        body->flags &= ~(uint32_t)GRID_BODY_LATENESS;
        if ((body->flags & GRID_BODY_LOOKS_AHEAD) && (body->flags & GRID_BODY_DYNAMIC)) {
            grid_reset_loans(state, id);
        }
    }
    if (fields & SW_FIELD_POSE) {
        grid_set_pose(state, body, def->pose);
        body->flags &= ~(uint32_t)GRID_BODY_LATENESS;
        // An awake body's boxes are found in each step, but a leaf's must be replaced.
        if (!(body->flags & GRID_BODY_AWAKE)) {
            grid_move_proxies(state, body, grid_proxy_type_for(body));
        }
    }
    if (fields & SW_FIELD_MASS) {
        set_mass(body, def);
        grid_mark_extents_dirty(state, body);
    }
    if (fields & SW_FIELD_TRAITS) {
        set_flags_and_damping(state, body, def);
    }
    return SW_OK;
}

void grid_destroy_body(grid_world *world, uint32_t id)
{
    grid_state *state = &world->state;
    if (!grid_has_body(state, id)) {
        return;
    }
    grid_body *body = &state->bodies.items[id];
    // The core has destroyed the joints and shapes that it knows of. A forged snapshot may add
    // more.
    while (grid_cold_of(state, body)->first_joint != SW_NO_ID) {
        grid_destroy_joint(world, grid_cold_of(state, body)->first_joint / 2);
    }
    while (grid_cold_of(state, body)->first_shape != SW_NO_ID) {
        grid_destroy_shape(world, grid_cold_of(state, body)->first_shape);
    }
    // Waking takes the body out of its island's list.
    grid_wake(state, id);
    if (body->flags & GRID_BODY_AWAKE) {
        grid_remove_from_awake(state, body);
    }
    *body = (grid_body){0};
    state->cold_bodies.items[id] = (grid_body_cold){0};
}
