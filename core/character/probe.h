// What a character's outline meets: along a path, and where it stands. Nothing here changes the
// world.
//
// Only the outline's core, which is the outline less its skin, is ever cast; it is then held one
// skin away from what it hit. A seam between flush shapes lies a whole skin below the core, so it
// is never hit, and neither are the walls of a gap that the outline just fills.
#ifndef SWI_PROBE_H
#define SWI_PROBE_H

#include "world/world.h"

enum {
    SWI_MAX_OBSTACLES = 8,
    SWI_MAX_RIDERS = 4
};

/// Whether a mover passes through a body.
typedef bool swi_passes_fn(const void *context, uint32_t body);

/// A body's outline, to be tried at other positions.
typedef struct swi_mover {
    const sw_world *world;
    uint32_t body;
    sw_vec2 up;
    float skin;
    float tolerance; ///< A length too small to act on.
    /// One-way shapes have just moved, and hold what was above them before they did.
    bool after_step;
    bool escaping; ///< Sweeps pass through what the core starts in.
    swi_passes_fn *passes;
    const void *context;
} swi_mover;

typedef struct swi_obstacle {
    uint32_t own_shape, own_piece;
    uint32_t shape, body, piece;
    sw_cell cell;
    float distance; ///< For a sweep, how far the mover gets; otherwise the gap, negative if deep.
    sw_vec2 point;
    sw_vec2 normal; ///< Out of the obstacle.
    sw_primitive primitive;
} swi_obstacle;

/// The nearest, in an order that depends on nothing but themselves.
typedef struct swi_obstacles {
    uint32_t count;
    swi_obstacle items[SWI_MAX_OBSTACLES];
} swi_obstacles;

swi_mover swi_mover_make(const sw_world *world, uint32_t body, sw_vec2 up, float skin);

/// The largest gap that counts as touching.
float swi_mover_reach(const swi_mover *mover);

/// How far the outline extends from its origin along a direction of length 1.
float swi_mover_extent(const swi_mover *mover, sw_vec2 direction);

/// Round the outline at `position`.
sw_aabb swi_mover_bounds(const swi_mover *mover, sw_vec2 position);

/// Whether something stops the mover within `length` along a direction of length 1. It stops a
/// little short of a dynamic body, which the provider would otherwise find pinned.
bool swi_mover_sweep(const swi_mover *mover, sw_vec2 from, sw_vec2 direction, float length,
                     swi_obstacle *out);

/// What lies within `reach` of the outline at `position`.
void swi_mover_touches(const swi_mover *mover, sw_vec2 position, float reach, swi_obstacles *out);

/// Of the obstacle's sides that meet at the touch, the normal of the one that most faces `toward`.
sw_vec2 swi_obstacle_face(const swi_mover *mover, const swi_obstacle *touch, sw_vec2 toward);

/// The furthest that the obstacle goes along a direction of length 1, from the point `origin`.
float swi_obstacle_extent(const swi_mover *mover, const swi_obstacle *touch, sw_vec2 origin,
                          sw_vec2 direction);

/// Moves `*position` the least way out of what it overlaps. Returns false, leaving it, if there is
/// no way out nearby. Unless it was `placed` there, it does not flee far from what moves.
bool swi_mover_escape(const swi_mover *mover, bool placed, sw_vec2 *position);

#endif
