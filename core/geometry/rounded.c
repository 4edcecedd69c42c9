// The mass of a polygon that is grown by a radius. It is its core, a strip along each side, and a
// sector at each convex corner. At a reflex corner the two strips overlap in a kite.
#include "geometry/rounded.h"

#include "geometry/wrap.h"

// In metres. Points this near are one corner, and the side between them has no direction to trust.
#define SAME_CORNER 0.001
// The sine of a turn that rounding could have made. The ends of a thin hull must not seem reflex.
#define ROUNDING_TURN 1e-12

// The integrals of 1, of x and y, and of x² and y² over a region. The two axes are kept apart so
// that each can be scaled afterwards.
typedef struct moments {
    double area;
    dvec2 first, second;
} moments;

// Adds a part whose moments are about `at`: ∫(c + x)² = c²·∫1 + 2c·∫x + ∫x².
static void add_part(moments *sum, dvec2 at, moments part)
{
    sum->area += part.area;
    sum->first = plus(sum->first, add_scaled(part.first, at, part.area));
    sum->second.x += part.second.x + at.x * (2 * part.first.x + at.x * part.area);
    sum->second.y += part.second.y + at.y * (2 * part.first.y + at.y * part.area);
}

// Of the triangle (0, u, v). One that turns toward negative angles is taken away.
static moments triangle(dvec2 u, dvec2 v)
{
    double area = cross(u, v) / 2;
    dvec2 squares = {u.x * u.x + u.x * v.x + v.x * v.x, u.y * u.y + u.y * v.y + v.y * v.y};
    return (moments){area, times(plus(u, v), area / 3), times(squares, area / 6)};
}

// Of the sector from the direction u to v, integrated in polar coordinates with
// ∫cos² = (θ + sin·cos) / 2.
static moments sector(dvec2 u, dvec2 v, double radius)
{
    double angle = fabs(swg_angle_between(u, v));
    double squared = radius * radius;
    double skew = v.x * v.y - u.x * u.y;
    return (moments){squared * angle / 2,
                     times((dvec2){v.y - u.y, u.x - v.x}, squared * radius / 3),
                     times((dvec2){angle + skew, angle - skew}, squared * squared / 8)};
}

// Sums an outline whose corners come one at a time, toward positive angles.
typedef struct tracer {
    double radius, least_side;
    dvec2 rotation;
    dvec2 origin; // The first corner. The others are measured from it, to keep the terms small.
    dvec2 last, first_side, last_side;
    uint32_t corners;
    moments sum;
} tracer;

static void add_corner(tracer *outline, dvec2 at, dvec2 in, dvec2 out)
{
    double radius = outline->radius;
    dvec2 u = opposite(perp(unit(in)));
    dvec2 v = opposite(perp(unit(out)));
    if (cross(u, v) >= -ROUNDING_TURN) {
        add_part(&outline->sum, at, sector(u, v, radius));
        return;
    }
    // The kite runs r·tan(θ/2) along each strip, but cannot take more than there is.
    double along = radius * -cross(u, v) / greater(1 + dot(u, v), SWG_FLOAT_SPACING);
    dvec2 end = times(u, radius);
    dvec2 start = times(v, radius);
    add_part(&outline->sum, at, triangle(end, add_scaled(end, in, -lesser(along / norm(in), 1))));
    add_part(&outline->sum, at,
             triangle(add_scaled(start, out, lesser(along / norm(out), 1)), start));
}

static void add_side(tracer *outline, dvec2 to)
{
    dvec2 from = outline->last;
    dvec2 side = minus(to, from);
    if (norm(side) <= outline->least_side) {
        return;
    }
    dvec2 out = times(side_normal(from, to), outline->radius);
    add_part(&outline->sum, (dvec2){0, 0}, triangle(from, to));
    add_part(&outline->sum, from, triangle(out, plus(side, out)));
    add_part(&outline->sum, from, triangle(plus(side, out), side));
    if (outline->corners++ == 1) {
        outline->first_side = side;
    } else {
        add_corner(outline, from, outline->last_side, side);
    }
    outline->last = to;
    outline->last_side = side;
}

static void trace(tracer *outline, sw_vec2 point)
{
    dvec2 at = rotated(outline->rotation, to_double(point));
    if (outline->corners == 0) {
        outline->origin = at;
        outline->corners = 1;
    } else {
        add_side(outline, minus(at, outline->origin));
    }
}

// Closes the outline, then moves and scales its mass.
static swg_mass finish(tracer *outline, sw_vec2 offset, sw_vec2 scale)
{
    add_side(outline, (dvec2){0, 0});
    if (outline->corners == 1) {
        // A lone point grows into a disc: the two ends of a side that has no length.
        outline->first_side = (dvec2){1, 0};
        outline->last_side = (dvec2){-1, 0};
        add_corner(outline, (dvec2){0, 0}, outline->first_side, outline->last_side);
    }
    add_corner(outline, (dvec2){0, 0}, outline->last_side, outline->first_side);
    moments sum = outline->sum;
    if (!(sum.area > 0)) {
        return (swg_mass){0, {0, 0}, 0};
    }
    dvec2 by = to_double(scale);
    dvec2 mean = times(sum.first, 1 / sum.area);
    dvec2 center = plus(plus(outline->origin, mean), to_double(offset));
    double gyration = by.x * by.x * (sum.second.x / sum.area - mean.x * mean.x) +
                      by.y * by.y * (sum.second.y / sum.area - mean.y * mean.y);
    return (swg_mass){(float)(sum.area * fabs(by.x * by.y)),
                      to_float((dvec2){center.x * by.x, center.y * by.y}),
                      (float)greater(gyration, 0)};
}

swg_mass swg_rounded_polygon_mass(const sw_primitive *polygon)
{
    tracer outline = {.radius = (double)polygon->radius, .rotation = {1, 0}};
    for (uint32_t i = 0; i < polygon->count; i++) {
        trace(&outline, polygon->points[i]);
    }
    return finish(&outline, sw_v2(0, 0), sw_v2(1, 1));
}

static swg_mass hull_mass(tracer outline, const sw_geometry *geometry, const sw_vec2 *points,
                          uint32_t count)
{
    uint32_t first = swg_wrap_first(points, count);
    uint32_t at = first;
    for (uint32_t i = 0; i < count && (i == 0 || at != first); i++) {
        trace(&outline, points[at]);
        at = swg_wrap_next(points, count, at);
    }
    return finish(&outline, geometry->offset, geometry->scale);
}

static swg_mass polygon_mass(tracer outline, const sw_geometry *geometry)
{
    const sw_vec2 *points = geometry->points;
    uint32_t count = geometry->point_count;
    double area = 0;
    for (uint32_t i = 1; i + 1 < count; i++) {
        area += cross(minus(to_double(points[i]), to_double(points[0])),
                      minus(to_double(points[i + 1]), to_double(points[0])));
    }
    for (uint32_t i = 0; i < count; i++) {
        trace(&outline, points[area < 0 ? count - 1 - i : i]);
    }
    return finish(&outline, geometry->offset, geometry->scale);
}

swg_mass swg_rounded_mass(const sw_geometry *geometry, float meter)
{
    tracer outline = {.radius = (double)geometry->radius,
                      .rotation = to_complex(swg_rot(geometry->rotation))};
    if (geometry->type == SW_GEOMETRY_ROUNDED_BOX) {
        sw_vec2 half = swg_scale(geometry->a, 0.5f);
        const sw_vec2 corners[] = {swg_neg(half), {half.x, -half.y}, half, {-half.x, half.y}};
        return hull_mass(outline, geometry, corners, 4);
    }
    if (geometry->point_count == 0) {
        return (swg_mass){0, {0, 0}, 0};
    }
    swg_mass hull = hull_mass(outline, geometry, geometry->points, geometry->point_count);
    if (geometry->type == SW_GEOMETRY_HULL) {
        return hull;
    }
    // Strips that overlap across a narrow gap count twice, but the shape is within its hull.
    outline.least_side = SAME_CORNER * (double)meter / (double)swg_max_norm(geometry->scale);
    swg_mass own = polygon_mass(outline, geometry);
    return own.area > 0 && own.area < hull.area ? own : hull;
}
