// The time of impact of moving and rotating bodies, by conservative advancement: find the distance,
// advance by a time in which it cannot close, and repeat. See Brian Mirtich, Impulse-based Dynamic
// Simulation of Rigid Body Systems (thesis, 1996), and Erin Catto, "Continuous Collision" (GDC
// 2013).
//
// The usual bound takes the fastest that any point could move, which is slow for a spinning body.
// This one is of second order. Hold the normal n fixed: the hulls are apart while every corner of B
// is beyond every corner of A along n. For one pair of corners, let g be that gap and v its rate of
// change. A corner at the distance r from a centre that turns at the rate w has an acceleration of
// w²·r. With `a` as the sum for both corners,
//
//   gap(t) >= g + v·t - a·t²/2.
//
// Time advances to the earliest zero of that, over all pairs. The bound starts with the true
// slope, so near an impact the advances converge as Newton's method does. Time is a fraction of the
// sweep.
#include "geometry/hull.h"

enum {
    MAX_ADVANCES = 64 // Bounds the work for a body that spins close by, and for NaN.
};

// A share of the slop. The advances approach the goal without ever passing it, so this near counts
// as there.
#define GOAL_TOLERANCE 0.02f

// A share of the slop: how much deeper to search on, from a contact that is not closing. It is well
// above GOAL_TOLERANCE, so the search moves.
#define DEEPER_GOAL 0.25f

// In radians. Motion into a contact at less than this angle is sliding. It is about a hundred times
// the error of a float normal.
#define MIN_APPROACH 1e-5

// A share of a ring's radius. It keeps a divisor from zero for a corner at the ring's centre, which
// is as far from the ring as can be.
#define MIN_RING_OFFSET 0.01

typedef struct motion {
    const sw_primitive *primitive;
    const swg_sweep *sweep;
    sw_vec2 travel; ///< Of the centre.
    float angle;    ///< Turned through, from -pi to pi.
} motion;

static motion motion_of(const sw_primitive *primitive, const swg_sweep *sweep)
{
    sw_rot from = sweep->from.rotation;
    sw_rot to = sweep->to.rotation;
    // The centre moves with the body's origin, and also round it.
    sw_vec2 center_shift = swg_sub(swg_rotate(to, sweep->center), swg_rotate(from, sweep->center));
    return (motion){primitive, sweep,
                    swg_add(swg_sub(sweep->to.position, sweep->from.position), center_shift),
                    swg_rot_equal(from, to) ? 0 : swg_angle(swg_rot_between(from, to))};
}

// The position is measured from `origin`, so that it keeps its precision far from the world's.
static sw_pose pose_along(const motion *path, float fraction, sw_vec2 origin)
{
    const swg_sweep *sweep = path->sweep;
    sw_rot rotation = sweep->from.rotation;
    sw_vec2 moved = swg_scale(path->travel, fraction);
    if (path->angle != 0) {
        rotation = swg_rot_add(rotation, swg_rot(path->angle * fraction));
        moved = swg_add(moved, swg_sub(swg_rotate(sweep->from.rotation, sweep->center),
                                       swg_rotate(rotation, sweep->center)));
    }
    return (sw_pose){swg_add(swg_sub(sweep->from.position, origin), moved), rotation};
}

sw_pose swg_sweep_pose(const swg_sweep *sweep, float fraction)
{
    if (fraction <= 0 || fraction >= 1) {
        return fraction <= 0 ? sweep->from : sweep->to;
    }
    motion path = motion_of(NULL, sweep);
    return pose_along(&path, fraction, sw_v2(0, 0));
}

// A body at one time, along the world's axes.
typedef struct instant {
    sw_pose pose;
    bool turns;
    uint32_t count;
    double radius;
    dvec2 center;
    dvec2 points[SW_PRIMITIVE_MAX_POINTS];
    dvec2 velocities[SW_PRIMITIVE_MAX_POINTS];
    double accelerations[SW_PRIMITIVE_MAX_POINTS]; ///< The size of each corner's acceleration.
} instant;

static dvec2 velocity_at(const motion *path, const instant *now, dvec2 point)
{
    return add_scaled(to_double(path->travel), perp(minus(point, now->center)),
                      (double)path->angle);
}

static bool is_still(const motion *path)
{
    return path->angle == 0 && swg_is_zero(path->travel);
}

static void place_at(const motion *path, float time, sw_vec2 origin, instant *out)
{
    const sw_pose pose = out->pose = pose_along(path, time, origin);
    const dvec2 position = to_double(pose.position), rotation = to_complex(pose.rotation);
    const double spin = (double)path->angle * (double)path->angle;
    out->turns = spin > 0;
    out->count = corner_count(path->primitive);
    out->radius = (double)path->primitive->radius;
    out->center = to_double(swg_to_world(pose, path->sweep->center));
    for (uint32_t i = 0; i < out->count; i++) {
        dvec2 point = plus(position, rotated(rotation, to_double(path->primitive->points[i])));
        out->points[i] = point;
        out->velocities[i] = velocity_at(path, out, point);
        out->accelerations[i] = out->turns ? spin * norm(minus(point, out->center)) : 0;
    }
}

// The first t >= 0 at which gap + rate·t - acceleration·t²/2 is zero. The quadratic formula has two
// forms, and each case takes the one that does not cancel.
static double time_to_close(double gap, double rate, double acceleration)
{
    gap = greater(gap, 0);
    double root = sqrt(rate * rate + 2 * acceleration * gap);
    if (rate < 0) {
        return 2 * gap / (root - rate);
    }
    return acceleration > 0 ? (root + rate) / acceleration : (double)INFINITY;
}

static uint32_t foremost_corner(const instant *now, dvec2 direction)
{
    uint32_t best = 0;
    for (uint32_t i = 1; i < now->count; i++) {
        best = dot(minus(now->points[i], now->points[best]), direction) > 0 ? i : best;
    }
    return best;
}

// A time within which the distance cannot fall to `goal`.
static double safe_time(const instant *a, const instant *b, bool a_is_ring, dvec2 normal,
                        double goal)
{
    // If A does not turn, its corners all move alike, and the foremost is met first.
    uint32_t first = a->turns ? 0 : foremost_corner(a, normal),
             end = a->turns ? a->count : first + 1;
    double least = (double)INFINITY;
    for (uint32_t i = first; i < end; i++) {
        for (uint32_t j = 0; j < b->count; j++) {
            dvec2 between = minus(b->points[j], a->points[i]);
            dvec2 velocity = minus(b->velocities[j], a->velocities[i]);
            double acceleration = a->accelerations[i] + b->accelerations[j];
            double gap = dot(between, normal) - a->radius;
            double rate = dot(velocity, normal);
            if (a_is_ring) {
                // The gap is the radius less the distance d from the centre. Even on a straight
                // path, the second derivative of d can be as large as speed² / d.
                gap = a->radius - norm(between);
                rate = -dot(velocity, unit(between));
                acceleration +=
                    dot(velocity, velocity) / greater(norm(between), MIN_RING_OFFSET * a->radius);
            }
            least = lesser(least, time_to_close(gap - b->radius - goal, rate, acceleration));
        }
    }
    return least;
}

// Whether the bound keeps every corner of B more than `goal` outside a side of A, which stands
// still, for the whole sweep. The bound is concave, so its least value is at one end.
static bool stays_outside(const instant *a, const swg_hull *a_local, const instant *b, double goal)
{
    for (uint32_t side = 0; side < side_count(a_local); side++) {
        dvec2 normal = unit(rotated(to_complex(a->pose.rotation), a_local->normals[side]));
        double least = dot(a->points[side], normal) + a->radius + b->radius + goal;
        uint32_t i = 0;
        while (i < b->count &&
               dot(b->points[i], normal) +
                       lesser(dot(b->velocities[i], normal) - b->accelerations[i] / 2, 0) >
                   least) {
            i++;
        }
        if (i == b->count) {
            return true;
        }
    }
    return false;
}

// The two bodies at one time, and their hulls in the target's frame.
typedef struct approach {
    instant a, b;
    swg_hull target, mover;
    dvec2 normal; ///< In that frame.
} approach;

// swg_distance(), but without the point between two hulls, which only the last advance needs.
static swg_gap measure(const motion *target, const motion *mover, approach *now)
{
    if (swg_is_unbounded(target->primitive->kind)) {
        return swg_distance(target->primitive, now->a.pose, mover->primitive, now->b.pose);
    }
    swg_hull_place(mover->primitive, now->b.pose, now->a.pose, &now->mover);
    swg_hull_gap gap = swg_hulls_gap(&now->target, &now->mover);
    now->normal = gap.normal;
    return (swg_gap){(float)gap.distance, world_direction(now->a.pose, gap.normal), {0, 0}};
}

// Adds the point to what measure() gave, and applies swg_edge_verdict() if the target is an edge.
// False if that skips the contact.
static bool make_contact(const sw_primitive *target, const approach *now, swg_gap *gap)
{
    if (swg_is_unbounded(target->kind)) {
        return true;
    }
    if (target->kind == SW_PRIMITIVE_EDGE && now->target.count == 2) {
        dvec2 normal = unrotated(to_complex(now->a.pose.rotation), to_double(gap->normal));
        swg_verdict verdict = swg_edge_verdict(target, normal, &now->mover);
        if (verdict == SWG_SKIP) {
            return false;
        }
        if (verdict == SWG_SNAP) {
            gap->normal = to_float(side_normal(now->a.points[0], now->a.points[1]));
        }
    }
    gap->point =
        world_point(now->a.pose, swg_hulls_contact_point(&now->target, &now->mover, now->normal));
    return true;
}

static bool is_closing(const motion *target, const instant *a, const motion *mover,
                       const instant *b, swg_gap gap)
{
    dvec2 velocity = minus(velocity_at(mover, b, to_double(gap.point)),
                           velocity_at(target, a, to_double(gap.point)));
    return -dot(velocity, to_double(gap.normal)) > MIN_APPROACH * norm(velocity);
}

static bool time_of_impact_ordered(const motion *target, const motion *mover, float goal,
                                   float slop, swg_hit *out)
{
    const float near_enough = GOAL_TOLERANCE * slop;
    sw_vec2 origin = mover->sweep->from.position;
    bool is_ring = target->primitive->kind == SW_PRIMITIVE_RING;
    approach now;
    swg_hull_make(target->primitive, &now.target);
    place_at(target, 0, origin, &now.a);
    place_at(mover, 0, origin, &now.b);
    // Most sweeps pass by, or slide along a face. Twice the tolerance allows for rounding.
    if (is_still(target) &&
        stays_outside(&now.a, &now.target, &now.b, (double)(goal + 2 * near_enough))) {
        return false;
    }
    float time = 0;
    for (int advances = 0;; advances++) {
        swg_gap gap = measure(target, mover, &now);
        dvec2 normal = to_double(gap.normal);

        // When the search gives up, stopping early is safer than passing through.
        bool is_last_try = advances == MAX_ADVANCES;
        if (gap.distance <= goal + near_enough || is_last_try) {
            if (!make_contact(target->primitive, &now, &gap)) {
                return false;
            }
            if (is_closing(target, &now.a, mover, &now.b, gap)) {
                *out = (swg_hit){time, swg_add(gap.point, origin), gap.normal};
                return true;
            }
            if (is_last_try) {
                return false;
            }
            // They are parting or sliding here, but another corner may yet swing in.
            goal = gap.distance - DEEPER_GOAL * slop;
        }

        double next = (double)time + safe_time(&now.a, &now.b, is_ring, normal, (double)goal);
        if (!(next <= 1)) {
            return false;
        }
        assert(next >= (double)time);
        time = (float)next;
        if (!is_still(target)) {
            place_at(target, time, origin, &now.a);
        }
        place_at(mover, time, origin, &now.b);
    }
}

bool swg_time_of_impact(const sw_primitive *target, const swg_sweep *target_sweep,
                        const sw_primitive *mover, const swg_sweep *mover_sweep, float distance,
                        float slop, swg_hit *out)
{
    motion first = motion_of(target, target_sweep);
    motion second = motion_of(mover, mover_sweep);
    if (!swg_must_swap(target, mover)) {
        return time_of_impact_ordered(&first, &second, distance, slop, out);
    }
    if (!time_of_impact_ordered(&second, &first, distance, slop, out)) {
        return false;
    }
    out->normal = swg_sub(sw_v2(0, 0), out->normal);
    return true;
}
