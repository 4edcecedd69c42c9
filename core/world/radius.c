#include "world/radius.h"

#include "base/memory.h"

static const char *round_type_for(uint32_t type)
{
    if (type == SW_GEOMETRY_BOX) {
        return "sw_rounded_box()";
    }
    return type == SW_GEOMETRY_POLYGON ? "sw_rounded_polygon()" : "a capsule for round ends";
}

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
                   "a %s's radius is %g, but only a circle, capsule or ring, a hull or a rounded "
                   "type has one; set it to 0, or use %s",
                   name, (double)geometry->radius, round_type_for(geometry->type));
}
