#include "continuous/continuous.h"

#include "contact/vetoes.h"
#include "continuous/bullets.h"
#include "continuous/encounters.h"
#include "continuous/forecast.h"
#include "continuous/guard.h"
#include "query/index.h"
#include "world/body.h"
#include "world/restore.h"
#include "world/tasks.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    SUSPECTS_FOR_A_THREAD = 16,
    AHEAD = 4, ///< How many suspects ahead each link from a body to its pieces is fetched.
};

typedef struct swi_continuous {
    SWI_ARRAY(swi_leeway) leeways; ///< By body.
    swi_rooms rooms;
    /// Static geometry has changed, so no leeway holds. Those of awake bodies are found again after
    /// this step, and that of a sleeper when it wakes, since no such move is tested.
    bool is_out_of_date;
    swi_ids suspects; ///< Indices in `world->moved`.
    swi_flights flights;
    swi_forecast forecast;
} swi_continuous;

// ---- Keeping the leeways true ----

// A body's leeway goes by its pieces and its centre of mass, and any change to either changes its
// mass. One that was disabled, or was not dynamic, has missed changes to the static geometry.
static void forget_leeways_of_changed(sw_world *world)
{
    const uint32_t changes = SW_FIELD_MASS | SWI_DIRTY_OBSOLETE;
    const swi_ids *bodies = swi_dirty_ids(world, SWI_BODIES_TO_SEND);
    for (uint32_t i = 0; swi_any_body_is_dirty(world, changes) && i < bodies->count; i++) {
        if (swi_body_at(world, bodies->items[i])->dirty & changes) {
            world->continuous->leeways.items[bodies->items[i]] = SWI_UNKNOWN_LEEWAY;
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
        world->continuous->rooms.reach = INFINITY;
    }
    swi_continuous *state = world->continuous;
    if (has_new_statics || swi_are_tiles_dirty(world)) {
        state->is_out_of_date = true;
        state->rooms.has_last = false;
        swi_dirty_tiles(world, false);
    }
    SWI_TRY(SWI_RESERVE_TIGHT(SWI_HEAP(world), state->suspects, swi_body_slot_count(world)));
    SWI_TRY(SWI_RESERVE_TIGHT(SWI_HEAP(world), state->leeways, swi_body_slot_count(world)));
    while (state->leeways.count < swi_body_slot_count(world)) {
        SWI_PUSH(state->leeways, SWI_UNKNOWN_LEEWAY);
    }
    forget_leeways_of_changed(world);
    state->suspects.count = 0;
    return SW_OK;
}

bool swi_is_known_clear(const sw_world *world, sw_aabb box)
{
    const swi_rooms *rooms = &world->continuous->rooms;
    return rooms->has_last && swg_aabb_encloses(rooms->last, box);
}

const swi_leeway *swi_continuous_leeways(const sw_world *world)
{
    return world->continuous->leeways.items;
}

swi_ids *swi_continuous_suspects(sw_world *world)
{
    return &world->continuous->suspects;
}

sw_result swi_continuous_foresee(sw_world *world)
{
    return swi_foresee_encounters(world, &world->continuous->forecast);
}

// ---- After a step ----

static uint32_t suspect_at(const sw_world *world, uint32_t index)
{
    return swi_handle_index(world->moved.items[world->continuous->suspects.items[index]].body.bits);
}

// A body names its shape, and that names its piece. Nothing else in a step reads all three.
static void prefetch_suspects(const sw_world *world, uint32_t index, uint32_t end)
{
    if (index + 3 * AHEAD < end) {
        SWI_PREFETCH(swi_body_at(world, suspect_at(world, index + 3 * AHEAD)));
    }
    for (uint32_t links = 2; links > 0; links--) {
        uint32_t later = index + links * AHEAD;
        uint32_t shape =
            later < end ? swi_body_at(world, suspect_at(world, later))->first_shape : SWI_NONE;
        if (shape == SWI_NONE) {
            continue;
        }
        if (links == 2) {
            swi_prefetch(&swi_shape_at(world, shape)->first_piece);
        } else if (swi_shape_at(world, shape)->first_piece != SWI_NONE) {
            SWI_PREFETCH(swi_piece_at(world, swi_shape_at(world, shape)->first_piece));
        }
    }
}

static sw_pose guarded_pose(sw_world *world, uint32_t body)
{
    return swi_guard_move(world, body, swi_step_sweep(world, body), world->dt);
}

// Gives the body a new leeway. Returns whether the guard surely leaves its move as it is. Bullets
// are guarded as they fly.
static bool clear_suspect(sw_world *world, swi_rooms *rooms, const sw_moved_body *move)
{
    uint32_t body = swi_handle_index(move->body.bits);
    swi_leeway *leeway = &world->continuous->leeways.items[body];
    if (!swi_is_dynamic(world, body) || swi_is_bullet(world, body)) {
        *leeway = SWI_UNKNOWN_LEEWAY;
        return true;
    }
    if (swi_find_leeway(world, rooms, move, leeway)) {
        return true;
    }
    *leeway = SWI_NO_LEEWAY;
    // With vetoes the guard may ask the game, which only the stepping thread does.
    return !swi_uses_vetoes(world) &&
           swg_pose_equal(guarded_pose(world, body), swi_body_pose(world, body));
}

typedef struct clearing {
    sw_world *world;
    swi_rooms rooms; ///< What each range starts from.
} clearing;

// Puts SWI_NONE in the place of each suspect that it clears.
static void clear_suspects(uint32_t begin, uint32_t end, uint32_t worker, void *context)
{
    (void)worker;
    sw_world *world = ((const clearing *)context)->world;
    swi_rooms rooms = ((const clearing *)context)->rooms;
    swi_ids *suspects = &world->continuous->suspects;
    for (uint32_t i = begin; i < end; i++) {
        prefetch_suspects(world, i, end);
        if (clear_suspect(world, &rooms, &world->moved.items[suspects->items[i]])) {
            suspects->items[i] = SWI_NONE;
        }
    }
    if (end == suspects->count) {
        world->continuous->rooms = rooms;
    }
}

// Returns whether it moved any body. Nearly every suspect is cleared, which changes nothing but its
// leeway, and so is done on all threads.
static bool guard_bodies(sw_world *world)
{
    swi_continuous *state = world->continuous;
    if (state->is_out_of_date) {
        state->is_out_of_date = false;
        state->suspects.count = 0;
        for (uint32_t i = 0; i < world->moved.count; i++) {
            SWI_PUSH(state->suspects, i);
        }
    }
    swi_share(world, clear_suspects, state->suspects.count, SUSPECTS_FOR_A_THREAD,
              &(clearing){world, state->rooms});
    bool any_moved = false;
    for (uint32_t i = 0; i < state->suspects.count; i++) {
        if (state->suspects.items[i] != SWI_NONE) {
            uint32_t body = suspect_at(world, i);
            any_moved |= swi_body_correct_pose(world, body, guarded_pose(world, body));
        }
    }
    return any_moved;
}

// With SWIVEL_VALIDATE: the guard would have left alone each move that a leeway excused.
static void validate_leeways(sw_world *world)
{
    const swi_continuous *state = world->continuous;
    for (uint32_t i = 0; i < world->moved.count; i++) {
        const sw_moved_body *move = &world->moved.items[i];
        uint32_t body = swi_handle_index(move->body.bits);
        if (swi_is_dynamic(world, body) && !swi_is_bullet(world, body) &&
            swi_leeway_holds(&state->leeways.items[body], swi_lanes_load(&move->previous),
                             swi_lanes_load(&move->pose)) &&
            !swg_pose_equal(guarded_pose(world, body), move->pose)) {
            (void)fprintf(stderr, "SWIVEL_VALIDATE: the leeway of body %u is wrong, at step %llu\n",
                          body, (unsigned long long)world->step);
            abort();
        }
    }
}

static sw_result correct_paths(sw_world *world)
{
    if (!(world->settings.flags & SW_WORLD_CONTINUOUS) || swi_piece_slot_count(world) == 0) {
        world->continuous->is_out_of_date = true;
        return SW_OK;
    }
    bool any_changed = guard_bodies(world);
    if (world->owner.validates) {
        validate_leeways(world);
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

sw_result swi_continuous_after_step(sw_world *world)
{
    SWI_TRY(correct_paths(world));
    if (!swi_uses_vetoes(world)) {
        return SW_OK;
    }
    swi_confirm_encounters(world);
    return swi_vetoes_result(world);
}

// ---- The module ----

static void reset(sw_world *world, sw_world *old)
{
    world->continuous = old->continuous;
    if (world->continuous) {
        world->continuous->leeways.count = 0;
        world->continuous->rooms.has_last = false;
        swi_forest_clear(&world->continuous->forecast.forest);
    }
}

// Only a body that the last step moved is sure to have a leeway that is up to date.
static bool keeps_leeway(const sw_world *world, const sw_world *old, uint32_t body)
{
    return swi_restore_kept_body(world, body) && swi_has_moved(old, body) &&
           !(swi_body_at(old, body)->dirty & SW_FIELD_MASS) &&
           swg_equal(swi_body_at(old, body)->mass.center, swi_body_at(world, body)->mass.center);
}

// Finding every leeway again would cost more than a whole step.
static void inherit(sw_world *world, sw_world *old)
{
    swi_continuous *state = old->continuous;
    if (!state || !swi_restore_kept_statics(world)) {
        return;
    }
    old->continuous = world->continuous;
    world->continuous = state;
    uint32_t count = state->leeways.count;
    state->leeways.count = count < swi_body_slot_count(world) ? count : swi_body_slot_count(world);
    for (uint32_t body = 0; body < state->leeways.count; body++) {
        if (!keeps_leeway(world, old, body)) {
            state->leeways.items[body] = SWI_UNKNOWN_LEEWAY;
        }
    }
    swi_forest_clear(&state->forecast.forest);
}

static void release(sw_world *world)
{
    if (world->continuous) {
        SWI_FREE(SWI_HEAP(world), world->continuous->leeways);
        SWI_FREE(SWI_HEAP(world), world->continuous->suspects);
        swi_flights_free(SWI_HEAP(world), &world->continuous->flights);
        swi_forecast_free(SWI_HEAP(world), &world->continuous->forecast);
        swi_release(SWI_HEAP(world), world->continuous, sizeof *world->continuous);
        world->continuous = NULL;
    }
}

// Leeways are found again, since moved ones would be rounded differently from the shapes.
static void shift(sw_world *world, sw_vec2 offset)
{
    (void)offset;
    reset(world, world);
}

const swi_module swi_continuous_module = {
    .reset = reset, .free = release, .inherit = inherit, .shift = shift};
