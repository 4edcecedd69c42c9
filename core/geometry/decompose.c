// From a caller's geometry to checked primitives.
//
// Planning does all that can fail: it checks the geometry, applies its rotation, offset and scale,
// in that order, and splits it if it is a polygon (see outline.c). Emitting then only lists the
// primitives.
#include "base/memory.h"
#include "geometry/outline.h"
#include "geometry/rounded.h"
#include "geometry/source.h"
#include "geometry/wrap.h"

// In metres.
#define COLLINEAR_TOLERANCE 1e-5 // A corner this near to a line is dropped: 1% of the least size.
#define CURVE_TOLERANCE 0.0025   // How far a polygon may lie inside its curve: half the slop.

// Relative. Scales this near to equal differ only by the rounding of floats.
#define UNIFORM_SCALE_TOLERANCE 1e-6

enum {
    MIN_CURVE_POINTS = 16,
    MAX_CURVE_POINTS = 64
};

_Static_assert(SWG_SCRATCH_FOR(0) >= (MAX_CURVE_POINTS + 2) * sizeof(swg_corner), "curves fit");
_Static_assert(SWG_SCRATCH_FOR(100) == 100 * sizeof(swg_corner), "corners fit");

// ---- Outlines ----

double swg_collinear_tolerance(float meter, float reach)
{
    return COLLINEAR_TOLERANCE * (double)meter + SWG_FLOAT_SPACING * (double)reach;
}

// Cleans and splits the `count` corners that are in the scratch space.
static sw_result plan_outline(const source *in, uint32_t count, swg_plan *plan)
{
    assert(count * sizeof(swg_corner) <= swg_scratch_size(in->geometry));
    swg_corner *corners = plan->scratch;
    float reach = 0;
    for (uint32_t i = 0; i < count; i++) {
        reach = swg_max(reach, swg_max_norm(corners[i].point));
    }
    double tolerance = swg_collinear_tolerance((float)in->meter, reach);
    bool has_spike = count >= SWG_LONG_OUTLINE && swg_outline_has_spike(corners, count, tolerance);
    count = swg_outline_clean(corners, count, tolerance);
    if (count < 3 || swg_outline_is_thinner(corners, count, MIN_SIZE * in->meter)) {
        return swg_refuse(
            in, SW_ERR_INVALID,
            "a %s is thinner than the least size of %g units (1 mm); give it some area, "
            "or use a segment",
            swg_name_of(in), STATED_MIN_SIZE * in->meter);
    }
    swg_split split;
    if (!swg_outline_split(corners, count, &split)) {
        return swg_refuse(
            in, SW_ERR_INVALID,
            "a %s crosses itself near (%g, %g); list its points in order round its outline",
            swg_name_of(in), (double)split.fault.x, (double)split.fault.y);
    }
    plan->touches_itself = has_spike || split.touches_itself;
    plan->count = count;
    return SW_OK;
}

static sw_result plan_polygon(const source *in, swg_plan *plan)
{
    SWI_TRY(swg_check_points(in, 3, SWG_MAX_POLYGON_POINTS));
    swg_corner *corners = plan->scratch;
    for (uint32_t i = 0; i < in->geometry->point_count; i++) {
        corners[i].point = to_float(placed(in, to_double(in->geometry->points[i])));
    }
    return plan_outline(in, in->geometry->point_count, plan);
}

static sw_result plan_box(const source *in, swg_plan *plan)
{
    static const dvec2 signs[4] = {{-0.5, -0.5}, {0.5, -0.5}, {0.5, 0.5}, {-0.5, 0.5}};
    dvec2 size = to_double(in->geometry->a);
    SWI_TRY(swg_check_size(in, "width", size.x * norm(scaled(in, in->rotation))));
    SWI_TRY(swg_check_size(in, "height", size.y * norm(scaled(in, perp(in->rotation)))));
    swg_corner *corners = plan->scratch;
    for (uint32_t i = 0; i < 4; i++) {
        dvec2 point = placed(in, (dvec2){signs[i].x * size.x, signs[i].y * size.y});
        SWI_TRY(swg_check_reach(in, point, scaled_growth(in->geometry)));
        corners[i].point = to_float(point);
    }

    // After whole quarter turns it is still along the axes, and so a box primitive.
    sw_vec2 a = corners[0].point;
    sw_vec2 c = corners[2].point;
    if ((in->rotation.x == 0 || in->rotation.y == 0) && a.x != c.x && a.y != c.y) {
        plan->single = swg_box_primitive(swg_aabb_between(a, c));
        return SW_OK;
    }
    return plan_outline(in, 4, plan);
}

// ---- Round shapes ----

static double least_scale(const sw_geometry *geometry)
{
    return (double)swg_min(fabsf(geometry->scale.x), fabsf(geometry->scale.y));
}

bool swg_is_scale_uniform(const sw_geometry *geometry)
{
    return least_scale(geometry) >=
           (1 - UNIFORM_SCALE_TOLERANCE) * (double)swg_max_norm(geometry->scale);
}

// With n points to a circle of radius r, a side lies r·(1 - cos(pi/n)), or about r·pi²/2n², inside
// it. So a tolerance e needs n = pi·√(r / 2e). That is rounded to a multiple of 4, which gives a
// circle a corner on each axis, so that it keeps its width and height.
static uint32_t curve_points(const sw_geometry *geometry, double meter)
{
    double largest = (double)geometry->radius * (double)swg_max_norm(geometry->scale);
    double wanted = (double)SWG_PI * sqrt(largest / (2 * CURVE_TOLERANCE * meter));
    return 4 * (uint32_t)((lesser(greater(wanted, MIN_CURVE_POINTS), MAX_CURVE_POINTS) + 3) / 4);
}

// A circle or capsule that is scaled unevenly is no longer round, and becomes a polygon: two half
// circles, about `a` and `b`, then scaled.
static sw_result plan_curve(const source *in, dvec2 a, dvec2 b, swg_plan *plan)
{
    double radius = (double)in->geometry->radius;
    uint32_t half = curve_points(in->geometry, in->meter) / 2;
    dvec2 start = side_normal(rotated(in->rotation, a), rotated(in->rotation, b));

    swg_corner *corners = plan->scratch;
    for (uint32_t i = 0; i <= half; i++) {
        dvec2 direction = rotated(to_complex(swg_rot(SWG_PI * ((float)i / (float)half))), start);
        dvec2 out = scaled(in, times(direction, radius));
        corners[i].point = to_float(plus(placed(in, b), out));
        corners[half + 1 + i].point = to_float(minus(placed(in, a), out));
    }
    return plan_outline(in, 2 * half + 2, plan);
}

static sw_primitive capsule_primitive(dvec2 a, dvec2 b, double radius)
{
    sw_primitive capsule = swg_edge_primitive(sw_v2(0, 0), to_float(a), to_float(b), sw_v2(0, 0));
    capsule.kind = SW_PRIMITIVE_CAPSULE;
    capsule.radius = (float)radius;
    return capsule;
}

static sw_result plan_round(const source *in, dvec2 a, dvec2 b, swg_plan *plan)
{
    double radius = (double)in->geometry->radius * (double)swg_max_norm(in->geometry->scale);
    SWI_TRY(swg_check_size(in, "diameter (twice the radius)",
                           2 * (double)in->geometry->radius * least_scale(in->geometry)));
    dvec2 from = placed(in, a);
    dvec2 to = placed(in, b);
    SWI_TRY(swg_check_reach(in, from, radius));
    SWI_TRY(swg_check_reach(in, to, radius));
    if (!swg_is_scale_uniform(in->geometry)) {
        return plan_curve(in, a, b, plan);
    }
    if (norm(minus(to_double(to_float(to)), to_double(to_float(from)))) >= MIN_SIZE * in->meter) {
        plan->single = capsule_primitive(from, to, radius);
    } else {
        plan->single = (sw_primitive){.kind = SW_PRIMITIVE_CIRCLE,
                                      .count = 1,
                                      .radius = (float)radius,
                                      .points = {to_float(times(plus(from, to), 0.5))}};
    }
    return SW_OK;
}

static sw_result plan_segment(const source *in, swg_plan *plan)
{
    dvec2 a = placed(in, to_double(in->geometry->a));
    dvec2 b = placed(in, to_double(in->geometry->b));
    SWI_TRY(swg_check_reach(in, a, 0));
    SWI_TRY(swg_check_reach(in, b, 0));
    plan->single = capsule_primitive(a, b, 0);
    return swg_check_size(in, "length",
                          norm(minus(to_double(to_float(b)), to_double(to_float(a)))));
}

// ---- Hulls and rounded polygons ----

static dvec2 furthest_from(const sw_geometry *geometry, dvec2 from)
{
    dvec2 best = from;
    for (uint32_t i = 0; i < geometry->point_count; i++) {
        dvec2 point = to_double(geometry->points[i]);
        best = norm(minus(point, from)) > norm(minus(best, from)) ? point : best;
    }
    return best;
}

static sw_result plan_hull(const source *in, swg_plan *plan)
{
    const sw_geometry *geometry = in->geometry;
    SWI_TRY(swg_check_points(in, plan->is_grown ? 1 : 3, SWG_MAX_POLYGON_POINTS));
    swg_corner *corners = plan->scratch;
    uint32_t first = swg_wrap_first(geometry->points, geometry->point_count);
    uint32_t count = 0;
    for (uint32_t at = first; count < geometry->point_count && (count == 0 || at != first);
         at = swg_wrap_next(geometry->points, geometry->point_count, at)) {
        corners[count++].point = to_float(placed(in, to_double(geometry->points[at])));
    }
    sw_result result = plan_outline(in, count, plan);
    if (result == SW_OK || !plan->is_grown) {
        return result;
    }
    // The points lie in a line, so with their radius they make a capsule or a circle.
    dvec2 end = furthest_from(geometry, to_double(geometry->points[first]));
    plan->is_grown = false;
    return plan_round(in, furthest_from(geometry, end), end, plan);
}

// The ellipse is a unit circle scaled by `radii`. This is the point of that circle at which the
// ellipse has the given normal.
static dvec2 circle_point(sw_vec2 radii, sw_vec2 normal)
{
    return unit((dvec2){(double)radii.x * (double)normal.x, (double)radii.y * (double)normal.y});
}

// Grows a convex polygon by an ellipse with these half axes, and emits the result as plain
// polygons. A whole ellipse would get `turn_points`.
static bool emit_flattened(const sw_primitive *polygon, sw_vec2 radii, uint32_t turn_points,
                           swg_emit_fn *emit, void *context)
{
    // An arc has one point more than it has steps, and its steps are rounded up.
    swg_corner corners[MAX_CURVE_POINTS + 2 * SW_PRIMITIVE_MAX_POINTS + 1];
    uint32_t count = 0;
    float reach = 0;
    for (uint32_t i = 0; i < polygon->count; i++) {
        dvec2 from = circle_point(radii, polygon->normals[(i > 0 ? i : polygon->count) - 1]);
        double angle = fabs(swg_angle_between(from, circle_point(radii, polygon->normals[i])));
        uint32_t steps = 1 + (uint32_t)(angle * turn_points / (2 * (double)SWG_PI));
        for (uint32_t k = 0; k <= steps; k++) {
            dvec2 out = rotated(to_complex(swg_rot((float)(angle * k / steps))), from);
            out = (dvec2){out.x * (double)radii.x, out.y * (double)radii.y};
            assert(count < sizeof corners / sizeof *corners);
            corners[count].point = to_float(plus(to_double(polygon->points[i]), out));
            reach = swg_max(reach, swg_max_norm(corners[count++].point));
        }
    }
    // Radii that are lost in the rounding of its corners leave the polygon as it is.
    swg_split split;
    count = swg_outline_clean(corners, count, SWG_FLOAT_SPACING * (double)reach);
    if (count < 3 || !swg_outline_split(corners, count, &split)) {
        return emit(context, polygon);
    }
    return swg_outline_emit(corners, count, emit, context);
}

bool swg_emit_rounded(const sw_geometry *geometry, float meter, const sw_primitive *core,
                      swg_emit_fn *emit, void *context)
{
    if (swg_growth(geometry) == 0) {
        return emit(context, core);
    }
    if (!swg_is_scale_uniform(geometry)) {
        sw_vec2 radii = sw_v2(fabsf(geometry->scale.x), fabsf(geometry->scale.y));
        return emit_flattened(core, swg_scale(radii, geometry->radius),
                              curve_points(geometry, (double)meter), emit, context);
    }
    sw_primitive rounded = *core;
    rounded.kind = SW_PRIMITIVE_POLYGON;
    rounded.radius = (float)scaled_growth(geometry);
    return emit(context, &rounded);
}

typedef struct grower {
    const swg_plan *plan;
    swg_emit_fn *emit;
    void *context;
} grower;

static bool emit_grown(void *context, const sw_primitive *core)
{
    const grower *to = context;
    return swg_emit_rounded(to->plan->geometry, to->plan->meter, core, to->emit, to->context);
}

// ---- Surfaces ----

static sw_result plan_plane(const source *in, swg_plan *plan)
{
    if (swg_is_zero(in->geometry->a)) {
        return swg_refuse(in, SW_ERR_INVALID,
                          "a plane's normal is (0, 0); point it to the free side");
    }
    dvec2 point = placed(in, (dvec2){0, 0});
    SWI_TRY(swg_check_reach(in, point, 0));
    // A normal transforms by the inverse transpose, which for a scale means dividing by it.
    dvec2 normal = rotated(in->rotation, to_double(in->geometry->a));
    dvec2 scale = to_double(in->geometry->scale);
    plan->single = (sw_primitive){
        .kind = SW_PRIMITIVE_PLANE,
        .count = 1,
        .points = {to_float(point)},
        .normals = {to_float(unit((dvec2){normal.x / scale.x, normal.y / scale.y}))},
    };
    return SW_OK;
}

static sw_result plan_ring(const source *in, swg_plan *plan)
{
    if (!swg_is_scale_uniform(in->geometry)) {
        return swg_refuse(in, SW_ERR_INVALID,
                          "a ring's scale is (%g, %g); scale it evenly, or use a loop for an oval",
                          (double)in->geometry->scale.x, (double)in->geometry->scale.y);
    }
    SWI_TRY(plan_round(in, (dvec2){0, 0}, (dvec2){0, 0}, plan));
    plan->single.kind = SW_PRIMITIVE_RING;
    return SW_OK;
}

// ---- Chains ----

// Walks a chain's distinct points. A mirrored one is walked backward, to keep its free side.
typedef struct chain_walk {
    const source *in;
    uint32_t passed; // How many of the given points have been read.
    sw_vec2 point;
} chain_walk;

static sw_vec2 chain_point(const source *in, uint32_t index)
{
    assert(index < in->geometry->point_count);
    const sw_geometry *geometry = in->geometry;
    bool mirrored = (geometry->scale.x < 0) != (geometry->scale.y < 0);
    uint32_t at = mirrored ? geometry->point_count - 1 - index : index;
    return to_float(placed(in, to_double(geometry->points[at])));
}

static bool are_distinct(const source *in, sw_vec2 a, sw_vec2 b)
{
    return norm(minus(to_double(a), to_double(b))) >= MIN_SIZE * in->meter;
}

static chain_walk start_walk(const source *in)
{
    return (chain_walk){in, 1, chain_point(in, 0)};
}

static bool next_distinct_point(chain_walk *walk)
{
    while (walk->passed < walk->in->geometry->point_count) {
        sw_vec2 point = chain_point(walk->in, walk->passed++);
        if (are_distinct(walk->in, point, walk->point)) {
            walk->point = point;
            return true;
        }
    }
    return false;
}

// Counts the distinct points, leaving out those at the end of a loop that repeat its first. Keeps
// the first, second and last in `single`, for the ghost vertices where a loop closes.
static sw_result plan_chain(const source *in, swg_plan *plan)
{
    bool is_loop = in->geometry->type == SW_GEOMETRY_LOOP;
    uint32_t least = is_loop ? 3 : 2;
    SWI_TRY(swg_check_points(in, least, SWG_MAX_CHAIN_POINTS));
    chain_walk walk = start_walk(in);
    sw_vec2 *kept = plan->single.points;
    kept[0] = walk.point;
    for (uint32_t count = 2; next_distinct_point(&walk); count++) {
        if (count == 2) {
            kept[1] = walk.point;
        }
        if (!is_loop || are_distinct(in, walk.point, kept[0])) {
            plan->count = count;
            kept[2] = walk.point;
        }
    }
    if (plan->count < least) {
        return swg_refuse(
            in, SW_ERR_INVALID,
            "a %s needs %u points that are %g units (1 mm) apart; spread them out, or "
            "check the world's units per metre",
            swg_name_of(in), (unsigned)least, STATED_MIN_SIZE * in->meter);
    }
    return SW_OK;
}

// The ghost vertex for an open end of the edge `from`-`to`. It lies straight behind that end, which
// makes a right-angled convex corner: bodies roll off it as off a table.
static sw_vec2 end_ghost(sw_vec2 end, sw_vec2 from, sw_vec2 to)
{
    return swg_add(end, swg_perp(swg_sub(to, from)));
}

static bool emit_chain(const swg_plan *plan, swg_emit_fn *emit, void *context)
{
    assert(plan->count >= 2);
    source in = source_of(plan->geometry, plan->meter, NULL);
    const sw_vec2 *kept = plan->single.points;
    bool is_loop = plan->geometry->type == SW_GEOMETRY_LOOP;
    chain_walk walk = start_walk(&in);
    next_distinct_point(&walk);
    sw_vec2 a = kept[0];
    sw_vec2 b = kept[1];
    sw_vec2 before = is_loop ? kept[2] : end_ghost(a, a, b);
    for (uint32_t i = 0; i < plan->count - !is_loop; i++) {
        sw_vec2 after;
        if (i + 2 < plan->count) {
            next_distinct_point(&walk);
            after = walk.point;
        } else {
            after = is_loop ? kept[i + 2 - plan->count] : end_ghost(b, a, b);
        }
        sw_primitive edge = swg_edge_primitive(before, a, b, after);
        if (!emit(context, &edge)) {
            return false;
        }
        before = a;
        a = b;
        b = after;
    }
    return true;
}

// ---- Any geometry ----

size_t swg_scratch_size(const sw_geometry *geometry)
{
    bool counts =
        swg_has_corners(geometry->type) && geometry->point_count <= SWG_MAX_POLYGON_POINTS;
    return SWG_SCRATCH_FOR(counts ? geometry->point_count : 0);
}

sw_result swg_plan_make(const sw_geometry *geometry, float meter, void *scratch, swg_plan *out,
                        swg_problem *problem)
{
    source in = source_of(geometry, meter, problem);
    *out = (swg_plan){.geometry = geometry, .scratch = scratch, .meter = meter};
    SWI_TRY(swg_check_placement(&in));
    out->is_grown = swg_growth(geometry) > 0;
    switch (geometry->type) {
    case SW_GEOMETRY_CIRCLE:
        return plan_round(&in, (dvec2){0, 0}, (dvec2){0, 0}, out);
    case SW_GEOMETRY_BOX:
    case SW_GEOMETRY_ROUNDED_BOX:
        return plan_box(&in, out);
    case SW_GEOMETRY_CAPSULE:
        return geometry->radius == 0
                   ? plan_segment(&in, out)
                   : plan_round(&in, to_double(geometry->a), to_double(geometry->b), out);
    case SW_GEOMETRY_POLYGON:
    case SW_GEOMETRY_ROUNDED_POLYGON:
        return plan_polygon(&in, out);
    case SW_GEOMETRY_HULL:
        return plan_hull(&in, out);
    case SW_GEOMETRY_SEGMENT:
        return plan_segment(&in, out);
    case SW_GEOMETRY_PLANE:
        return plan_plane(&in, out);
    case SW_GEOMETRY_RING:
        return plan_ring(&in, out);
    default:
        return plan_chain(&in, out);
    }
}

static bool emit_core(const swg_plan *plan, swg_emit_fn *emit, void *context)
{
    if (plan->count == 0) {
        return emit(context, &plan->single);
    }
    if (swg_is_chain(plan->geometry->type)) {
        return emit_chain(plan, emit, context);
    }
    return swg_outline_emit(plan->scratch, plan->count, emit, context);
}

bool swg_plan_emit(const swg_plan *plan, swg_emit_fn *emit, void *context)
{
    if (!plan->is_grown) {
        return emit_core(plan, emit, context);
    }
    grower to = {plan, emit, context};
    return emit_core(plan, emit_grown, &to);
}

sw_result swg_decompose(const sw_geometry *geometry, float meter, void *scratch, swg_emit_fn *emit,
                        void *context, swg_problem *problem)
{
    swg_plan plan;
    SWI_TRY(swg_plan_make(geometry, meter, scratch, &plan, problem));
    return swg_plan_emit(&plan, emit, context) ? SW_OK : SW_ERR_MEMORY;
}
