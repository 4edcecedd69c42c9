// A character's footing: what is in its way, what it carries, and what it stands on.
#ifndef SWI_FOOTING_H
#define SWI_FOOTING_H

#include "character/probe.h"
#include "character/table.h"

#define SWI_UPRIGHT 0.02f // A normal with less than this along `up` is a sheer wall's.
#define SWI_DIAGONAL 0.7f

/// A character on its way. It works on a copy, so the world is unchanged until it is committed.
typedef struct swi_walker {
    swi_character character;
    swi_mover mover;
    sw_vec2 position;
    sw_vec2 displacement; ///< Of the move in progress.
    bool top_down;
    float flattest_wall; ///< Ground's normal has more than this along `up`.
    uint32_t carrier;    ///< While riding, the body that it rides; else SWI_NONE.
    bool solid_only;     ///< Dynamic bodies but its ground are passed through.
    uint32_t rider_count;
    uint32_t riders[SWI_MAX_RIDERS];
} swi_walker;

/// The walker points into itself, so it must stay where it is.
void swi_walker_begin(swi_walker *walker, const sw_world *world, const swi_character *character);

/// Stores the character, and moves its body.
sw_result swi_walker_commit(const swi_walker *walker, sw_world *world);

static inline float rise_of(const swi_walker *walker, sw_vec2 vector)
{
    return swg_dot(vector, walker->mover.up);
}

static inline sw_vec2 level_part(const swi_walker *walker, sw_vec2 vector)
{
    sw_vec2 side = swg_perp(walker->mover.up);
    return swg_scale(side, swg_dot(vector, side));
}

/// Moves in a straight line as far as it can. Returns whether something stopped it.
bool swi_walker_advance(swi_walker *walker, sw_vec2 translation, swi_obstacle *hit);

bool swi_is_walkable(const swi_walker *walker, sw_vec2 normal);

/// A round foot meets the edge of a step with a steep normal, yet stands on it.
bool swi_is_perch(const swi_walker *walker, const swi_obstacle *hit, sw_vec2 position);

/// Looks down by `drop`. The hit's normal is that of the ground's face.
bool swi_find_ground(const swi_walker *walker, float drop, swi_obstacle *hit);

/// Touching ground counts as standing on it; with a `drop`, the walker is also set down on it.
void swi_keep_ground(swi_walker *walker, float drop);

/// Dynamic bodies are left for the provider to push out, unless the character was put inside one.
void swi_get_out(swi_walker *walker);

#endif
