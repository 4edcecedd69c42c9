// Two parts over the step just taken: whether one went through the other, and when and where it
// came in.
//
// In the trigger's frame, the other part moved by the difference of the two displacements. That
// makes it a shape cast against a still target (Ericson, Real-Time Collision Detection, section
// 5.5), at the parts' final angles. A bullet that was deflected is cast along each leg of its path.
// A chain's edge is solid from the front only, but a trigger detects it from either side.
#include "trigger/state.h"

#include "world/waypoints.h"

// How far the body still had to go at `time`.
static sw_vec2 left_to_go(const sw_world *world, uint32_t body, float time)
{
    return swg_sub(swi_body_pose(world, body).position, swi_position_at(world, body, time));
}

// Where `body` was at `time`, had `frame` been at its final place all along.
static sw_pose pose_in_frame(const sw_world *world, uint32_t frame, uint32_t body, float time)
{
    return (sw_pose){swg_add(swi_position_at(world, body, time), left_to_go(world, frame, time)),
                     swi_body_pose(world, body).rotation};
}

static float end_of_leg(const sw_world *world, const swi_found *trigger, const swi_found *other,
                        float time)
{
    return swg_min(swi_next_waypoint_time(world, trigger->body, time),
                   swi_next_waypoint_time(world, other->body, time));
}

static bool overlapped_before(const sw_world *world, const swi_found *trigger,
                              const swi_found *other)
{
    return swg_overlap(trigger->primitive, swi_previous_pose(world, trigger->body),
                       other->primitive, swi_previous_pose(world, other->body),
                       SWI_SLOP * world->meter);
}

// Each leg is cast from both ends. A part that went through is hit both ways; one that only ends
// touching the trigger, or starts so, is hit one way.
bool swi_passed_through(const sw_world *world, const swi_found *trigger, const swi_found *other)
{
    if (overlapped_before(world, trigger, other)) {
        return true;
    }
    if (swg_is_unbounded(trigger->primitive->kind) || swg_is_unbounded(other->primitive->kind)) {
        return false;
    }
    float slop = SWI_SLOP * world->meter;
    sw_pose trigger_now = swi_found_pose(world, trigger);
    sw_primitive segments[2];
    const sw_primitive *target = swg_two_sided(trigger->primitive, &segments[0]);
    const sw_primitive *mover = swg_two_sided(other->primitive, &segments[1]);
    sw_pose start = pose_in_frame(world, trigger->body, other->body, 0);
    for (float time = 0; time < 1;) {
        time = end_of_leg(world, trigger, other, time);
        sw_pose end = pose_in_frame(world, trigger->body, other->body, time);
        sw_vec2 path = swg_sub(end.position, start.position);
        swg_hit hit;
        if ((time < 1 && swg_overlap(target, trigger_now, mover, end, slop)) ||
            (swg_cast(target, trigger_now, mover, end, swg_neg(path), slop, &hit) &&
             swg_cast(target, trigger_now, mover, start, path, slop, &hit))) {
            return true;
        }
        start = end;
    }
    return false;
}

// ---- When and where ----

static bool cast_along_legs(const sw_world *world, const swi_found *trigger, const swi_found *other,
                            swg_hit *out)
{
    sw_pose start = pose_in_frame(world, trigger->body, other->body, 0);
    for (float time = 0; time < 1;) {
        float end_time = end_of_leg(world, trigger, other, time);
        sw_pose end = pose_in_frame(world, trigger->body, other->body, end_time);
        if (swg_cast(trigger->primitive, swi_found_pose(world, trigger), other->primitive, start,
                     swg_sub(end.position, start.position), SWI_SLOP * world->meter, out)) {
            out->fraction = swg_min(time + out->fraction * (end_time - time), 1);
            out->point = swg_sub(out->point, left_to_go(world, trigger->body, out->fraction));
            return true;
        }
        start = end;
        time = end_time;
    }
    return false;
}

static swg_sweep sweep_of(const sw_world *world, const swi_found *part)
{
    return (swg_sweep){swi_previous_pose(world, part->body), swi_found_pose(world, part), {0, 0}};
}

static bool has_turned(const sw_world *world, const swi_found *part)
{
    const sw_primitive *primitive = part->primitive;
    bool is_wheel = primitive->kind == SW_PRIMITIVE_CIRCLE && swg_is_zero(primitive->points[0]);
    swg_sweep sweep = sweep_of(world, part);
    return !is_wheel && !swg_rot_equal(sweep.from.rotation, sweep.to.rotation);
}

// A cast does not turn, so it would be wrong about a blade that swings into the trigger.
static bool find_turning_entry(const sw_world *world, const swi_found *trigger,
                               const swi_found *other, swg_hit *out)
{
    if (swg_is_unbounded(trigger->primitive->kind) && swg_is_unbounded(other->primitive->kind)) {
        return false;
    }
    swg_sweep target = sweep_of(world, trigger), mover = sweep_of(world, other);
    return swg_time_of_impact(trigger->primitive, &target, other->primitive, &mover, 0,
                              SWI_SLOP * world->meter, out);
}

// For parts that were not seen to meet. The point is the other's deepest in the trigger, or the
// trigger's deepest in the other if that is the smaller.
static swg_hit entry_in_place(const swi_found *trigger, sw_pose trigger_pose,
                              const swi_found *other, sw_pose other_pose, float fraction)
{
    swg_gap gap = swg_distance(trigger->primitive, trigger_pose, other->primitive, other_pose);
    float half = gap.distance > -SWG_ENDLESS ? gap.distance / 2 : 0;
    sw_vec2 point = swg_add_scaled(gap.point, gap.normal, half);
    if (swg_point_distance(trigger->primitive, trigger_pose, point) > 0) {
        point = swg_add_scaled(gap.point, gap.normal, -half);
    }
    return (swg_hit){fraction, point, {0, 0}};
}

static bool find_swept_entry(const sw_world *world, const swi_found *trigger,
                             const swi_found *other, swg_hit *out)
{
    bool is_straight = end_of_leg(world, trigger, other, 0) >= 1;
    bool turns = has_turned(world, trigger) || has_turned(world, other);
    // The usual enter. Convex parts that meet partway along a straight path began apart, so this
    // saves testing that.
    if (is_straight && !turns && cast_along_legs(world, trigger, other, out) && out->fraction > 0) {
        return true;
    }
    if (overlapped_before(world, trigger, other)) {
        *out = entry_in_place(trigger, swi_previous_pose(world, trigger->body), other,
                              swi_previous_pose(world, other->body), 0);
        return true;
    }
    return (is_straight && turns && find_turning_entry(world, trigger, other, out)) ||
           cast_along_legs(world, trigger, other, out);
}

swg_hit swi_find_entry(const sw_world *world, swi_found trigger, swi_found other)
{
    sw_primitive segments[2];
    trigger.primitive = swg_two_sided(trigger.primitive, &segments[0]);
    other.primitive = swg_two_sided(other.primitive, &segments[1]);
    swg_hit hit;
    if (swi_shape_at(world, trigger.shape)->trigger_interval <= 0 &&
        find_swept_entry(world, &trigger, &other, &hit)) {
        return hit;
    }
    return entry_in_place(&trigger, swi_found_pose(world, &trigger), &other,
                          swi_found_pose(world, &other), 1);
}
