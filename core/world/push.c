// Velocities, impulses, forces and kinematic targets.
#include "world/body.h"
#include "world/ranges.h"

// In double, since the square of a large impulse over a small mass would overflow.
static sw_vec2 limited(double x, double y, double limit)
{
    double squared = x * x + y * y;
    double scale = squared > limit * limit ? limit / sqrt(squared) : 1;
    return sw_v2((float)(x * scale), (float)(y * scale));
}

void swi_body_store_velocity(sw_world *world, uint32_t body, sw_vec2 velocity, float angular)
{
    swi_motion *motion = &world->motions.items[body];
    bool moves = !swi_is_static(world, body);
    bool turns = moves && !(motion->flags & SW_BODY_FIXED_ROTATION);
    motion->velocity = moves ? velocity : sw_v2(0, 0);
    motion->angular_velocity = turns ? swg_clamp(angular, -SWI_MAX_SPEED, SWI_MAX_SPEED) : 0;
    if (moves) {
        bool carries = !swi_is_dynamic(world, body) && swi_is_awake(world, body);
        swi_body_mark(world, body,
                      SW_FIELD_VELOCITY | SW_FIELD_WAKE | (carries ? SWI_UNSENT_WAKE_PAIRS : 0));
        swi_body_wake(world, body);
    }
}

void swi_body_set_velocity(sw_world *world, uint32_t body, sw_vec2 velocity, float angular)
{
    if (world->motions.items[body].flags & SWI_BODY_KINEMATIC) {
        swi_body_cancel_target(world, body);
    }
    swi_body_store_velocity(world, body, limited(velocity.x, velocity.y, world->settings.max_speed),
                            angular);
}

static double moment_about_center(const sw_world *world, uint32_t body, sw_vec2 push,
                                  const sw_vec2 *point)
{
    if (!point) {
        return 0;
    }
    sw_vec2 center =
        swg_to_world(world->motions.items[body].pose, world->bodies.items[body].mass.center);
    sw_vec2 arm = swg_sub(*point, center);
    return (double)arm.x * (double)push.y - (double)arm.y * (double)push.x;
}

static bool can_be_pushed(const sw_world *world, uint32_t body)
{
    return swi_is_dynamic(world, body) && swi_is_enabled(world, body);
}

void swi_body_add_impulse(sw_world *world, uint32_t body, sw_vec2 impulse, const sw_vec2 *point,
                          float angular)
{
    if (!can_be_pushed(world, body)) {
        return;
    }
    const swi_mass *mass = swi_body_update_mass(world, body);
    const swi_motion *motion = &world->motions.items[body];
    double x = (double)motion->velocity.x + (double)impulse.x / (double)mass->mass;
    double y = (double)motion->velocity.y + (double)impulse.y / (double)mass->mass;
    double spin = motion->angular_velocity;
    if (mass->inertia > 0) {
        spin += ((double)angular + moment_about_center(world, body, impulse, point)) /
                (double)mass->inertia;
    }
    swi_body_store_velocity(world, body, limited(x, y, world->settings.max_speed),
                            limited(spin, 0, SWI_MAX_SPEED).x);
}

static sw_result find_push(sw_world *world, uint32_t body, swi_push **out)
{
    uint32_t *index = &world->bodies.items[body].push;
    if (*index == SWI_NONE) {
        SWI_TRY(SWI_RESERVE_MORE(SWI_HEAP(world), world->pushes, 1));
        *index = world->pushes.count++;
        world->pushes.items[*index] = (swi_push){.body = body};
    }
    *out = &world->pushes.items[*index];
    return SW_OK;
}

sw_result swi_body_add_force(sw_world *world, uint32_t body, sw_vec2 force, const sw_vec2 *point,
                             float torque)
{
    if (!can_be_pushed(world, body)) {
        return SW_OK;
    }
    swi_push *push;
    SWI_TRY(find_push(world, body, &push));
    swi_body_update_mass(world, body);
    const double most = 1e30; // Keeps any number of additions finite.
    double moment = (double)torque + moment_about_center(world, body, force, point);
    push->force = limited((double)push->force.x + (double)force.x,
                          (double)push->force.y + (double)force.y, most);
    push->torque = limited((double)push->torque + moment, 0, most).x;
    swi_body_wake(world, body);
    return SW_OK;
}

sw_result swi_body_add_acceleration(sw_world *world, uint32_t body, sw_vec2 acceleration,
                                    const sw_vec2 *point)
{
    if (!can_be_pushed(world, body)) {
        return SW_OK;
    }
    double mass = swi_body_update_mass(world, body)->mass;
    double moment = mass * moment_about_center(world, body, acceleration, point);
    SWI_TRY(
        swi_body_add_force(world, body, sw_v2(0, 0), NULL, limited(moment, 0, SWI_MAX_FORCE).x));
    swi_push *push = &world->pushes.items[world->bodies.items[body].push];
    push->acceleration = swg_add(push->acceleration, acceleration);
    return SW_OK;
}

void swi_body_cancel_target(sw_world *world, uint32_t body)
{
    if (swi_is_aimed(world, body)) {
        world->pushes.items[world->bodies.items[body].push].flags = 0;
        world->motions.items[body].flags &= ~(uint32_t)SWI_BODY_DRIVEN;
        swi_body_store_velocity(world, body, sw_v2(0, 0), 0);
        swi_body_mark(world, body, SW_FIELD_POSE);
    }
}

void swi_body_drop_push(sw_world *world, uint32_t body)
{
    uint32_t *index = &world->bodies.items[body].push;
    if (*index != SWI_NONE) {
        swi_body_cancel_target(world, body);
        world->pushes.items[*index].body = SWI_NONE;
        *index = SWI_NONE;
    }
}

static sw_result set_target(sw_world *world, uint32_t body, sw_pose target, float angle)
{
    swi_push *push;
    SWI_TRY(find_push(world, body, &push));
    if (!(push->flags & SWI_PUSH_TARGET)) {
        push->origin = world->motions.items[body].pose;
    }
    push->flags = (push->flags & SWI_PUSH_HALT) | SWI_PUSH_TARGET;
    push->target = target;
    push->target_angle = angle;
    return SW_OK;
}

sw_result swi_body_aim(sw_world *world, uint32_t body, sw_vec2 position, float angle)
{
    return set_target(world, body, (sw_pose){position, swg_rot(angle)}, angle);
}

sw_result swi_body_slide(sw_world *world, uint32_t body, sw_vec2 position)
{
    float reach = SWI_BOUNDS * world->meter;
    sw_pose pose = world->motions.items[body].pose;
    pose.position =
        sw_v2(swg_clamp(position.x, -reach, reach), swg_clamp(position.y, -reach, reach));
    float angle = swi_body_angle(world, body);
    SWI_TRY(set_target(world, body, pose, angle));
    swi_body_set_pose(world, body, pose, angle);
    return SW_OK;
}

sw_pose swi_body_destination(const sw_world *world, uint32_t body)
{
    const swi_motion *motion = &world->motions.items[body];
    if (swi_is_aimed(world, body)) {
        const swi_push *push = &world->pushes.items[world->bodies.items[body].push];
        return push->flags & SWI_PUSH_TARGET ? push->target : motion->pose;
    }
    float turn = swg_clamp(motion->angular_velocity * world->dt, -SW_MAX_TURN, SW_MAX_TURN);
    return (sw_pose){swg_add_scaled(motion->pose.position, motion->velocity, world->dt),
                     swg_rot_add(motion->pose.rotation, swg_rot(turn))};
}

sw_vec2 swi_pull_of_sources(const sw_world *world, sw_vec2 point)
{
    sw_vec2 pull = {0, 0};
    for (uint32_t i = 0; i < world->sources.count; i++) {
        const sw_gravity_source *source = &world->sources.items[i];
        sw_vec2 toward = swg_sub(source->position, point);
        float distance = swg_max(swg_length(toward), source->radius);
        float nearness = source->radius / distance;
        pull = swg_add_scaled(pull, toward, source->strength * nearness * nearness / distance);
    }
    return pull;
}
