// This step's forces, as the provider takes them.
#include "step/stages.h"

#include "world/body.h"

static void list_if_awake(sw_world *world, uint32_t body)
{
    const uint32_t tested =
        SWI_ALIVE | SWI_BODY_DYNAMIC | SW_BODY_DISABLED | SWI_BODY_ASLEEP | SWI_BODY_LISTED;
    uint32_t *flags = &world->motions.items[body].flags;
    if ((*flags & tested) == (SWI_ALIVE | SWI_BODY_DYNAMIC)) {
        *flags |= SWI_BODY_LISTED;
        world->awake.items[world->awake.count++] = body;
    }
}

void swi_refresh_awake(sw_world *world)
{
    // A body changes state only by way of the unsent list.
    if (world->unsent_bodies.list.count == 0) {
        return;
    }
    swi_marks_sort(&world->unsent_bodies, world->bodies.count);
    uint32_t had = world->awake.count;
    world->awake.count = 0;
    for (uint32_t i = 0; i < had; i++) {
        list_if_awake(world, world->awake.items[i]);
    }
    for (uint32_t i = 0; i < world->unsent_bodies.list.count; i++) {
        list_if_awake(world, world->unsent_bodies.list.items[i]);
    }
    for (uint32_t i = 0; i < world->awake.count; i++) {
        world->motions.items[world->awake.items[i]].flags &= ~(uint32_t)SWI_BODY_LISTED;
    }
}

// Anything beyond a hundred times what reaches the speed caps in one step would only overflow.
static sw_provider_force bounded_force(const sw_world *world, uint32_t body, sw_vec2 force,
                                       float torque)
{
    const swi_mass *mass = &world->bodies.items[body].mass;
    double meter = world->meter, rate = 100 / (double)world->dt;
    double most_force = (double)mass->mass * (double)world->settings.max_speed * rate;
    double most_torque = (double)mass->inertia * (double)SW_MAX_TURN / (double)world->dt * rate;
    double x = force.x, y = force.y, turning = torque;
    double size = sqrt(x * x + y * y);
    double scale = (size > most_force ? most_force / size : 1) / meter;
    turning = fabs(turning) > most_torque ? copysign(most_torque, turning) : turning;
    return (sw_provider_force){.body = body,
                               .force = {(float)(x * scale), (float)(y * scale)},
                               .torque = (float)(turning / (meter * meter))};
}

// Sources act as a kick and then a drift, which keeps an orbit's energy whatever the provider's
// substeps; a force held for the whole step would feed it.
static bool gravity_of(const sw_world *world, uint32_t body, sw_provider_force *out)
{
    const swi_motion *motion = &world->motions.items[body];
    const swi_body *record = &world->bodies.items[body];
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

sw_result swi_gather_forces(sw_world *world)
{
    swi_link *link = world->owner.link;
    uint32_t pulled = swi_has_core_gravity(world) ? world->awake.count : 0;
    link->forces.count = 0;
    SWI_TRY(SWI_RESERVE(SWI_HEAP(world), link->forces, (size_t)world->pushes.count + pulled));
    for (uint32_t i = 0; i < world->pushes.count; i++) {
        const swi_push *push = &world->pushes.items[i];
        if (push->body != SWI_NONE && swi_push_has_force(push)) {
            sw_vec2 force = swg_add_scaled(push->force, push->acceleration,
                                           world->bodies.items[push->body].mass.mass);
            link->forces.items[link->forces.count++] =
                bounded_force(world, push->body, force, push->torque);
        }
    }
    for (uint32_t i = 0; i < pulled; i++) {
        link->forces.count +=
            gravity_of(world, world->awake.items[i], &link->forces.items[link->forces.count]);
    }
    return SW_OK;
}
