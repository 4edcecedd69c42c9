// From a caller's geometry to checked primitives.
#include "geometry/outline.h"

#include <stdarg.h>
#include <stdio.h>

// In metres. The least size has room for the rounding of a size given as exactly 1 mm.
#define LEAST_SIZE 0.000999
#define FURTHEST 50000.0
#define STRAIGHT 1e-5    ///< A corner this near to a straight line is dropped.
#define FLATTENED 0.0025 ///< How far a polygon may lie inside the curve that it stands for.

enum {
    MIN_CURVE_POINTS = 16,
    MAX_CURVE_POINTS = 64
};

_Static_assert(SWG_SCRATCH_FOR(0) >= (MAX_CURVE_POINTS + 2) * sizeof(swg_corner), "curves fit");
_Static_assert(SWG_SCRATCH_FOR(100) == 100 * sizeof(swg_corner), "corners fit");

// A geometry, with what every step of reading it needs.
typedef struct source {
    const sw_geometry *geometry;
    wide turn;
    double meter;
    swg_problem *problem;
} source;

static source source_of(const sw_geometry *geometry, float meter, swg_problem *problem)
{
    return (source){geometry, rotor(swg_rot(geometry->rotation)), (double)meter, problem};
}

SW_PRINTF(3, 4) static sw_result refuse(const source *in, sw_result code, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(in->problem->text, sizeof in->problem->text, format, arguments);
    va_end(arguments);
    return code;
}

static const char *name_of(const source *in)
{
    static const char *const names[] = {"circle", "box",  "capsule", "polygon", "segment",
                                        "chain",  "loop", "plane",   "ring"};
    return names[in->geometry->type];
}

static wide scaled(const source *in, wide v)
{
    return (wide){v.x * (double)in->geometry->scale.x, v.y * (double)in->geometry->scale.y};
}

static wide placed(const source *in, wide point)
{
    return scaled(in, plus(widen(in->geometry->offset), turned(in->turn, point)));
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
    return refuse(in, SW_ERR_INVALID, "a %s's %s is (%g, %g); it must be finite", name_of(in),
                  field, (double)value.x, (double)value.y);
}

static sw_result check_reach(const source *in, wide point, double radius)
{
    double reach = greater(fabs(point.x), fabs(point.y)) + radius;
    if (reach <= FURTHEST * in->meter) {
        return SW_OK;
    }
    return refuse(in, SW_ERR_LIMIT,
                  "a %s reaches %g units from its body, and the limit is %g (50 km); make it "
                  "smaller, or check the world's units per metre",
                  name_of(in), reach, FURTHEST * in->meter);
}

static sw_result check_size(const source *in, const char *measure, double size)
{
    if (size >= LEAST_SIZE * in->meter) {
        return SW_OK;
    }
    return refuse(in, SW_ERR_INVALID,
                  "a %s's %s is %g units, and the least is %g (1 mm); make it larger, or check the "
                  "world's units per metre",
                  name_of(in), measure, size, 0.001 * in->meter);
}

// As SWI_TRY, which belongs to a layer above this one.
#define CHECKED(call)                \
    do {                             \
        sw_result checked_ = (call); \
        if (checked_ != SW_OK) {     \
            return checked_;         \
        }                            \
    } while (0)

static sw_result check_placement(const source *in)
{
    const sw_geometry *geometry = in->geometry;
    if (geometry->type >= SW_GEOMETRY_TILES) {
        return refuse(in, SW_ERR_INVALID,
                      "geometry type %u cannot be given; make one with sw_circle(), sw_box() or "
                      "their like, and tiles with a tile map",
                      (unsigned)geometry->type);
    }
    CHECKED(check_finite(in, "offset", geometry->offset));
    CHECKED(check_finite(in, "scale", geometry->scale));
    CHECKED(check_finite(in, "size, normal or first end", geometry->a));
    CHECKED(check_finite(in, "second end", geometry->b));
    if (!isfinite(geometry->rotation) || !isfinite(geometry->radius)) {
        bool turn = !isfinite(geometry->rotation);
        return refuse(in, SW_ERR_INVALID, "a %s's %s is %g; it must be finite", name_of(in),
                      turn ? "rotation" : "radius",
                      (double)(turn ? geometry->rotation : geometry->radius));
    }
    if (geometry->scale.x == 0 || geometry->scale.y == 0) {
        return refuse(in, SW_ERR_INVALID,
                      "a %s's scale is (%g, %g); neither may be 0, and (1, 1) leaves it as it is",
                      name_of(in), (double)geometry->scale.x, (double)geometry->scale.y);
    }
    return SW_OK;
}

static sw_result check_points(const source *in, uint32_t least, uint32_t most)
{
    const sw_geometry *geometry = in->geometry;
    uint32_t count = geometry->point_count;
    if (count > most) {
        return refuse(in, SW_ERR_LIMIT,
                      "a %s has %u points, and the limit is %u; split it into several shapes",
                      name_of(in), (unsigned)count, (unsigned)most);
    }
    if (count < least || !geometry->points) {
        return refuse(in, SW_ERR_INVALID, "a %s has %u points; give it at least %u", name_of(in),
                      geometry->points ? (unsigned)count : 0U, (unsigned)least);
    }
    for (uint32_t i = 0; i < count; i++) {
        sw_vec2 point = geometry->points[i];
        if (!is_finite(point)) {
            return refuse(in, SW_ERR_INVALID, "point %u of a %s is (%g, %g); it must be finite",
                          (unsigned)i, name_of(in), (double)point.x, (double)point.y);
        }
        CHECKED(check_reach(in, placed(in, widen(point)), 0));
    }
    return SW_OK;
}

// ---- Outlines ----

static sw_result plan_outline(const source *in, uint32_t count, swg_plan *plan)
{
    swg_corner *corners = plan->scratch;
    float reach = 0;
    for (uint32_t i = 0; i < count; i++) {
        reach = swg_max(reach, swg_extent(corners[i].point));
    }
    count = swg_outline_clean(corners, count, STRAIGHT * in->meter + 1.2e-7 * (double)reach);
    if (count < 3 || swg_outline_is_thinner(corners, count, LEAST_SIZE * in->meter)) {
        return refuse(in, SW_ERR_INVALID,
                      "a %s is thinner than the least size of %g units (1 mm); give it some area, "
                      "or use a segment",
                      name_of(in), 0.001 * in->meter);
    }
    sw_vec2 fault;
    if (!swg_outline_split(corners, count, &fault)) {
        return refuse(
            in, SW_ERR_INVALID,
            "a %s crosses itself near (%g, %g); list its points in order round its outline",
            name_of(in), (double)fault.x, (double)fault.y);
    }
    plan->count = count;
    return SW_OK;
}

static sw_result plan_polygon(const source *in, swg_plan *plan)
{
    CHECKED(check_points(in, 3, SWG_MAX_POLYGON_POINTS));
    swg_corner *corners = plan->scratch;
    for (uint32_t i = 0; i < in->geometry->point_count; i++) {
        corners[i].point = narrow(placed(in, widen(in->geometry->points[i])));
    }
    return plan_outline(in, in->geometry->point_count, plan);
}

static sw_result plan_box(const source *in, swg_plan *plan)
{
    static const wide signs[4] = {{-0.5, -0.5}, {0.5, -0.5}, {0.5, 0.5}, {-0.5, 0.5}};
    wide size = widen(in->geometry->a);
    CHECKED(check_size(in, "width", size.x * norm(scaled(in, in->turn))));
    CHECKED(check_size(in, "height", size.y * norm(scaled(in, perp(in->turn)))));
    swg_corner *corners = plan->scratch;
    for (uint32_t i = 0; i < 4; i++) {
        wide point = placed(in, (wide){signs[i].x * size.x, signs[i].y * size.y});
        CHECKED(check_reach(in, point, 0));
        corners[i].point = narrow(point);
    }

    sw_vec2 a = corners[0].point;
    sw_vec2 c = corners[2].point;
    if ((in->turn.x == 0 || in->turn.y == 0) && a.x != c.x && a.y != c.y) {
        plan->single = swg_box_primitive(swg_aabb_union((sw_aabb){a, a}, (sw_aabb){c, c}));
        return SW_OK;
    }
    return plan_outline(in, 4, plan);
}

// ---- Round shapes ----

static double least_scale(const source *in)
{
    return (double)swg_min(fabsf(in->geometry->scale.x), fabsf(in->geometry->scale.y));
}

static bool scales_evenly(const source *in)
{
    return least_scale(in) >= (1 - 1e-6) * (double)swg_extent(in->geometry->scale);
}

// Two half circles, about `a` and `b`. A circle has corners on the axes, so it keeps its extents.
static sw_result plan_curve(const source *in, wide a, wide b, swg_plan *plan)
{
    double radius = (double)in->geometry->radius;
    double largest = radius * (double)swg_extent(in->geometry->scale);
    double wanted = (double)SWG_PI * sqrt(largest / (2 * FLATTENED * in->meter));
    uint32_t half =
        2 * (uint32_t)((lesser(greater(wanted, MIN_CURVE_POINTS), MAX_CURVE_POINTS) + 3) / 4);
    wide start = side_normal(turned(in->turn, a), turned(in->turn, b));

    swg_corner *corners = plan->scratch;
    for (uint32_t i = 0; i <= half; i++) {
        wide direction = turned(rotor(swg_rot(SWG_PI * ((float)i / (float)half))), start);
        wide out = scaled(in, times(direction, radius));
        corners[i].point = narrow(plus(placed(in, b), out));
        corners[half + 1 + i].point = narrow(minus(placed(in, a), out));
    }
    return plan_outline(in, 2 * half + 2, plan);
}

static sw_primitive capsule_primitive(wide a, wide b, double radius)
{
    sw_primitive capsule = swg_edge_primitive(sw_v2(0, 0), narrow(a), narrow(b), sw_v2(0, 0));
    capsule.kind = SW_PRIMITIVE_CAPSULE;
    capsule.radius = (float)radius;
    return capsule;
}

static sw_result plan_round(const source *in, wide a, wide b, swg_plan *plan)
{
    double radius = (double)in->geometry->radius * (double)swg_extent(in->geometry->scale);
    CHECKED(check_size(in, "diameter (twice the radius)",
                       2 * (double)in->geometry->radius * least_scale(in)));
    wide from = placed(in, a);
    wide to = placed(in, b);
    CHECKED(check_reach(in, from, radius));
    CHECKED(check_reach(in, to, radius));
    if (!scales_evenly(in)) {
        return plan_curve(in, a, b, plan);
    }
    if (norm(minus(widen(narrow(to)), widen(narrow(from)))) >= LEAST_SIZE * in->meter) {
        plan->single = capsule_primitive(from, to, radius);
    } else {
        plan->single = (sw_primitive){.kind = SW_PRIMITIVE_CIRCLE,
                                      .count = 1,
                                      .radius = (float)radius,
                                      .points = {narrow(times(plus(from, to), 0.5))}};
    }
    return SW_OK;
}

static sw_result plan_segment(const source *in, swg_plan *plan)
{
    wide a = placed(in, widen(in->geometry->a));
    wide b = placed(in, widen(in->geometry->b));
    CHECKED(check_reach(in, a, 0));
    CHECKED(check_reach(in, b, 0));
    plan->single = capsule_primitive(a, b, 0);
    return check_size(in, "length", norm(minus(widen(narrow(b)), widen(narrow(a)))));
}

// ---- Surfaces ----

static sw_result plan_plane(const source *in, swg_plan *plan)
{
    if (swg_is_zero(in->geometry->a)) {
        return refuse(in, SW_ERR_INVALID, "a plane's normal is (0, 0); point it to the free side");
    }
    wide point = placed(in, (wide){0, 0});
    CHECKED(check_reach(in, point, 0));
    wide normal = turned(in->turn, widen(in->geometry->a));
    wide scale = widen(in->geometry->scale);
    plan->single = (sw_primitive){
        .kind = SW_PRIMITIVE_PLANE,
        .count = 1,
        .points = {narrow(point)},
        .normals = {narrow(unit((wide){normal.x / scale.x, normal.y / scale.y}))},
    };
    return SW_OK;
}

static sw_result plan_ring(const source *in, swg_plan *plan)
{
    if (!scales_evenly(in)) {
        return refuse(in, SW_ERR_INVALID,
                      "a ring's scale is (%g, %g); scale it evenly, or use a loop for an oval",
                      (double)in->geometry->scale.x, (double)in->geometry->scale.y);
    }
    CHECKED(plan_round(in, (wide){0, 0}, (wide){0, 0}, plan));
    plan->single.kind = SW_PRIMITIVE_RING;
    return SW_OK;
}

// ---- Chains ----

// Walks a chain's distinct points. A mirrored one is walked backward, to keep its free side.
typedef struct chain_walk {
    const source *in;
    uint32_t passed;
    sw_vec2 point;
} chain_walk;

static sw_vec2 chain_point(const source *in, uint32_t index)
{
    const sw_geometry *geometry = in->geometry;
    bool mirrored = (geometry->scale.x < 0) != (geometry->scale.y < 0);
    uint32_t at = mirrored ? geometry->point_count - 1 - index : index;
    return narrow(placed(in, widen(geometry->points[at])));
}

static bool are_distinct(const source *in, sw_vec2 a, sw_vec2 b)
{
    return norm(minus(widen(a), widen(b))) >= LEAST_SIZE * in->meter;
}

static chain_walk start_walk(const source *in)
{
    return (chain_walk){in, 1, chain_point(in, 0)};
}

static bool walk_on(chain_walk *walk)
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

// Leaves the first, second and last distinct points in `single`.
static sw_result plan_chain(const source *in, swg_plan *plan)
{
    bool is_loop = in->geometry->type == SW_GEOMETRY_LOOP;
    uint32_t least = is_loop ? 3 : 2;
    CHECKED(check_points(in, least, SWG_MAX_CHAIN_POINTS));
    chain_walk walk = start_walk(in);
    sw_vec2 *kept = plan->single.points;
    kept[0] = walk.point;
    for (uint32_t count = 2; walk_on(&walk); count++) {
        if (count == 2) {
            kept[1] = walk.point;
        }
        if (!is_loop || are_distinct(in, walk.point, kept[0])) {
            plan->count = count;
            kept[2] = walk.point;
        }
    }
    if (plan->count < least) {
        return refuse(in, SW_ERR_INVALID,
                      "a %s needs %u points that are %g units (1 mm) apart; spread them out, or "
                      "check the world's units per metre",
                      name_of(in), (unsigned)least, 0.001 * in->meter);
    }
    return SW_OK;
}

// An open end turns square to the back, so that bodies roll off it as off a table.
static sw_vec2 end_ghost(sw_vec2 end, sw_vec2 from, sw_vec2 to)
{
    return swg_add(end, swg_perp(swg_sub(to, from)));
}

static bool emit_chain(const swg_plan *plan, swg_emit_fn *emit, void *context)
{
    source in = source_of(plan->geometry, plan->meter, NULL);
    const sw_vec2 *kept = plan->single.points;
    bool is_loop = plan->geometry->type == SW_GEOMETRY_LOOP;
    chain_walk walk = start_walk(&in);
    walk_on(&walk);
    sw_vec2 a = kept[0];
    sw_vec2 b = kept[1];
    sw_vec2 before = is_loop ? kept[2] : end_ghost(a, a, b);
    for (uint32_t i = 0; i < plan->count - !is_loop; i++) {
        sw_vec2 after;
        if (i + 2 < plan->count) {
            walk_on(&walk);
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

// ---- The whole ----

size_t swg_scratch_size(const sw_geometry *geometry)
{
    bool counts =
        geometry->type == SW_GEOMETRY_POLYGON && geometry->point_count <= SWG_MAX_POLYGON_POINTS;
    return SWG_SCRATCH_FOR(counts ? geometry->point_count : 0);
}

sw_result swg_plan_make(const sw_geometry *geometry, float meter, void *scratch, swg_plan *out,
                        swg_problem *problem)
{
    source in = source_of(geometry, meter, problem);
    *out = (swg_plan){.geometry = geometry, .scratch = scratch, .meter = meter};
    CHECKED(check_placement(&in));
    switch (geometry->type) {
    case SW_GEOMETRY_CIRCLE:
        return plan_round(&in, (wide){0, 0}, (wide){0, 0}, out);
    case SW_GEOMETRY_BOX:
        return plan_box(&in, out);
    case SW_GEOMETRY_CAPSULE:
        return geometry->radius == 0 ? plan_segment(&in, out)
                                     : plan_round(&in, widen(geometry->a), widen(geometry->b), out);
    case SW_GEOMETRY_POLYGON:
        return plan_polygon(&in, out);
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

bool swg_plan_emit(const swg_plan *plan, swg_emit_fn *emit, void *context)
{
    if (plan->count == 0) {
        return emit(context, &plan->single);
    }
    if (plan->geometry->type == SW_GEOMETRY_CHAIN || plan->geometry->type == SW_GEOMETRY_LOOP) {
        return emit_chain(plan, emit, context);
    }
    return swg_outline_emit(plan->scratch, plan->count, emit, context);
}

sw_result swg_decompose(const sw_geometry *geometry, float meter, void *scratch, swg_emit_fn *emit,
                        void *context, swg_problem *problem)
{
    swg_plan plan;
    CHECKED(swg_plan_make(geometry, meter, scratch, &plan, problem));
    return swg_plan_emit(&plan, emit, context) ? SW_OK : SW_ERR_MEMORY;
}
