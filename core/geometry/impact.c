// The time of impact of turning bodies. From the present gap and its normal, each pair of corners
// bounds how soon it could close, by its speed and the most that turning can add. Time advances by
// the least of these, so it never passes an impact, and converges as Newton's method does.
#include "geometry/hull.h"

enum {
    MAX_ADVANCES = 64
};

typedef struct mover_path {
    const sw_primitive *primitive;
    const swg_sweep *sweep;
    sw_vec2 travel; ///< Of the centre.
    float turn;
} mover_path;

static mover_path path_of(const sw_primitive *primitive, const swg_sweep *sweep)
{
    sw_rot from = sweep->from.rotation;
    sw_rot to = sweep->to.rotation;
    sw_vec2 swing = swg_sub(swg_rotate(to, sweep->center), swg_rotate(from, sweep->center));
    return (mover_path){primitive, sweep,
                        swg_add(swg_sub(sweep->to.position, sweep->from.position), swing),
                        swg_rot_equal(from, to) ? 0 : swg_angle(swg_rot_between(from, to))};
}

// The position is measured from `origin`.
static sw_pose pose_along(const mover_path *path, float fraction, sw_vec2 origin)
{
    const swg_sweep *sweep = path->sweep;
    sw_rot rotation = sweep->from.rotation;
    sw_vec2 moved = swg_scale(path->travel, fraction);
    if (path->turn != 0) {
        rotation = swg_rot_add(rotation, swg_rot(path->turn * fraction));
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
    mover_path path = path_of(NULL, sweep);
    return pose_along(&path, fraction, sw_v2(0, 0));
}

// A body at one moment, along the world's axes.
typedef struct moment {
    sw_pose pose;
    swg_hull hull;
    wide center;
    wide velocities[SW_PRIMITIVE_MAX_POINTS];
    double swerves[SW_PRIMITIVE_MAX_POINTS]; ///< The size of each corner's acceleration.
} moment;

static wide velocity_at(const mover_path *path, const moment *now, wide point)
{
    return along(widen(path->travel), perp(minus(point, now->center)), (double)path->turn);
}

static void take_moment(const mover_path *path, float time, sw_vec2 origin, moment *out)
{
    double turn = (double)path->turn;
    out->pose = pose_along(path, time, origin);
    out->center = widen(swg_to_world(out->pose, path->sweep->center));
    swg_hull_place(path->primitive, out->pose, swg_pose_at(sw_v2(0, 0)), &out->hull);
    for (uint32_t i = 0; i < out->hull.count; i++) {
        out->velocities[i] = velocity_at(path, out, out->hull.points[i]);
        out->swerves[i] = turn * turn * norm(minus(out->hull.points[i], out->center));
    }
}

// The first time at which room + rate·t - swerve·t²/2 is zero.
static double time_to_close(double room, double rate, double swerve)
{
    room = greater(room, 0);
    double root = sqrt(rate * rate + 2 * swerve * room);
    if (rate < 0) {
        return 2 * room / (root - rate);
    }
    return swerve > 0 ? (root + rate) / swerve : (double)INFINITY;
}

static double safe_time(const moment *a, const moment *b, bool a_is_ring, wide normal, double goal)
{
    double least = (double)INFINITY;
    for (uint32_t i = 0; i < a->hull.count; i++) {
        for (uint32_t j = 0; j < b->hull.count; j++) {
            wide between = minus(b->hull.points[j], a->hull.points[i]);
            wide velocity = minus(b->velocities[j], a->velocities[i]);
            double swerve = a->swerves[i] + b->swerves[j];
            double gap = dot(between, normal) - a->hull.radius;
            double rate = dot(velocity, normal);
            if (a_is_ring) {
                // Even a straight path bends toward a ring.
                gap = a->hull.radius - norm(between);
                rate = -dot(velocity, unit(between));
                swerve += dot(velocity, velocity) / greater(norm(between), 0.01 * a->hull.radius);
            }
            least = lesser(least, time_to_close(gap - b->hull.radius - goal, rate, swerve));
        }
    }
    return least;
}

// Applies an edge's one side and seams to a contact. False if the mover passes.
static bool edge_stops(const mover_path *edge, const moment *a, const mover_path *mover,
                       const moment *b, swg_gap *gap)
{
    if (edge->primitive->kind != SW_PRIMITIVE_EDGE || a->hull.count != 2) {
        return true;
    }
    wide turn = rotor(a->pose.rotation);
    swg_hull other;
    swg_hull_place(mover->primitive, b->pose, a->pose, &other);
    swg_verdict verdict =
        swg_edge_verdict(edge->primitive, unturned(turn, widen(gap->normal)), &other);
    if (verdict == SWG_ON_FACE) {
        gap->normal = narrow(a->hull.normals[0]);
    }
    return verdict != SWG_PASSES;
}

static bool is_closing(const mover_path *target, const moment *a, const mover_path *mover,
                       const moment *b, swg_gap gap)
{
    wide velocity =
        minus(velocity_at(mover, b, widen(gap.point)), velocity_at(target, a, widen(gap.point)));
    return -dot(velocity, widen(gap.normal)) > 1e-5 * norm(velocity);
}

static bool impact_ordered(const mover_path *target, const mover_path *mover, float goal,
                           float slop, swg_hit *out)
{
    const float near_enough = 0.02f * slop;
    sw_vec2 origin = mover->sweep->from.position;
    bool is_ring = target->primitive->kind == SW_PRIMITIVE_RING;
    float time = 0;
    for (int advances = 0;; advances++) {
        moment a;
        moment b;
        take_moment(target, time, origin, &a);
        take_moment(mover, time, origin, &b);
        swg_gap gap = swg_distance(target->primitive, a.pose, mover->primitive, b.pose);
        wide normal = widen(gap.normal);

        // When the search gives up, stopping early is safer than passing through.
        bool spent = advances == MAX_ADVANCES;
        if (gap.distance <= goal + near_enough || spent) {
            if (!edge_stops(target, &a, mover, &b, &gap)) {
                return false;
            }
            if (is_closing(target, &a, mover, &b, gap)) {
                *out = (swg_hit){time, swg_add(gap.point, origin), gap.normal};
                return true;
            }
            if (spent) {
                return false;
            }
            // They are parting or sliding here, but another corner may yet swing in.
            goal = gap.distance - 0.25f * slop;
        }

        double next = (double)time + safe_time(&a, &b, is_ring, normal, (double)goal);
        if (!(next <= 1)) {
            return false;
        }
        time = (float)next;
    }
}

bool swg_time_of_impact(const sw_primitive *target, const swg_sweep *target_sweep,
                        const sw_primitive *mover, const swg_sweep *mover_sweep, float distance,
                        float slop, swg_hit *out)
{
    mover_path first = path_of(target, target_sweep);
    mover_path second = path_of(mover, mover_sweep);
    if (!swg_must_swap(target, mover)) {
        return impact_ordered(&first, &second, distance, slop, out);
    }
    if (!impact_ordered(&second, &first, distance, slop, out)) {
        return false;
    }
    out->normal = swg_sub(sw_v2(0, 0), out->normal);
    return true;
}
