// This step's forces, as the provider takes them.
#include "step/stages.h"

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
static bool gravity_of(const sw_world *world, uint32_t body, sw_provider_force *out)
{
    const swi_motion *motion = swi_motion_at(world, body);
    const swi_body *record = swi_body_at(world, body);
    if (motion->flags & SW_BODY_OWN_GRAVITY) {
        *out = bounded_force(world, body, swg_scale(record->gravity, record->mass.mass), 0);
        return true;
    }
    if (world->sources.count == 0) {
        return false;
    }
    sw_vec2 pull = swi_pull_of_sources(world, swg_to_world(motion->pose, record->mass.center));
    *out = (sw_provider_force){
        .body = body, .kick = swg_scale(pull, record->gravity_scale * world->dt / world->meter)};
    return true;
}

bool swi_has_core_forces(const sw_world *world)
{
    return world->sources.count > 0 || swi_own_force_count(world) > 0;
}

sw_result swi_gather_forces(sw_world *world)
{
    swi_host *host = world->owner.host;
    uint32_t pulled = swi_has_core_forces(world) ? world->awake.count : 0;
    host->forces.count = 0;
    SWI_TRY(SWI_RESERVE(SWI_HEAP(world), host->forces, (size_t)swi_push_count(world) + pulled));
    for (uint32_t i = 0; i < swi_push_count(world); i++) {
        const swi_push *push = swi_push_at(world, i);
        if (push->body != SWI_NONE && swi_push_has_force(push)) {
            sw_vec2 force = swg_add_scaled(push->force, push->acceleration,
                                           swi_body_at(world, push->body)->mass.mass);
            SWI_PUSH(host->forces, bounded_force(world, push->body, force, push->torque));
        }
    }
    for (uint32_t i = 0; i < pulled; i++) {
        host->forces.count +=
            gravity_of(world, world->awake.items[i], &host->forces.items[host->forces.count]);
    }
    return SW_OK;
}
