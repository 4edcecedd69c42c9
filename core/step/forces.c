// This step's forces, as the provider takes them.
#include "step/stages.h"

#include "force/zones.h"
#include "world/push.h"
#include "world/settings.h"
#include "world/spin.h"

// A force a hundred times what reaches the maximum speed or turn in one step does all that any
// force can, so larger ones are cut to that before they overflow in the provider.
static sw_provider_force bounded_force(const sw_world *world, uint32_t body, sw_vec2 force,
                                       float torque)
{
    const swi_mass *mass = &swi_body_at(world, body)->mass;
    double meter = world->meter, rate = 100 / (double)world->dt;
    double most_force = (double)mass->mass * (double)world->settings.max_speed * rate;
    double most_torque = (double)mass->inertia * (double)swi_max_spin(world, body) * rate;
    double x = force.x, y = force.y, turning = torque;
    double size = sqrt(x * x + y * y);
    double scale = (size > most_force ? most_force / size : 1) / meter;
    turning = fabs(turning) > most_torque ? copysign(most_torque, turning) : turning;
    return (sw_provider_force){.body = body,
                               .force = {(float)(x * scale), (float)(y * scale)},
                               .torque = (float)(turning / (meter * meter))};
}

// Gravity sources change the velocity once, before the step moves the body. That is the symplectic
// Euler method ("kick, then drift"), which keeps an orbit's energy whatever the provider's
// substeps. A force held for the whole step would add energy on every orbit.
static sw_vec2 kick_of_sources(const sw_world *world, uint32_t body)
{
    const swi_body_traits *traits = swi_traits_at(world, body);
    sw_vec2 center =
        swg_to_world(swi_body_pose(world, body), swi_body_at(world, body)->mass.center);
    return swg_scale(swi_pull_of_sources(world, center),
                     traits->gravity_scale * world->dt / world->meter);
}

// Adds what lasts from step to step. A zone's effect takes in all else that acts on the body.
static sw_result add_lasting_force(sw_world *world, uint32_t body, bool has_zones)
{
    const swi_body_traits *traits = swi_traits_at(world, body);
    uint32_t flags = swi_motion_at(world, body)->flags;
    // Read first: the provider hears of a body that enters or leaves the zones a step later.
    float given_scale = has_zones ? swi_provider_gravity_scale(world, body) : traits->gravity_scale;
    swi_zone_effect effect = {0};
    if (has_zones) {
        SWI_TRY(swi_expose_body(world, body, &effect));
    }
    sw_vec2 gravity = swg_scale(world->settings.gravity, -given_scale), kick = {0, 0};
    if (!effect.exposure) {
        effect = (swi_zone_effect){0, traits->constant_force, traits->constant_torque};
        if (flags & SW_BODY_OWN_GRAVITY) {
            gravity = traits->gravity;
        } else {
            gravity = swg_scale(world->settings.gravity, traits->gravity_scale - given_scale);
            kick = kick_of_sources(world, body);
        }
    }
    sw_vec2 force = swg_add_scaled(effect.force, gravity, swi_body_at(world, body)->mass.mass);
    if (!swg_is_zero(force) || effect.torque != 0 || !swg_is_zero(kick)) {
        sw_provider_force load = bounded_force(world, body, force, effect.torque);
        load.kick = kick;
        SWI_PUSH(world->owner.host->forces, load);
    }
    return SW_OK;
}

bool swi_has_core_forces(const sw_world *world)
{
    return world->sources.count > 0 || swi_own_force_count(world) > 0 || swi_has_zones(world);
}

sw_result swi_gather_forces(sw_world *world)
{
    const uint32_t own_forces = SW_BODY_OWN_GRAVITY | SWI_BODY_CONSTANT_FORCE;
    swi_host *host = world->owner.host;
    bool has_zones = swi_has_zones(world);
    uint32_t pulled = swi_has_core_forces(world) ? world->awake.count : 0;
    host->forces.count = 0;
    SWI_TRY(SWI_RESERVE(SWI_HEAP(world), host->forces, (size_t)swi_push_count(world) + pulled));
    for (uint32_t i = 0; i < pulled; i++) {
        uint32_t body = world->awake.items[i];
        if (has_zones || world->sources.count > 0 ||
            (swi_motion_at(world, body)->flags & own_forces)) {
            SWI_TRY(add_lasting_force(world, body, has_zones));
        }
    }
    for (uint32_t i = 0; i < swi_push_count(world); i++) {
        const swi_push *push = swi_push_at(world, i);
        if (push->body != SWI_NONE && swi_push_has_force(push) &&
            !(has_zones && swi_exposure(world, push->body))) {
            sw_vec2 force = swg_add_scaled(push->force, push->acceleration,
                                           swi_body_at(world, push->body)->mass.mass);
            SWI_PUSH(host->forces, bounded_force(world, push->body, force, push->torque));
        }
    }
    return SW_OK;
}
