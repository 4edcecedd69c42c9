// Private to `core/continuous`.
#ifndef SWI_BULLETS_H
#define SWI_BULLETS_H

#include "continuous/flight.h"

/// Resolves the impacts that bullets had in the step. Sets `*any_changed` if a pose or a velocity
/// is no longer the one in `world->moved`.
sw_result swi_fly_bullets(sw_world *world, swi_flights *flights, bool *any_changed);

/// In deflect.c. Resolves the bullet's next impact, and redirects it and what it struck. If that is
/// dynamic, it has a flight.
sw_result swi_deflect(sw_world *world, swi_flights *flights, swi_flight *bullet);

/// A bullet that has had this many impacts in a step takes no more. It bounds the work for one that
/// is being crushed; a flipper's whole swing takes about ten.
enum {
    SWI_MAX_IMPACTS = 32
};

#endif
