#include "character/crush.h"

#include "world/body.h"

// Of the outline's smaller side: the deepest overlap that counts as a graze.
#define GRAZE_SHARE (1.0f / 3)

// ---- The way that it is pressed, to the nearest quarter turn from `up` ----

static const uint32_t pinned_bits[] = {SWI_CHARACTER_PINNED_UP, SWI_CHARACTER_PINNED_ACROSS,
                                       SWI_CHARACTER_PINNED_DOWN, SWI_CHARACTER_PINNED_BACK};

// Zero unless it is pinned.
static sw_vec2 pressed_direction(const swi_walker *walker)
{
    sw_vec2 direction = walker->mover.up;
    for (size_t i = 0; i < SWI_LENGTH(pinned_bits); i++) {
        if (walker->character.status & pinned_bits[i]) {
            return direction;
        }
        direction = swg_perp(direction);
    }
    return sw_v2(0, 0);
}

// Zero frees it.
static void pin(swi_walker *walker, sw_vec2 pressed)
{
    uint32_t nearest = 0;
    float most = 0;
    sw_vec2 direction = walker->mover.up;
    for (size_t i = 0; i < SWI_LENGTH(pinned_bits); i++) {
        if (swg_dot(direction, pressed) > most) {
            most = swg_dot(direction, pressed);
            nearest = pinned_bits[i];
        }
        direction = swg_perp(direction);
    }
    walker->character.status &= ~(uint32_t)SWI_CHARACTER_PINNED;
    walker->character.status |= nearest;
    walker->mover.ignores_initial_overlap = swi_passes_its_press(&walker->character);
}

// ---- Ways out ----

// Finds the deepest overlap with a body that can move. One-way shapes never crush.
static bool find_press(const swi_mover *mover, sw_vec2 position, swi_obstacle *out)
{
    swi_obstacles overlaps;
    swi_mover_collide(mover, position, -mover->tolerance, &overlaps);
    for (uint32_t i = 0; i < overlaps.count; i++) {
        *out = overlaps.items[i];
        if (!swi_is_static(mover->world, out->body) &&
            !(swi_shape_at(mover->world, out->shape)->flags & SW_SHAPE_ONE_WAY)) {
            return true;
        }
    }
    return false;
}

// How far the press's point of contact went in the step that has just ended.
static sw_vec2 travel_of(const swi_mover *mover, const swi_obstacle *press)
{
    sw_vec2 local = swg_to_local(swi_body_pose(mover->world, press->body), press->point);
    sw_vec2 before = swg_to_world(swi_previous_pose(mover->world, press->body), local);
    sw_vec2 travel = swg_sub(press->point, before);
    return mover->after_step && swg_length(travel) > mover->tolerance ? travel : sw_v2(0, 0);
}

static float graze_depth(const swi_mover *mover)
{
    return GRAZE_SHARE *
           swg_min(swi_mover_width(mover, mover->up), swi_mover_width(mover, swg_perp(mover->up)));
}

// Whether something that it is not in yet stops the mover short of `length`.
static bool is_blocked(const swi_mover *mover, sw_vec2 from, sw_vec2 direction, float length)
{
    swi_mover leaving = *mover;
    leaving.ignores_initial_overlap = true;
    swi_obstacle hit;
    return swi_mover_sweep(&leaving, from, direction, length, &hit) &&
           hit.distance < length - mover->skin;
}

// Goes `length` along `direction`, and then out of what is left by no more than `slack`.
static bool try_shift(const swi_mover *mover, sw_vec2 direction, float length, float slack,
                      sw_vec2 *position)
{
    sw_vec2 there = swg_add_scaled(*position, direction, length);
    sw_vec2 freed = there;
    if (is_blocked(mover, *position, direction, length) ||
        !swi_mover_depenetrate(mover, false, &freed) || swg_length(swg_sub(freed, there)) > slack) {
        return false;
    }
    *position = freed;
    return true;
}

// Puts the mover in front of the press again. A whole `travel` ahead, it is placed as it was before
// the step, and so is clear of the press; a sweep back from there finds the press's face.
static bool shove(const swi_mover *mover, sw_vec2 travel, sw_vec2 *position)
{
    swi_mover returning = *mover;
    returning.ignores_initial_overlap = true;
    sw_vec2 direction = swg_normalize(travel);
    float length = swg_length(travel);
    swi_obstacle hit;
    if (swi_mover_sweep(&returning, swg_add(*position, travel), swg_neg(direction), length, &hit)) {
        length -= hit.distance;
    }
    return try_shift(mover, direction, length, graze_depth(mover), position);
}

// Sidesteps the edge of the press, or of what it is pressed against, by the shortest way.
static bool nudge(const swi_mover *mover, sw_vec2 pressed, float depth, sw_vec2 *position)
{
    swi_obstacles nearby;
    swi_mover_collide(mover, *position, depth, &nearby);
    float shortest = graze_depth(mover) + mover->tolerance;
    sw_vec2 best = *position;
    for (uint32_t i = 0; i < 2 * nearby.count; i++) {
        sw_vec2 side = i % 2 ? swg_perp(pressed) : swg_neg(swg_perp(pressed));
        float length = swi_obstacle_extent(mover, &nearby.items[i / 2], *position, side) +
                       swi_mover_extent(mover, swg_neg(side));
        sw_vec2 there = *position;
        if (length > 0 && length < shortest &&
            try_shift(mover, side, length, depth + mover->skin, &there)) {
            shortest = length;
            best = there;
        }
    }
    bool has_moved = !swg_equal(best, *position);
    *position = best;
    return has_moved;
}

// Whether the contact's normal shows how the press got in. It does not if the overlap is deeper
// than the press's travel along it and a graze together, or if it is the normal of the press's
// back.
static bool explains_overlap(const swi_mover *mover, const swi_obstacle *press, sw_vec2 travel)
{
    float advance = swg_dot(travel, press->normal);
    return swg_is_zero(travel) || (advance > -SWI_DIAGONAL_COSINE * swg_length(travel) &&
                                   -press->distance <= swg_max(0, advance) + graze_depth(mover));
}

// For a press that has just reached the walker. `shortest` is where the shortest way out leads, or
// NULL if there is none.
static bool meet_press(swi_walker *walker, const swi_mover *mover, const swi_obstacle *press,
                       const sw_vec2 *shortest)
{
    sw_vec2 travel = travel_of(mover, press);
    float depth = -press->distance;
    bool came_along_normal = explains_overlap(mover, press, travel);
    sw_vec2 pressed = came_along_normal ? press->normal : swg_normalize(travel);
    if (!came_along_normal && shove(mover, travel, &walker->position)) {
        return true;
    }
    if (shortest &&
        (came_along_normal || !is_blocked(mover, walker->position, pressed, swg_length(travel)))) {
        walker->position = *shortest;
        return true;
    }
    pin(walker, swg_dot(travel, pressed) > 0 ? travel : pressed);
    if (nudge(mover, pressed_direction(walker), swg_max(depth, swg_length(travel)),
              &walker->position)) {
        pin(walker, sw_v2(0, 0));
        return true;
    }
    return false;
}

// Returns false if it is crushed.
static bool escape(swi_walker *walker)
{
    swi_mover mover = walker->mover;
    mover.ignores_initial_overlap = false;
    sw_vec2 freed = walker->position;
    bool has_way_out = swi_mover_depenetrate(&mover, false, &freed);
    sw_vec2 shift = swg_sub(freed, walker->position), pressed = pressed_direction(walker);
    bool is_fair = swg_length(shift) <= mover.skin ||
                   swg_dot(swg_normalize(shift), pressed) > SWI_DIAGONAL_COSINE;
    swi_obstacle press;
    if ((has_way_out && is_fair) || !find_press(&mover, walker->position, &press)) {
        walker->position = freed;
        if (!swg_is_zero(pressed)) {
            pin(walker, sw_v2(0, 0));
        }
        return has_way_out;
    }
    return swg_is_zero(pressed) && meet_press(walker, &mover, &press, has_way_out ? &freed : NULL);
}

void swi_walker_depenetrate(swi_walker *walker)
{
    swi_character *character = &walker->character;
    bool placed = character->status & SWI_CHARACTER_PLACED;
    bool escaped = placed && swi_mover_depenetrate(&walker->mover, true, &walker->position);
    if (!escaped) {
        walker->solid_only = true;
        escaped = placed ? swi_mover_depenetrate(&walker->mover, true, &walker->position)
                         : escape(walker);
        walker->solid_only = false;
    }
    character->status &= ~(uint32_t)SWI_CHARACTER_PLACED;
    character->flags &= ~(uint32_t)SW_CHARACTER_CRUSHED;
    character->flags |= escaped ? 0 : SW_CHARACTER_CRUSHED;
}

sw_vec2 swi_pinned_displacement(const swi_walker *walker, sw_vec2 displacement)
{
    if (!(walker->character.status & SWI_CHARACTER_PINNED)) {
        return displacement;
    }
    swi_mover mover = walker->mover;
    mover.ignores_initial_overlap = false;
    sw_vec2 pressed = pressed_direction(walker);
    swi_obstacle hit;
    bool has_room =
        swg_dot(displacement, pressed) > 0 &&
        !swi_mover_sweep(&mover, walker->position, pressed, swi_mover_reach(&mover), &hit);
    return has_room ? displacement : swi_project(displacement, pressed);
}
