// Private to `core/continuous`.
//
// When the shapes in whose contacts the game has a say meet and part. See contact/vetoes.h.
#ifndef SWI_ENCOUNTERS_H
#define SWI_ENCOUNTERS_H

#include "contact/verdicts.h"
#include "continuous/sweep.h"

/// A part, and the path of its body.
typedef struct swi_moving_part {
    const swi_found *part;
    swg_sweep path;
} swi_moving_part;

/// Whether they start within `margin`, or else come to touch. Sets all but the velocity and cell.
bool swi_parts_meet(const sw_world *world, const swi_moving_part *a, const swi_moving_part *b,
                    float margin, swi_encounter *out);

/// Of the body's material at a point, if it were at `pose` with its present velocity.
sw_vec2 swi_velocity_at_pose(const sw_world *world, uint32_t body, sw_pose pose, sw_vec2 point);

/// As a step begins. A veto also ends if its shapes are gone, or may no longer collide.
void swi_end_parted_vetoes(sw_world *world);

/// For a strike that was found after the provider stepped, at `time` in the step, when the bodies
/// have these poses: asks about it if need be, and returns whether it is vetoed.
bool swi_strike_is_vetoed(sw_world *world, const swi_strike *strike, float time, sw_pose piece_pose,
                          sw_pose part_pose);

/// Once all paths are final: marks the new vetoes whose shapes really met.
void swi_confirm_encounters(sw_world *world);

#endif
