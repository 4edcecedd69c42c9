// A radius on a geometry that has none, such as a box.
//
// Swivel 1.0 ignored it. So only a call refuses it, and only in a world that is not `lenient`. It
// is still stored, and still means nothing, when it comes from a save, a recording or an old
// program.
#ifndef SWI_RADIUS_H
#define SWI_RADIUS_H

#include "world/world.h"

sw_result swi_check_radius(const sw_world *world, const sw_geometry *geometry);

#endif
