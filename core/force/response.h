// How a body answers forces that fade as it gives way to them, as drag and buoyancy do.
#ifndef SWI_RESPONSE_H
#define SWI_RESPONSE_H

#include <stdbool.h>

enum {
    SWI_AXES = 3 ///< X, Y, and the spin as a speed at the radius of gyration.
};

/// Turns the acceleration at the start of a step into the mean over the step. `fading` is
/// symmetric: a change of velocity `v` in this step takes fading·v/dt off the acceleration. It is
/// overwritten.
void swi_mean_acceleration(double fading[SWI_AXES][SWI_AXES], bool is_held,
                           double acceleration[SWI_AXES]);

#endif
