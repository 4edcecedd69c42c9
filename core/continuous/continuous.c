#include "continuous/continuous.h"

#include "continuous/bullets.h"
#include "continuous/guard.h"
#include "continuous/state.h"
#include "query/index.h"
#include "world/body.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    PREFETCH_AHEAD = 8
};

static bool is_on(const sw_world *world)
{
    return (world->settings.flags & SW_WORLD_CONTINUOUS) && swi_piece_slot_count(world) > 0;
}

// ---- Keeping the caches true ----

static void forget_zones(swi_continuous *state)
{
    if (++state->epoch == 0) {
        state->zones.count = 0;
        state->epoch = 1;
    }
}

// A body's zone goes by its pieces and its centre of mass. Any change to either changes its mass.
static void forget_zones_of_reshaped(sw_world *world)
{
    const swi_ids *bodies = swi_dirty_ids(world, SWI_BODIES_TO_SEND);
    for (uint32_t i = 0; swi_any_body_is_dirty(world, SW_FIELD_MASS) && i < bodies->count; i++) {
        if (swi_body_at(world, bodies->items[i])->dirty & SW_FIELD_MASS) {
            world->continuous->zones.items[bodies->items[i]].epoch = 0;
        }
    }
}

sw_result swi_continuous_note_changes(sw_world *world, bool has_new_statics)
{
    if (!world->continuous) {
        world->continuous = swi_allocate(SWI_HEAP(world), sizeof *world->continuous);
        if (!world->continuous) {
            return SW_ERR_MEMORY;
        }
    }
    swi_continuous *state = world->continuous;
    if (has_new_statics || swi_are_tiles_dirty(world) || state->epoch == 0) {
        forget_zones(state);
        swi_dirty_tiles(world, false);
    }
    SWI_TRY(SWI_RESERVE_TIGHT(SWI_HEAP(world), state->zones, swi_body_slot_count(world)));
    while (state->zones.count < swi_body_slot_count(world)) {
        SWI_PUSH(state->zones, (swi_zone){.epoch = 0});
    }
    forget_zones_of_reshaped(world);
    return SW_OK;
}

// ---- After a step ----

// Returns whether it moved the body. Bullets are guarded as they fly.
static bool guard_body(sw_world *world, const sw_moved_body *move)
{
    swi_continuous *state = world->continuous;
    uint32_t body = swi_handle_index(move->body.bits);
    if (!swi_is_dynamic(world, body) || swi_is_bullet(world, body)) {
        return false;
    }
    if (swi_find_zone(world, move, &state->zones.items[body])) {
        state->zones.items[body].epoch = state->epoch;
        return false;
    }
    return swi_body_correct_pose(world, body,
                                 swi_guard_move(world, body, swi_step_sweep(world, body)));
}

static bool guard_bodies(sw_world *world)
{
    const swi_zone *zones = world->continuous->zones.items;
    const uint32_t epoch = world->continuous->epoch, count = world->moved.count;
    const sw_moved_body *moves = world->moved.items;
    bool any_moved = false;
    for (uint32_t i = 0; i < count; i++) {
        if (i + PREFETCH_AHEAD < count) {
            __builtin_prefetch(&zones[swi_handle_index(moves[i + PREFETCH_AHEAD].body.bits)]);
        }
        if (!swi_zone_holds(&zones[swi_handle_index(moves[i].body.bits)], epoch, &moves[i])) {
            any_moved |= guard_body(world, &moves[i]);
        }
    }
    return any_moved;
}

// With SWIVEL_VALIDATE: the guard would have left alone each move that a zone excused.
static void validate_zones(const sw_world *world)
{
    const swi_continuous *state = world->continuous;
    for (uint32_t i = 0; i < world->moved.count; i++) {
        const sw_moved_body *move = &world->moved.items[i];
        uint32_t body = swi_handle_index(move->body.bits);
        if (swi_is_dynamic(world, body) && !swi_is_bullet(world, body) &&
            swi_zone_holds(&state->zones.items[body], state->epoch, move) &&
            !swg_pose_equal(swi_guard_move(world, body, swi_step_sweep(world, body)), move->pose)) {
            (void)fprintf(stderr, "SWIVEL_VALIDATE: the zone of body %u is wrong, at step %llu\n",
                          body, (unsigned long long)world->step);
            abort();
        }
    }
}

sw_result swi_continuous_after_step(sw_world *world)
{
    if (!is_on(world)) {
        return SW_OK;
    }
    bool any_changed = guard_bodies(world);
    if (world->owner.validates) {
        validate_zones(world);
    }
    sw_result result = SW_OK;
    if (swi_bullet_count(world) > 0) {
        result = swi_fly_bullets(world, &world->continuous->flights, &any_changed);
    }
    if (any_changed) {
        swi_refresh_moved(world);
    }
    return result;
}

// ---- The module ----

static void reset(sw_world *world, sw_world *old)
{
    world->continuous = old->continuous;
    if (world->continuous) {
        forget_zones(world->continuous);
    }
}

static void release(sw_world *world)
{
    if (world->continuous) {
        SWI_FREE(SWI_HEAP(world), world->continuous->zones);
        swi_flights_free(SWI_HEAP(world), &world->continuous->flights);
        swi_release(SWI_HEAP(world), world->continuous, sizeof *world->continuous);
        world->continuous = NULL;
    }
}

const swi_module swi_continuous_module = {.reset = reset, .free = release};
