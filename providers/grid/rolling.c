#include "rolling.h"

#include "shapes.h"

enum {
    MARK_GRAIN = 2048 ///< Contacts that are worth a task.
};

static float radius_of(const grid_state *state, uint32_t id)
{
    const grid_shape *shape = &state->shapes.items[id];
    if (shape->kind == SW_PRIMITIVE_CIRCLE) {
        return shape->half_size.x;
    }
    return shape->kind == SW_PRIMITIVE_CAPSULE || shape->kind == SW_PRIMITIVE_POLYGON
               ? state->primitives.items[shape->primitive].radius
               : 0;
}

float grid_rolling_arm(const grid_state *state, const grid_contact *contact)
{
    float resistance = swg_max(grid_rare_value(&state->rolling_resistances, contact->shape_a, 0),
                               grid_rare_value(&state->rolling_resistances, contact->shape_b, 0));
    if (!(resistance > 0)) {
        return 0;
    }
    return resistance *
           swg_max(radius_of(state, contact->shape_a), radius_of(state, contact->shape_b));
}

static void mark_range(const grid_world *world, uint32_t begin, uint32_t end)
{
    const grid_state *state = &world->state;
    for (uint32_t i = begin; i < end; i++) {
        uint32_t index = world->found_order.items[i];
        grid_contact *contact = &world->found.all.items[index];
        if (grid_rolling_arm(state, contact) > 0 &&
            (state->bodies.items[contact->body_a].inverse_inertia > 0 ||
             state->bodies.items[contact->body_b].inverse_inertia > 0)) {
            if (!(contact->flags & GRID_CONTACT_ANGULAR)) {
                world->found.angulars.items[index] = (grid_contact_angular){0};
            }
            contact->flags |= GRID_CONTACT_ROLLING | GRID_CONTACT_ANGULAR;
        }
    }
}

void grid_mark_rolling(const grid_world *world)
{
    grid_for_ranges(world, mark_range, 0, world->found_order.count, 1, MARK_GRAIN);
}

static bool rolls_softly(const grid_constraint *constraint)
{
    return (constraint->flags & (GRID_CONTACT_ROLLING | GRID_CONTACT_DIRECT)) ==
           GRID_CONTACT_ROLLING;
}

void grid_load_rolling(const grid_world *world, const grid_block *block)
{
    const grid_contacts *live = &world->state.live;
    grid_batch_rolling *batches = world->graph.rolling.items + block->first_batch;
    for (uint32_t i = 0; i < block->batch_count; i++) {
        batches[i] = (grid_batch_rolling){0};
    }
    const grid_constraint *c = world->graph.constraints.items + block->first_constraint;
    for (const grid_constraint *end = c + block->constraint_count; c < end; c++) {
        if (rolls_softly(c)) {
            grid_batch_rolling *batch = &batches[c->lane / GRID_LANES];
            uint32_t lane = c->lane % GRID_LANES;
            batch->is_used = true;
            batch->arm[lane] = grid_rolling_arm(&world->state, &live->all.items[c->contact]);
            batch->impulse[lane] =
                live->angulars.items[c->contact].rolling_impulse * world->tuning.warm_start_ratio;
        }
    }
}

void grid_store_rolling(const grid_world *world, const grid_block *block)
{
    const grid_batch_rolling *batches = world->graph.rolling.items + block->first_batch;
    const grid_constraint *c = world->graph.constraints.items + block->first_constraint;
    for (const grid_constraint *end = c + block->constraint_count; c < end; c++) {
        if (rolls_softly(c)) {
            world->state.live.angulars.items[c->contact].rolling_impulse =
                batches[c->lane / GRID_LANES].impulse[c->lane % GRID_LANES];
        }
    }
}
