// Private to `core/character`: collision queries for a character's outline, along a path and where
// it stands. Nothing here changes the world.
//
// The outline is the body's solid pieces. Its skin is a thin layer inside it, and its core is what
// is left. Only the core is ever cast, and it is then held one skin away from what it hit, so the
// outline ends flush with the obstacle. A seam between flush shapes lies a whole skin below the
// core, so it is never hit, and neither are the walls of a gap that the outline just fills.
#ifndef SWI_MOVER_H
#define SWI_MOVER_H

#include "world/world.h"

enum {
    SWI_MAX_OBSTACLES = 8
};

/// The share of its skin that a mover gives up in the narrowest gap. Under 1, the core is clear.
#define SWI_TIGHTEST_SQUEEZE 0.9f

/// Whether a mover passes through a body.
typedef bool swi_passes_fn(const void *context, uint32_t body);

/// A body's outline, to be tested at any position.
typedef struct swi_mover {
    const sw_world *world;
    uint32_t body;
    sw_vec2 up;
    float skin;
    float tolerance; ///< A length too small to act on.
    /// The step has just moved other bodies. A one-way shape holds what was above it before that.
    bool after_step;
    bool ignores_initial_overlap; ///< Sweeps pass through what the core starts in.
    swi_passes_fn *passes;        ///< May be NULL.
    const void *context;
    const swg_plan *trial; ///< While swi_mover_fits() runs: what stands in for the outline.
} swi_mover;

typedef struct swi_obstacle {
    uint32_t own_shape, own_piece;
    float own_skin; ///< That piece's, which is less than the mover's if the piece is small.
    uint32_t shape, body, piece; ///< The piece is SWI_NONE for a tile, which has a cell instead.
    sw_cell cell;
    float distance; ///< For a sweep, how far the mover gets; otherwise the gap, negative if deep.
    sw_vec2 point;
    sw_vec2 normal;         ///< Out of the obstacle.
    sw_primitive primitive; ///< The obstacle's, in its body's frame.
} swi_obstacle;

/// The nearest obstacles, nearest first. Their order does not depend on the order of the search.
typedef struct swi_obstacles {
    uint32_t count;
    /// With a spare place, so that inserting into a full list needs no bounds test.
    swi_obstacle items[SWI_MAX_OBSTACLES + 1];
} swi_obstacles;

swi_mover swi_mover_make(const sw_world *world, uint32_t body, sw_vec2 up, float skin);

/// The largest gap that counts as touching.
float swi_mover_reach(const swi_mover *mover);

/// How far the outline extends from its origin along a direction of length 1.
float swi_mover_extent(const swi_mover *mover, sw_vec2 direction);

/// The size of the outline along a direction of length 1.
float swi_mover_width(const swi_mover *mover, sw_vec2 direction);

/// The middle of the box round the outline, from its origin.
sw_vec2 swi_mover_middle(const swi_mover *mover);

/// The outline's bounding box at `position`.
sw_aabb swi_mover_bounds(const swi_mover *mover, sw_vec2 position);

/// A shape cast: whether something stops the mover within `length` along a direction of length 1.
/// It stops a little short of a dynamic body, so that the provider does not find that body
/// squeezed.
bool swi_mover_sweep(const swi_mover *mover, sw_vec2 from, sw_vec2 direction, float length,
                     swi_obstacle *out);

/// What lies within `reach` of the outline at `position`. A negative `reach` asks for overlaps at
/// least that deep.
void swi_mover_collide(const swi_mover *mover, sw_vec2 position, float reach, swi_obstacles *out);

/// Whether the mover would have room where it is, were `trial` its outline. What stops any of its
/// solid shapes counts.
bool swi_mover_fits(swi_mover mover, const swg_plan *trial);

/// A hit on a corner has a normal between those of two sides. This gives the normal of the side
/// there that most faces `toward`. For a round obstacle it gives the hit's own normal.
sw_vec2 swi_obstacle_face(const swi_mover *mover, const swi_obstacle *touch, sw_vec2 toward);

/// The furthest that the obstacle goes along a direction of length 1, from the point `origin`.
float swi_obstacle_extent(const swi_mover *mover, const swi_obstacle *touch, sw_vec2 origin,
                          sw_vec2 direction);

/// Moves `*position` out of what the outline overlaps there, by the shortest way. Returns false,
/// leaving it, if there is no way out nearby. Unless the game `placed` it there, it does not search
/// far to get out of a body that can move: that body is crushing it.
bool swi_mover_depenetrate(const swi_mover *mover, bool placed, sw_vec2 *position);

#endif
