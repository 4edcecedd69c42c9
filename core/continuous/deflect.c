// What an impact does to the paths of a bullet and of the body that it struck.
//
// A bullet without joints flies on at its new velocity. Any other dynamic body keeps to the path
// that the provider found for it, which respects its contacts and joints: it may only go less far
// along it. It has its new velocity from the next step on. Until then, a bullet behind it must
// wait.
#include "continuous/bullets.h"

#include "continuous/collision.h"
#include "continuous/guard.h"
#include "world/body.h"
#include "world/spin.h"
#include "world/waypoints.h"

// The least share of a step that a path's velocity is worked out over.
#define LEAST_REMAINDER 1e-4f

// A squared cosine. A body that is free only further than this from the normal cannot give way.
#define LEAST_FREEDOM 0.01f

typedef struct party {
    swi_collider collider;
    swi_flight *flight; ///< NULL unless it is dynamic.
    bool is_free;       ///< It flies on at its new velocity.
    swi_twist path;     ///< The velocity that takes it along the rest of its path.
    sw_vec2 outward;    ///< The normal, pointing at the other.
    sw_vec2 freedom; ///< The move that its locks allow which takes it 1 along `outward`, or zero.
} party;

static sw_vec2 freedom_of(const sw_world *world, uint32_t body, sw_vec2 outward)
{
    sw_vec2 unlocked = swi_unlocked_part(world, body, outward);
    if (swg_equal(unlocked, outward)) {
        return outward;
    }
    float share = swg_dot(unlocked, outward);
    return swg_scale(unlocked, share > LEAST_FREEDOM ? 1 / share : 0);
}

static swi_twist velocity_along(const sw_world *world, const swi_flights *flights, uint32_t body)
{
    const swi_flight *flight = swi_flight_of(flights, body);
    swg_sweep leg = flight ? flight->leg : swi_step_sweep(world, body);
    float seconds = swg_max(flight ? 1 - flight->start : 1, LEAST_REMAINDER) * world->dt;
    return (swi_twist){swg_scale(swi_sweep_travel(&leg), 1 / seconds),
                       swg_angle(swg_rot_between(leg.from.rotation, leg.to.rotation)) / seconds};
}

static party party_of(const sw_world *world, const swi_flights *flights, const swi_found *part,
                      float time, sw_vec2 outward)
{
    uint32_t body = part->body;
    swg_sweep rest = swi_path_from(world, flights, body, time);
    party it = {{body, part->shape, swg_to_world(rest.from, rest.center), .pose = rest.from},
                .path = velocity_along(world, flights, body),
                .outward = outward,
                .freedom = freedom_of(world, body, outward)};
    // A flipper may have reached its limit since, so its path says more than its velocity.
    it.collider.velocity = it.path;
    // But a wheel or a blade can turn by more than half a turn in a step, which its path does not
    // show.
    if (swi_may_spin_fast(world, body)) {
        it.collider.velocity.angular = swi_motion_at(world, body)->angular_velocity;
    }
    if (!swi_is_dynamic(world, body)) {
        return it;
    }
    it.flight = swi_flight_of(flights, body);
    it.is_free = swi_is_bullet(world, body) && !swi_is_jointed(world, body);
    if (swi_mount_of(world, body) == SWI_NONE) {
        it.collider.velocity = swi_flight_velocity(world, it.flight);
    }
    return it;
}

static void change_velocity(sw_world *world, const swi_collider *it)
{
    const swi_motion *motion = swi_motion_at(world, it->body);
    if (!swg_is_zero(it->change.linear) || it->change.angular != 0) {
        float most_spin = swi_max_spin(world, it->body);
        swi_body_store_velocity(
            world, it->body,
            swg_cap_length(swg_add(motion->velocity, it->change.linear), world->settings.max_speed),
            swg_clamp(motion->angular_velocity + it->change.angular, -most_spin, most_spin));
    }
}

// How fast `twist` takes the party's side of the contact toward the other.
static float closing_speed(const party *it, swi_twist twist, sw_vec2 point)
{
    return swg_dot(swi_velocity_at(twist, it->collider.center, point), it->outward);
}

static void accelerate(party *it, float seconds)
{
    if (it->flight) {
        sw_vec2 *velocity = &it->collider.velocity.linear;
        *velocity = swg_add_scaled(*velocity, it->flight->acceleration, seconds);
    }
}

// An impact is found when the two have sunk `depth` into each other. Returns how many seconds
// before that they touched, and gives them the velocities that they had then. With those of any
// other moment, a ball that bounces under gravity would gain or lose height.
static float rewind_to_touch(const sw_world *world, party *a, party *b, const swi_strike *strike)
{
    float approach = closing_speed(a, a->collider.velocity, strike->point) +
                     closing_speed(b, b->collider.velocity, strike->point);
    float elapsed = strike->fraction * world->dt;
    float early = approach > 0 ? swg_min(strike->depth / approach, elapsed) : 0;
    accelerate(a, elapsed - early - world->dt / 2);
    accelerate(b, elapsed - early - world->dt / 2);
    return early;
}

// How far a party must go back from the impact: out of the overlap, and if it is free, as far again
// as it has rebounded in the `early` seconds since it touched.
static float way_back(const party *it, float depth, float early)
{
    float change = -swg_dot(it->collider.change.linear, it->outward);
    return it->is_free ? swg_max(depth, change * early) : depth;
}

static void slow_down_to(party *it, float speed, sw_vec2 point)
{
    float present = closing_speed(it, it->path, point);
    if (present > 0 && present > speed) {
        float share = swg_max(speed, 0) / present;
        it->path = (swi_twist){swg_scale(it->path.linear, share), it->path.angular * share};
    }
}

static void choose_path(const sw_world *world, party *it, sw_vec2 point)
{
    const swi_collider *collider = &it->collider;
    if (it->is_free) {
        it->path = swi_flight_velocity(world, it->flight);
    } else {
        slow_down_to(
            it, closing_speed(it, it->path, point) + closing_speed(it, collider->change, point),
            point);
    }
}

// Keeps the paths from running into each other again at the same point, by changing the bullet's.
static void give_way(party *bullet, const party *other, sw_vec2 point)
{
    float allowed = -closing_speed(other, other->path, point);
    if (!bullet->is_free) {
        slow_down_to(bullet, allowed, point);
    }
    float excess = closing_speed(bullet, bullet->path, point) - allowed;
    bullet->path.linear = swg_add_scaled(bullet->path.linear, bullet->freedom, -swg_max(excess, 0));
}

// Starts the next leg `back` behind the point of impact.
static sw_result fly_on(sw_world *world, swi_flights *flights, const party *it, float time,
                        float back)
{
    swg_sweep flown = it->flight->leg;
    flown.to = it->collider.pose;
    flown.to.position = swg_add_scaled(flown.to.position, it->freedom, -back);
    sw_pose from = swi_guard_move(world, it->collider.body, flown, 0);

    sw_pose to =
        swi_pose_after(&(swg_sweep){from, from, flown.center}, it->path, (1 - time) * world->dt);
    swi_flight_redirect(world, flights, it->flight, time, from, to);
    return swi_waypoint_add(world, it->collider.body, time, from.position);
}

sw_result swi_deflect(sw_world *world, swi_flights *flights, swi_flight *bullet)
{
    const swi_strike strike = bullet->next;
    const float time = strike.fraction;
    party a = party_of(world, flights, &strike.piece, time, swg_neg(strike.normal));
    party b = party_of(world, flights, &strike.part, time, strike.normal);
    assert(a.flight == bullet && (b.flight != NULL) == swi_is_dynamic(world, strike.part.body));
    float early = rewind_to_touch(world, &a, &b, &strike);
    swi_impact impact = swi_collide(world, &a.collider, &b.collider, strike.point, a.outward);

    change_velocity(world, &a.collider);
    choose_path(world, &a, strike.point);
    if (b.flight) {
        change_velocity(world, &b.collider);
        choose_path(world, &b, strike.point);
    }
    if (bullet->impacts + 1 >= SWI_MAX_IMPACTS) {
        // Nothing will stop it after this, so it only keeps ahead of what it struck.
        a.path = (swi_twist){0};
    }
    bool b_gives_way = b.is_free && (!a.is_free || swg_is_zero(a.freedom));
    give_way(b_gives_way ? &b : &a, b_gives_way ? &a : &b, strike.point);
    float back = way_back(b_gives_way ? &b : &a, strike.depth, early);
    SWI_TRY(fly_on(world, flights, &a, time, b_gives_way ? 0 : back));
    if (b.flight) {
        SWI_TRY(fly_on(world, flights, &b, time, b_gives_way ? back : 0));
    }
    return impact.impulse > 0 ? swi_pairs_add_impact(world, &strike.piece, &strike.part, &impact)
                              : SW_OK;
}
