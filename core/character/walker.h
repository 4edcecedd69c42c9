// Private to `core/character`: a character in the middle of a move. This file has the parts that
// moves are made of: going in a straight line, and finding the ground.
#ifndef SWI_WALKER_H
#define SWI_WALKER_H

#include "character/mover.h"
#include "character/table.h"

/// A surface whose normal has less than this along `up` is a vertical wall, to about a degree.
#define SWI_WALL_COSINE 0.02f
/// About 45 degrees: a normal with more than this along a direction faces it more than it does not.
#define SWI_DIAGONAL_COSINE 0.7f

enum {
    SWI_MAX_CARGO = 4
};

/// It works on a copy of the character, so the world is unchanged until swi_walker_commit().
typedef struct swi_walker {
    swi_character character;
    swi_mover mover;
    sw_vec2 position;
    sw_vec2 start, displacement; ///< Of the move in progress.
    bool lists_hits;             ///< The game asked for that move.
    bool may_pass_ceiling;       ///< It may still nudge past a ceiling's corner in that move.
    bool top_down;
    float min_ground_cosine; ///< Walkable ground's normal has at least this along `up`.
    uint32_t ridden_body;    ///< While riding, the body that it rides; else SWI_NONE.
    bool solid_only;         ///< It passes through dynamic bodies, other than its ground.
    uint32_t cargo_count;
    uint32_t cargo[SWI_MAX_CARGO]; ///< Dynamic bodies on top of it, which do not block it.
} swi_walker;

/// The walker points into itself, so it must stay where it is.
void swi_walker_begin(swi_walker *walker, const sw_world *world, const swi_character *character);

/// Stores the character, and moves its body.
sw_result swi_walker_commit(const swi_walker *walker, sw_world *world);

/// The part of a vector along `up`.
static inline float swi_rise(const swi_walker *walker, sw_vec2 vector)
{
    return swg_dot(vector, walker->mover.up);
}

/// The part of a vector along a surface.
static inline sw_vec2 swi_project(sw_vec2 vector, sw_vec2 normal)
{
    sw_vec2 tangent = swg_perp(normal);
    return swg_scale(tangent, swg_dot(vector, tangent));
}

/// The part of a vector across `up`.
static inline sw_vec2 swi_level_part(const swi_walker *walker, sw_vec2 vector)
{
    return swi_project(vector, walker->mover.up);
}

/// Moves in a straight line as far as it can. Returns whether something stopped it.
bool swi_walker_advance(swi_walker *walker, sw_vec2 translation, swi_obstacle *hit);

bool swi_is_walkable(const swi_walker *walker, sw_vec2 normal);

/// Whether the hit is on the edge of walkable ground that is at most `step` above the foot. A round
/// foot meets such an edge with a steep normal, and still stands on it.
bool swi_is_low_edge(const swi_walker *walker, const swi_obstacle *hit, sw_vec2 position,
                     float step);

/// Casts down by `drop` for ground. The hit's normal is that of the ground's face, even at an edge.
bool swi_find_ground(const swi_walker *walker, float drop, swi_obstacle *hit);

/// Stands the walker on the ground within its reach, or else leaves the ground. With a `drop` it
/// also snaps down to ground that far below.
void swi_update_ground(swi_walker *walker, float drop);

#endif
