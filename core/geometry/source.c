#include "geometry/source.h"

#include "base/memory.h"

#include <stdarg.h>
#include <stdio.h>

// In metres from the body. Floats are 4 mm apart there, which is near the slop.
#define MAX_REACH 50000.0

sw_result swg_refuse(const source *in, sw_result code, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(in->problem->text, sizeof in->problem->text, format, arguments);
    va_end(arguments);
    return code;
}

const char *swg_name_of(const source *in)
{
    static const char *const names[] = {
        "circle", "box",  "capsule",  "polygon",     "segment",         "chain", "loop",
        "plane",  "ring", "tile map", "rounded box", "rounded polygon", "hull"};
    assert(in->geometry->type < SWI_LENGTH(names));
    return names[in->geometry->type];
}

sw_vec2 swg_place(const swg_placement *placement, sw_vec2 point)
{
    return to_float(transformed(to_complex(placement->rotation), placement->offset,
                                placement->scale, to_double(point)));
}

static bool is_finite(sw_vec2 v)
{
    return isfinite(v.x) && isfinite(v.y);
}

static sw_result check_finite(const source *in, const char *field, sw_vec2 value)
{
    if (is_finite(value)) {
        return SW_OK;
    }
    return swg_refuse(in, SW_ERR_INVALID, "a %s's %s is (%g, %g); it must be finite",
                      swg_name_of(in), field, (double)value.x, (double)value.y);
}

sw_result swg_check_reach(const source *in, dvec2 point, double radius)
{
    double reach = greater(fabs(point.x), fabs(point.y)) + radius;
    if (reach <= MAX_REACH * in->meter) {
        return SW_OK;
    }
    return swg_refuse(in, SW_ERR_LIMIT,
                      "a %s reaches %g units from its body, and the limit is %g (50 km); make it "
                      "smaller, or check the world's units per metre",
                      swg_name_of(in), reach, MAX_REACH * in->meter);
}

bool swg_is_in_reach(const sw_geometry *geometry, sw_vec2 corner, float meter)
{
    // A margin covers the rounding of the corner to floats.
    return is_finite(corner) &&
           (double)swg_max_norm(corner) + scaled_growth(geometry) < (MAX_REACH - 1) * (double)meter;
}

sw_result swg_check_size(const source *in, const char *measure, double size)
{
    if (size >= MIN_SIZE * in->meter) {
        return SW_OK;
    }
    return swg_refuse(
        in, SW_ERR_INVALID,
        "a %s's %s is %g units, and the least is %g (1 mm); make it larger, or check the "
        "world's units per metre",
        swg_name_of(in), measure, size, STATED_MIN_SIZE * in->meter);
}

sw_result swg_check_placement(const source *in)
{
    const sw_geometry *geometry = in->geometry;
    if (geometry->type == SW_GEOMETRY_TILES || geometry->type > SW_GEOMETRY_HULL) {
        return swg_refuse(
            in, SW_ERR_INVALID,
            "geometry type %u cannot be given; make one with sw_circle(), sw_box() or "
            "their like, and tiles with a tile map",
            (unsigned)geometry->type);
    }
    SWI_TRY(check_finite(in, "offset", geometry->offset));
    SWI_TRY(check_finite(in, "scale", geometry->scale));
    SWI_TRY(check_finite(in, "size, normal or first end", geometry->a));
    SWI_TRY(check_finite(in, "second end", geometry->b));
    if (!isfinite(geometry->rotation) || !isfinite(geometry->radius)) {
        bool is_rotation = !isfinite(geometry->rotation);
        return swg_refuse(in, SW_ERR_INVALID, "a %s's %s is %g; it must be finite", swg_name_of(in),
                          is_rotation ? "rotation" : "radius",
                          (double)(is_rotation ? geometry->rotation : geometry->radius));
    }
    if (swg_growth(geometry) < 0) {
        return swg_refuse(in, SW_ERR_INVALID,
                          "a %s's radius is %g; it must be 0 or more, and grows the shape outward",
                          swg_name_of(in), (double)geometry->radius);
    }
    if (geometry->scale.x == 0 || geometry->scale.y == 0) {
        return swg_refuse(
            in, SW_ERR_INVALID,
            "a %s's scale is (%g, %g); neither may be 0, and (1, 1) leaves it as it is",
            swg_name_of(in), (double)geometry->scale.x, (double)geometry->scale.y);
    }
    return SW_OK;
}

sw_result swg_check_points(const source *in, uint32_t least, uint32_t most)
{
    const sw_geometry *geometry = in->geometry;
    uint32_t count = geometry->point_count;
    if (count > most) {
        return swg_refuse(in, SW_ERR_LIMIT,
                          "a %s has %u points, and the limit is %u; split it into several shapes",
                          swg_name_of(in), (unsigned)count, (unsigned)most);
    }
    if (count < least || !geometry->points) {
        return swg_refuse(in, SW_ERR_INVALID, "a %s has %u points; give it at least %u",
                          swg_name_of(in), geometry->points ? (unsigned)count : 0U,
                          (unsigned)least);
    }
    for (uint32_t i = 0; i < count; i++) {
        sw_vec2 point = geometry->points[i];
        if (!is_finite(point)) {
            return swg_refuse(in, SW_ERR_INVALID, "point %u of a %s is (%g, %g); it must be finite",
                              (unsigned)i, swg_name_of(in), (double)point.x, (double)point.y);
        }
        SWI_TRY(swg_check_reach(in, placed(in, to_double(point)), scaled_growth(in->geometry)));
    }
    return SW_OK;
}
