// Private to `core/continuous`.
//
// A primitive on its way through a step, and the search for the first part that it strikes.
#ifndef SWI_SWEEP_H
#define SWI_SWEEP_H

#include "geometry/extent.h"
#include "query/nearby.h"
#include "world/piece.h"

/// A box that holds a primitive throughout a sweep, if it is moved along with the body's centre.
typedef struct swi_moving_box {
    sw_aabb box; ///< At the start.
    sw_vec2 travel;
} swi_moving_box;

swi_moving_box swi_moving_box_of(const sw_primitive *primitive, const swg_sweep *sweep);

/// The fraction of the sweep at which the two boxes first meet; above 1 if they do not.
float swi_boxes_meet_at(swi_moving_box a, swi_moving_box b);

/// At least as far as the rotation of a sweep moves any corner or circle centre of the primitive.
float swi_swing_of(const sw_primitive *primitive, const swg_sweep *sweep);

/// The path that the last step gave a body. It stands still if that step did not move it.
swg_sweep swi_step_sweep(const sw_world *world, uint32_t body);

/// The path of a body that stays where it is.
static inline swg_sweep swi_still_sweep(const sw_world *world, uint32_t body)
{
    sw_pose pose = swi_body_pose(world, body);
    return (swg_sweep){pose, pose, {0, 0}};
}

static inline sw_vec2 swi_sweep_travel(const swg_sweep *sweep)
{
    return swg_sub(swg_to_world(sweep->to, sweep->center),
                   swg_to_world(sweep->from, sweep->center));
}

/// The velocity of a body's centre of mass, and its rate of turning.
typedef struct swi_twist {
    sw_vec2 linear;
    float angular;
} swi_twist;

/// Whether it has a joint other than the one that holds its locks.
bool swi_is_jointed(const sw_world *world, uint32_t body);

/// Where a body is after moving at `twist` for `time`, from the start of the sweep.
sw_pose swi_pose_after(const swg_sweep *sweep, swi_twist twist, float time);

/// Whether the piece can strike things: queries see it, and it is no trigger.
static inline bool swi_is_solid_piece(const sw_world *world, uint32_t piece)
{
    const swi_piece *record = swi_piece_at(world, piece);
    return (record->flags & SWI_PIECE_QUERIED) && !swi_is_trigger(world, record->shape);
}

/// Where a piece first strikes a part.
typedef struct swi_strike {
    float fraction;        ///< Of the sweep; above 1 if there is no strike.
    swi_found piece, part; ///< Without their primitives.
    sw_vec2 point;
    sw_vec2 normal; ///< Out of the part.
    float depth;    ///< How far the piece must then go back along the normal.
} swi_strike;

#define SWI_NO_STRIKE ((swi_strike){.fraction = 2})

/// Keeps the earlier of the two in `*best`. Ids settle a tie, so the order of a search does not.
void swi_keep_earlier(swi_strike *best, swi_strike strike);

/// Whether the rules and vetoes let the piece, on its sweep, meet this part at all. A chain's edge
/// and a ring ignore what starts behind them.
bool swi_may_strike(const sw_world *world, const swi_found *piece, const swg_sweep *sweep,
                    const swi_found *part, const swg_sweep *part_sweep);

/// Whether one-way shapes let the two meet with this normal, which points out of the part.
bool swi_strike_holds(const sw_world *world, const swi_found *piece, const swg_sweep *sweep,
                      const swi_found *part, const swg_sweep *part_sweep, sw_vec2 normal);

/// The finest length that a time of impact must resolve, for a primitive of this inner radius.
static inline float swi_sweep_slop(const sw_world *world, float inner_radius)
{
    const float finest = 1e-4f; // In metres, for a segment, which has no thickness.
    return swg_clamp(inner_radius, finest * world->meter, SWI_SLOP * world->meter);
}

#endif
