// Private to `core/continuous`.
#ifndef SWI_GUARD_H
#define SWI_GUARD_H

#include "world/tables.h"

/// How deep a piece may sink into a static part, as a share of its inner radius.
#define SWI_GUARD_DEPTH 0.75f

/// A piece's bounds, less this share of its inner radius, are its "core box". While that is clear
/// of static parts the guard has nothing to do. It is a little less, to allow for tolerances.
#define SWI_CORE_INSET 0.7f

/// Whether the body may turn by more than SW_MAX_TURN in a step, though it is not round.
static inline bool swi_is_blade(const sw_world *world, uint32_t body)
{
    return (swi_motion_at(world, body)->flags & (SW_BODY_FAST_ROTATION | SWI_BODY_ROUND)) ==
           SW_BODY_FAST_ROTATION;
}

/// Where a dynamic body may end a move: at `sweep.to`, unless it would cross a static part. The
/// `seconds` that the move took tell how many whole turns a fast blade made; with 0, it made none.
/// It may ask the pre-solve callback.
sw_pose swi_guard_move(sw_world *world, uint32_t body, swg_sweep sweep, float seconds);

#endif
