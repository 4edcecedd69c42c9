// Water is a stiff spring to a cork, and a force that is held for a step would throw it out faster
// than it came in. So, as in the implicit Euler method, the body is measured where its velocity
// will take it, and the acceleration there is reduced by how fast it fades (response.c).
#include "force/effect.h"

#include "force/response.h"
#include "force/state.h"
#include "query/nearby.h"
#include "query/statics.h"
#include "schema/fields.h"
#include "world/piece.h"
#include "world/push.h"
#include "world/settings.h"

// In metres: the least distance over which the fading of buoyancy is measured.
#define LEAST_PROBE 5e-6

// A body leaves stiff water by about 1/SPLASH of its depth in each step.
#define SPLASH 4.0

enum {
    MAX_HALVINGS = 40
};

typedef struct problem {
    const sw_world *world;
    const swi_subject *subject;
    swi_immersion *immersion;
    bool only_static;
    sw_aabb searched;
    sw_result result; ///< Of the visitors.
    uint32_t fluid;   ///< The body of the first zone that buoys it, or SWI_NONE.
    double gravity;   ///< Its size. It points down the frame.
    double gyration;  ///< The radius at which spin is taken as a speed; 0 if it cannot turn.
    /// In the frame, along each of SWI_AXES.
    double velocity[SWI_AXES], acceleration[SWI_AXES], fading[SWI_AXES][SWI_AXES];
} problem;

bool swi_zone_moves(const sw_world *world, uint32_t body)
{
    const swi_motion *motion = swi_motion_at(world, body);
    float least = swi_is_dynamic(world, body) ? SWI_SLOP : 0;
    return !swg_is_within(motion->velocity, least * world->meter) ||
           fabsf(motion->angular_velocity) > least;
}

// ---- Finding the zones' parts ----

sw_aabb swi_subject_bounds(const sw_world *world, const swi_subject *subject)
{
    sw_vec2 center = swg_to_world(subject->pose, subject->mass.center);
    sw_aabb box = {center, center};
    SWI_EACH_SOLID_PIECE(world, subject->body, shape, piece)
    {
        sw_primitive primitive;
        swi_piece_primitive(world, piece, &primitive);
        box = swg_aabb_union(box, swg_bounds(&primitive, subject->pose));
    }
    sw_vec2 size = swg_sub(box.max, box.min);
    float swing = swg_min(fabsf(subject->angular_velocity) * subject->dt, 1) * (size.x + size.y);
    box = swg_aabb_union(box, swg_aabb_shift(box, swg_scale(subject->velocity, subject->dt)));
    return swg_aabb_grow(box, swing + SWI_PARTED * world->meter);
}

static sw_pose pose_after(const sw_world *world, uint32_t body, float dt)
{
    // A preview leaves the zones where they are.
    if (world->owner.phase != SWI_STEPPING || !swi_zone_moves(world, body)) {
        return swi_body_pose(world, body);
    }
    sw_pose pose = swi_body_destination(world, body);
    if (swi_is_dynamic(world, body)) {
        sw_vec2 origin = swi_body_pose(world, body).position;
        pose.position = swg_add_scaled(origin, swi_point_velocity(world, body, origin), dt);
    }
    return pose;
}

static bool has_area(const sw_primitive *primitive)
{
    return primitive->count != 2 || primitive->radius > 0;
}

static bool add_part(void *context, const swi_found *found)
{
    problem *at = context;
    const sw_world *world = at->world;
    const swi_zone *zone =
        swi_is_trigger(world, found->shape) ? swi_zone_at(world, found->body) : NULL;
    if (zone && has_area(found->primitive)) {
        swi_zone_part part = {.def = &zone->def,
                              .body = found->body,
                              .shape = found->shape,
                              .piece = found->piece,
                              .cell = found->cell,
                              .order = at->immersion->parts.count,
                              .pose = pose_after(world, found->body, at->subject->dt),
                              .primitive = *found->primitive};
        at->result = SWI_APPEND(SWI_HEAP(world), at->immersion->parts, part);
    }
    return at->result == SW_OK;
}

static sw_result find_parts(problem *at, sw_aabb box)
{
    at->searched = box;
    at->immersion->parts.count = 0;
    if (at->only_static) {
        swi_visit_static_triggers(at->world, box, add_part, at);
    } else {
        swi_visit_box(at->world, box, add_part, at);
    }
    swi_immersion_sort(at->immersion);
    return at->result;
}

// ---- Gravity ----

static sw_result place(problem *at, dvec2 origin, dvec2 gravity)
{
    const swi_subject *subject = at->subject;
    sw_rot turn = swg_rot(subject->angular_velocity * subject->dt);
    at->gravity = norm(gravity);
    return swi_immersion_place(at->immersion, subject->body,
                               swg_rot_add(subject->pose.rotation, turn), subject->mass.center,
                               origin, unit(opposite(gravity)));
}

// Each zone takes the share of the body that is in it, as far as higher ones have left any.
static dvec2 blend_gravities(swi_immersion *immersion, dvec2 outside, double scale)
{
    dvec2 sum = {0, 0};
    double left = 1;
    for (uint32_t next = 0; next < immersion->parts.count;) {
        const sw_zone_def *def = immersion->parts.items[next].def;
        if (!(def->flags & SW_ZONE_OWN_GRAVITY)) {
            next++;
            continue;
        }
        double area = swi_immersion_measure(immersion, &next, 0).area;
        double share = area > 0 ? lesser(area / immersion->whole.area, left) : 0;
        sum = add_scaled(sum, to_double(def->gravity), share * scale);
        left -= share;
    }
    return add_scaled(sum, outside, left);
}

// Outlines the body where the step will take it, upright in the gravity that it feels there.
static sw_result place_in_gravity(problem *at)
{
    const sw_world *world = at->world;
    const swi_subject *subject = at->subject;
    const swi_body_traits *traits = swi_traits_at(world, subject->body);
    dvec2 arm = rotated(to_complex(subject->pose.rotation), to_double(subject->mass.center));
    dvec2 origin = add_scaled(plus(to_double(subject->pose.position), arm),
                              to_double(subject->velocity), subject->dt);
    if (swi_motion_at(world, subject->body)->flags & SW_BODY_OWN_GRAVITY) {
        return place(at, origin, to_double(traits->gravity));
    }
    sw_vec2 field = swg_add(world->settings.gravity, swi_pull_of_sources(world, to_float(origin)));
    dvec2 outside = times(to_double(field), traits->gravity_scale);
    SWI_TRY(place(at, origin, outside));
    dvec2 gravity = blend_gravities(at->immersion, outside, traits->gravity_scale);
    return gravity.x == outside.x && gravity.y == outside.y ? SW_OK : place(at, origin, gravity);
}

// ---- Drag ----

// A length of the frame, as a lever on the third axis.
static double lever(const problem *at, double length)
{
    return at->gyration > 0 ? length / at->gyration : 0;
}

static void to_axes(const problem *at, dvec2 linear, double angular, double out[SWI_AXES])
{
    dvec2 in_frame = unrotated(at->immersion->axes, linear);
    out[0] = in_frame.x;
    out[1] = in_frame.y;
    out[2] = angular * at->gyration;
}

static void zone_velocity(const problem *at, uint32_t zone, sw_vec2 flow, double out[SWI_AXES])
{
    sw_vec2 carried = swi_point_velocity(at->world, zone, to_float(at->immersion->origin));
    to_axes(at, plus(to_double(flow), to_double(carried)),
            swi_motion_at(at->world, zone)->angular_velocity, out);
}

// It acts at the middle of the part inside, and against the spin. The arm is taken from the middle
// of the whole, so a body that is wholly inside only slows down, wherever its centre of mass is.
//
// A cork has little of itself in the water, but must move its own mass of water aside, and many
// times that if it is pushed under. So its share is the larger of the two measures. Without that,
// a beach ball would leave the bottom of a pool like a rocket.
static void add_drag(problem *at, const swi_zone_part *part, swi_moments inside, double displaced)
{
    const swi_moments *whole = &at->immersion->whole;
    double drag = part->def->drag;
    double rate = drag * greater(inside.area / whole->area, displaced);
    double x = lever(at, inside.x / inside.area - whole->x / whole->area);
    double y = lever(at, inside.y / inside.area - whole->y / whole->area);
    // A body that is held has a load that does not fade. More drag than one step can take would
    // weaken that, and a sideways arm would turn some of it into thrust.
    if (at->subject->is_held) {
        rate = lesser(rate, greater(drag, 1 / (double)at->subject->dt));
        y = 0;
    }
    const double coupling[SWI_AXES][SWI_AXES] = {{1, 0, -y}, {0, 1, x}, {-y, x, 1 + x * x + y * y}};

    double flow[SWI_AXES];
    zone_velocity(at, part->body, part->def->flow, flow);
    for (int i = 0; i < SWI_AXES; i++) {
        for (int j = 0; j < SWI_AXES; j++) {
            at->acceleration[i] += rate * coupling[i][j] * (flow[j] - at->velocity[j]);
            at->fading[i][j] += rate * coupling[i][j] * (double)at->subject->dt;
        }
    }
}

// ---- Buoyancy ----

// The moments of the fluid that the body would displace if it were `lift` higher, in units of its
// own mass. With `drags`, it adds each zone's drag too.
static swi_moments displace(problem *at, double lift, bool drags)
{
    double meter = at->world->meter;
    double per_area = 1 / (meter * meter * (double)at->subject->mass.mass);
    swi_moments sum = {0};
    for (uint32_t next = 0; next < at->immersion->parts.count;) {
        const swi_zone_part *part = &at->immersion->parts.items[next];
        bool has_drag = drags && part->def->drag > 0;
        if (part->def->density == 0 && !has_drag) {
            next++;
            continue;
        }
        swi_moments inside = swi_immersion_measure(at->immersion, &next, lift);
        double weight = (double)part->def->density * per_area;
        swi_moments_add(&sum, inside, weight);
        if (drags && weight * inside.area > 0 && at->fluid == SWI_NONE) {
            at->fluid = part->body;
        }
        if (has_drag && inside.area > 0) {
            add_drag(at, part, inside, weight * inside.area);
        }
    }
    return sum;
}

// Buoyancy fades by what leaves the fluid as the body rises by `*lift`, which is how far the step's
// acceleration would take it. If the body would pass its balance on the way, `*lift` is cut back to
// just past that. `load` is the upward acceleration without buoyancy.
static swi_moments probe(problem *at, double load, double *lift)
{
    swi_moments there = displace(at, *lift, false);
    if ((load + at->gravity * there.area) * *lift >= 0) {
        return there;
    }
    double short_of = 0, least = LEAST_PROBE * (double)at->world->meter;
    for (int i = 0; i < MAX_HALVINGS && fabs(*lift - short_of) > fabs(*lift) / 8 + least; i++) {
        double middle = (short_of + *lift) / 2;
        swi_moments between = displace(at, middle, false);
        if ((load + at->gravity * between.area) * *lift >= 0) {
            short_of = middle;
        } else {
            *lift = middle;
            there = between;
        }
    }
    return there;
}

// Water that is stiff for the step is nearly a solid floor, on which a body would bounce for ever.
// So the waterline also damps it. That goes as the square of the stiffness while the stiffness is
// below 1, which leaves an ordinary raft to bob freely.
static void add_stiffness(problem *at, swi_moments lost, double scale)
{
    double roll = scale * lever(at, lost.x);
    const double stiffness[SWI_AXES][SWI_AXES] = {
        {0}, {0, scale * lost.area, roll}, {0, roll, scale * lever(at, lever(at, lost.xx))}};
    double damping = 0;
    double surface[SWI_AXES] = {0};
    if (at->fluid != SWI_NONE) {
        damping = SPLASH * lesser(stiffness[1][1] + stiffness[2][2], 1);
        zone_velocity(at, at->fluid, sw_v2(0, 0), surface);
    }
    for (int i = 1; i < SWI_AXES; i++) {
        for (int j = 1; j < SWI_AXES; j++) {
            double sinking = (surface[j] - at->velocity[j]) / (double)at->subject->dt;
            at->acceleration[i] += damping * stiffness[i][j] * sinking;
            at->fading[i][j] += (1 + damping) * stiffness[i][j];
        }
    }
}

static sw_result add_buoyancy(problem *at, swi_moments displaced, double load)
{
    const sw_world *world = at->world;
    double dt = at->subject->dt, gravity = at->gravity;
    at->acceleration[1] += gravity * displaced.area;
    at->acceleration[2] += gravity * lever(at, displaced.x);
    // The body swings like a pendulum under its centre of buoyancy.
    at->fading[2][2] += dt * dt * gravity * lever(at, lever(at, greater(displaced.y, 0)));

    double lift = dt * dt * (load + gravity * displaced.area);
    double size = lesser(fabs(lift), (double)world->settings.max_speed * dt);
    lift = copysign(greater(size, LEAST_PROBE * (double)world->meter), lift);
    if (fabs(lift) > (double)(SWI_PARTED * world->meter)) {
        sw_vec2 shift = to_float(times(perp(at->immersion->axes), lift));
        SWI_TRY(find_parts(at, swg_aabb_union(at->searched, swg_aabb_shift(at->searched, shift))));
        // The parts are new, so those that the body is in must be marked again.
        for (uint32_t next = 0; next < at->immersion->parts.count;) {
            swi_immersion_measure(at->immersion, &next, 0);
        }
    }
    swi_moments lost = displaced;
    swi_moments_add(&lost, probe(at, load, &lift), -1);
    if (lost.area * lift > 0) {
        add_stiffness(at, lost, dt * dt * gravity / lift);
    }
    return SW_OK;
}

// ---- The whole ----

static bool has_fluid(const swi_immersion *immersion)
{
    for (uint32_t i = 0; i < immersion->parts.count; i++) {
        if (immersion->parts.items[i].def->density > 0) {
            return true;
        }
    }
    return false;
}

static uint32_t exposure_of(const sw_world *world, const swi_immersion *immersion)
{
    uint64_t sum = 0;
    uint32_t bits = 0;
    for (uint32_t i = 0; i < immersion->parts.count; i++) {
        const swi_zone_part *part = &immersion->parts.items[i];
        if (!part->is_touched) {
            continue;
        }
        const sw_primitive *primitive = &part->primitive;
        sw_pose pose = swi_body_pose(world, part->body);
        uint64_t hash = swi_schema_mix(part->shape, &swi_zone_schema, SWI_IN_DEF, part->def);
        hash = swi_mix_words(hash, &pose, sizeof pose);
        hash = swi_mix_words(hash, &primitive->radius, sizeof primitive->radius);
        hash = swi_mix_words(hash, primitive->points, primitive->count * sizeof(sw_vec2));
        sum += primitive->kind == SW_PRIMITIVE_PLANE
                   ? swi_mix_words(hash, primitive->normals, sizeof(sw_vec2))
                   : hash;
        bits |= SWI_EXPOSED | (part->def->drag > 0 ? SWI_EXPOSED_TO_DRAG : 0) |
                (swi_zone_moves(world, part->body) ? SWI_EXPOSED_TO_MOTION : 0);
    }
    return (uint32_t)(sum >> 32) << SWI_EXPOSURE_BITS | bits;
}

// The step cuts a force to what the maximum speed needs. This only keeps it a float until then.
static float narrow(double force)
{
    const double most = 1e30;
    float narrowed = (float)greater(-most, lesser(most, force));
    return isnan(narrowed) ? 0 : narrowed;
}

sw_result swi_find_zone_effect(const sw_world *world, const swi_subject *subject, bool only_static,
                               swi_immersion *room, swi_zone_effect *out)
{
    double mass = subject->mass.mass, inertia = subject->mass.inertia;
    problem at = {world,       subject,           room,
                  only_static, .fluid = SWI_NONE, .gyration = sqrt(inertia / mass)};
    *out = (swi_zone_effect){0};
    room->world = world;
    SWI_TRY(find_parts(&at, swi_subject_bounds(world, subject)));
    if (room->parts.count == 0) {
        return SW_OK;
    }
    SWI_TRY(place_in_gravity(&at));
    to_axes(&at, to_double(subject->velocity), subject->angular_velocity, at.velocity);
    to_axes(&at, times(to_double(subject->force), 1 / mass),
            inertia > 0 ? (double)subject->torque / inertia : 0, at.acceleration);
    double load = at.acceleration[1] -= at.gravity;
    swi_moments displaced = displace(&at, 0, true);
    if (has_fluid(room)) {
        SWI_TRY(add_buoyancy(&at, displaced, load));
    }
    swi_mean_acceleration(at.fading, subject->is_held, at.acceleration);

    dvec2 linear = rotated(room->axes, (dvec2){at.acceleration[0], at.acceleration[1]});
    out->exposure = exposure_of(world, room);
    out->force = sw_v2(narrow(mass * linear.x), narrow(mass * linear.y));
    out->torque = narrow(mass * at.gyration * at.acceleration[2]);
    return SW_OK;
}
