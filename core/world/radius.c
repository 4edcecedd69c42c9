#include "world/radius.h"

#include "base/memory.h"

sw_result swi_check_radius(const sw_world *world, const sw_geometry *geometry)
{
    static const char *const without_radius[] = {
        [SW_GEOMETRY_BOX] = "box",         [SW_GEOMETRY_POLYGON] = "polygon",
        [SW_GEOMETRY_SEGMENT] = "segment", [SW_GEOMETRY_CHAIN] = "chain",
        [SW_GEOMETRY_LOOP] = "loop",       [SW_GEOMETRY_PLANE] = "plane",
    };
    const char *name =
        geometry->type < SWI_LENGTH(without_radius) ? without_radius[geometry->type] : NULL;
    if (!name || geometry->radius == 0 || world->owner.lenient) {
        return SW_OK;
    }
    return sw_fail(SW_ERR_INVALID,
                   "a %s's radius is %g, but only a circle, capsule or ring has one; set it to 0, "
                   "or use a capsule for round ends",
                   name, (double)geometry->radius);
}
