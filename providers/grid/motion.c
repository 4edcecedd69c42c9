// Forces at the start of a step, and new poses at its end.
#include "stages.h"

#include <stdatomic.h>
#include <string.h>

void grid_take_forces(grid_world *world, sw_span forces)
{
    const grid_state *state = &world->state;
    world->forces.count = forces.count ? state->awake.count : 0;
    if (world->forces.count == 0) {
        return;
    }
    assert(world->forces.count <= world->forces.capacity);
    memset(world->forces.items, 0, world->forces.count * sizeof *world->forces.items);
    const uint32_t awake_dynamic = GRID_BODY_DYNAMIC | GRID_BODY_AWAKE;
    for (uint32_t i = 0; i < forces.count; i++) {
        const sw_provider_force *force = SW_AT(sw_provider_force, forces, i);
        if (!grid_has_body(state, force->body)) {
            continue;
        }
        grid_body *body = &state->bodies.items[force->body];
        if ((body->flags & awake_dynamic) == awake_dynamic) {
            grid_twist *sum = &world->forces.items[grid_cold_of(state, body)->awake_index];
            sum->x += force->force.x;
            sum->y += force->force.y;
            sum->angle += force->torque;
            body->velocity = swg_add(body->velocity, force->kick);
        }
    }
}

typedef struct finalize_context {
    const grid_world *world;
    atomic_bool any_ready;
} finalize_context;

static void finalize_task(uint32_t begin, uint32_t end, uint32_t worker, void *context)
{
    (void)worker;
    finalize_context *shared = context;
    bool ready = false;
    for (uint32_t strip = begin; strip < end; strip++) {
        ready |= shared->world->kernels->finalize_bodies(shared->world, strip);
    }
    if (ready) {
        atomic_store_explicit(&shared->any_ready, true, memory_order_relaxed);
    }
}

bool grid_finalize_bodies(grid_world *world)
{
    finalize_context shared = {.world = world};
    world->moved.count = world->state.awake.count;
    world->fast.count = (world->moved.count + GRID_STRIP - 1) / GRID_STRIP;
    // The kernel stores whole vectors, and so writes past the last body.
    assert(world->moved.count + GRID_LANES <= world->moved.capacity);
    assert(world->fast.count <= world->fast.capacity);
    grid_parallel_for(world, finalize_task, world->fast.count, GRID_CHUNK / GRID_STRIP, &shared);
    return atomic_load(&shared.any_ready);
}
